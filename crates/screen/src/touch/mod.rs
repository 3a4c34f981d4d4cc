//! Which node a touch at a point reaches.
//!
//! Android offers a touch to the sibling that is drawn last, and to a child before its parent. So with all nodes in
//! drawing order (`order`), a touch goes to the last one at its point that takes touches. `index` finds those that lie
//! on a node, and `free` what they leave of it.

mod free;
mod index;
mod order;

use free::Search;
use index::{Index, NOWHERE};
pub(crate) use order::KEYBOARDS;
use order::Place;

use crate::survey::{Role, Seen, survey};
use crate::tree::Tree;
use crate::{Flag, Rect};

/// The comparisons that one screen may take. No real one comes near it.
const STEPS: usize = 1 << 21;
/// Those that each node gets on a screen of any size, which keeps the time linear. A node that needs more is not marked.
const LEAST_STEPS: usize = 192;

/// Something that takes the touches in its box.
#[derive(Clone, Copy)]
struct Layer {
    node: usize,
    kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Control,
    /// A small control without a label, like the clear view that some apps lay over a card to take its touches.
    Blank,
    /// The part of a scrolling node that has content. Sheets scroll in a clear frame that lets touches through.
    List,
    /// A window, or an open drawer with its scrim.
    Shield,
}

/// All that takes touches on one screen, from the bottom up.
pub(crate) struct Layers<'a> {
    pub tree: &'a Tree,
    pub screen: Rect,
    pub seen: Vec<Seen>,
    places: Vec<Place>,
    is_flat_list: bool,
    layers: Vec<Layer>,
    boxes: Index,
    /// For each rank, how many layers belong to the nodes up to it.
    counts: Vec<usize>,
    /// For each node, the hull of the layers inside it.
    inner_hulls: Vec<Rect>,
    obstacles: Vec<Rect>,
    search: Search,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    /// To tell whether a node is covered. What may lie under it after all does not count.
    Mark,
    Tap,
    /// A list takes a swipe over from whichever of its children it starts on.
    Swipe,
}

impl<'a> Layers<'a> {
    pub fn new(tree: &'a Tree, screen: Rect, remain_nodes: bool) -> Self {
        let seen = survey(tree, screen, remain_nodes);
        let is_flat_list = order::is_flat_list(tree);
        let places = order::places(tree, &seen, screen, is_flat_list);
        let mut drawn = vec![0; seen.len()];
        places.iter().enumerate().for_each(|(node, place)| drawn[place.rank] = node);
        let (mut layers, mut boxes) = (Vec::with_capacity(seen.len()), Vec::with_capacity(seen.len()));
        let contents = contents(tree, &seen);
        let mut add = |node: usize| {
            let this = &seen[node];
            let own = this.unclipped().and_then(|area| match this.takes_touch {
                true if !this.holds_label && area.area() <= screen.area() / 4 => Some((Kind::Blank, area)),
                true => Some((Kind::Control, area)),
                false if this.flags.has(Flag::Scrollable) => Some((Kind::List, contents[node].intersection(area)?)),
                false => None,
            });
            for (kind, bounds) in [places[node].shield.map(|shield| (Kind::Shield, shield)), own].into_iter().flatten()
            {
                layers.push(Layer { node, kind });
                boxes.push(bounds);
            }
            layers.len()
        };
        drawn.iter_mut().for_each(|node| *node = add(*node));
        let mut inner_hulls = vec![NOWHERE; seen.len()];
        for (layer, &bounds) in layers.iter().zip(&boxes) {
            tree.nodes[layer.node].parent.inspect(|&parent| inner_hulls[parent] = inner_hulls[parent].union(bounds));
        }
        for (index, node) in tree.nodes.iter().enumerate().rev() {
            node.parent.inspect(|&parent| inner_hulls[parent] = inner_hulls[parent].union(inner_hulls[index]));
        }
        Self {
            tree,
            screen,
            seen,
            places,
            is_flat_list,
            layers,
            boxes: Index::new(boxes),
            counts: drawn,
            inner_hulls,
            obstacles: Vec::new(),
            search: Search::default(),
        }
    }

    /// Whether no touch can reach a node that is on the screen.
    pub fn is_covered(&mut self, node: usize) -> bool {
        let Some(area) = self.seen[node].unclipped() else { return true };
        let steps = self.steps_for_each();
        // Otherwise each control of a deep nest would go through all that it holds.
        let outside = self.counts[self.places[node].rank + self.places[node].inner];
        if !self.inner_hulls[node].contains(area) && self.boxes.meeting(area, outside, steps).next().is_none() {
            return false;
        }
        self.find_obstacles(node, area, Purpose::Mark, steps);
        !self.obstacles.is_empty() && self.search.is_hidden(area, &self.obstacles, steps)
    }

    /// The control that takes a touch on the middle of a covered node.
    pub fn cover(&self, node: usize) -> Option<usize> {
        let this = &self.seen[node];
        let first = if this.unclipped().is_some() { self.counts[self.places[node].rank] } else { 0 };
        let top = self.top(this.unclipped().unwrap_or(this.bounds).centre(), first, self.steps_for_each())?;
        let is_around = (top.node..=top.node + self.places[top.node].inner).contains(&node);
        (top.kind != Kind::Shield && !is_around).then_some(top.node)
    }

    /// The control that takes a touch at `point`.
    pub fn control_at(&self, point: (i32, i32)) -> Option<usize> {
        self.top(point, 0, usize::MAX).filter(|top| top.kind != Kind::Shield).map(|top| top.node)
    }

    /// Where a gesture must start so as to reach the element whose box is about `area`.
    pub fn aim(&mut self, area: Rect, purpose: Purpose) -> (i32, i32) {
        /// Nodes with one box differ only in which is on top, so a few of them are as good as all.
        const MOST_TRIED: usize = 8;

        let screen = self.screen;
        let Some(shown) = area.intersection(screen) else { return area.centre() };
        let elements = self.seen.iter().enumerate().filter(|(_, node)| !matches!(node.role, Role::Removed(_)));
        let near: Vec<_> = elements.filter_map(|(at, node)| Some((misfit(shown, node.bounds, screen)?, at))).collect();
        let Some(least) = near.iter().map(|&(misfit, _)| misfit).min() else { return area.centre() };

        let meant = near.iter().filter(|&&(misfit, _)| misfit == least);
        let mut meant: Vec<_> = meant.map(|&(_, node)| (self.places[node].rank, node)).collect();
        meant.sort_unstable();
        let mut tried = meant.iter().rev().take(MOST_TRIED).map(|&(_, node)| node);
        let aimed = tried.clone().find_map(|node| self.aim_at_node(node, shown.centre(), purpose));
        // Where its children fill an element, any of them is better than what lies on top.
        let aimed = aimed.or_else(|| tried.find_map(|node| self.aim_at_node(node, shown.centre(), Purpose::Swipe)));
        aimed.unwrap_or(area.centre())
    }

    fn steps_for_each(&self) -> usize {
        LEAST_STEPS.max(STEPS / self.seen.len())
    }

    fn top(&self, (x, y): (i32, i32), first: usize, steps: usize) -> Option<&Layer> {
        let pixel = Rect::new(x, y, x.saturating_add(1), y.saturating_add(1));
        self.boxes.meeting(pixel, first, steps).next().map(|(at, _)| &self.layers[at])
    }

    fn find_obstacles(&mut self, node: usize, area: Rect, purpose: Purpose, steps: usize) {
        let (this, Place { rank, inner, .. }) = (&self.seen[node], self.places[node]);
        let outside = self.counts[rank + inner];
        // A list or a text is not covered by what it holds.
        let holds_all =
            purpose == Purpose::Swipe || (purpose == Purpose::Mark && (this.scrolls() || !this.takes_touch));
        let first = if holds_all { outside } else { self.counts[rank] };
        self.obstacles.clear();
        for (at, bounds) in self.boxes.meeting(area, first, steps) {
            let (Layer { node: other, kind }, hides_all) = (self.layers[at], bounds.contains(area));
            // A blank control over a text, or one that fills a labelled parent, is what that label names.
            let is_named = hides_all && kind == Kind::Blank && this.holds_label && (!this.takes_touch || at < outside);
            let is_in_the_way = match at < outside {
                true => kind != Kind::List,
                // Nothing tells which of two nodes with one box is on top there.
                false if self.is_flat_list => !hides_all,
                false if hides_all && kind == Kind::Blank && self.is_background(other, node) => false,
                false => purpose != Purpose::Mark || is_surely_above(&self.seen[other], this),
            };
            if is_named || !is_in_the_way {
                continue;
            }
            if hides_all {
                self.obstacles.clear();
                return self.obstacles.push(bounds);
            }
            self.obstacles.push(bounds);
        }
    }

    /// Where a dump does not give the drawing order, an image that holds its sibling lies behind it.
    fn is_background(&self, image: usize, node: usize) -> bool {
        let (image, node) = (&self.tree.nodes[image], &self.tree.nodes[node]);
        image.drawing_order == 0
            && image.parent == node.parent
            && image.bounds != node.bounds
            && self.tree.str(image.class) == "ImageView"
    }

    /// `wanted` if a gesture that starts there reaches the node, or else the middle of the node's largest free part.
    fn aim_at_node(&mut self, node: usize, wanted: (i32, i32), purpose: Purpose) -> Option<(i32, i32)> {
        let area = self.seen[node].unclipped()?;
        self.find_obstacles(node, area, purpose, usize::MAX);
        if area.holds(wanted) && !self.obstacles.iter().any(|obstacle| obstacle.holds(wanted)) {
            return Some(wanted);
        }
        self.search.largest(area, &self.obstacles, STEPS).map(Rect::centre)
    }
}

/// For each node, the hull of the texts and controls inside it.
fn contents(tree: &Tree, seen: &[Seen]) -> Vec<Rect> {
    let mut hulls = vec![NOWHERE; seen.len()];
    for (index, (node, this)) in tree.nodes.iter().zip(seen).enumerate().rev() {
        let Some(parent) = node.parent else { continue };
        let counts = this.shows && !this.scrolls() && !matches!(this.role, Role::Removed(_));
        hulls[parent] = hulls[parent].union(hulls[index]).union(if counts { this.bounds } else { NOWHERE });
    }
    hulls
}

/// A web page's nodes come in source order, and its style decides what is on top. A later node is taken to hide an
/// earlier one only where it is in a dialog, or is shaped like a backdrop or a bottom bar while the earlier one is no
/// pinned header.
fn is_surely_above(later: &Seen, earlier: &Seen) -> bool {
    if !(later.in_web_view && earlier.in_web_view) || (later.in_web_dialog && !earlier.in_web_dialog) {
        return true;
    }
    let (page, cover) = (later.clip, later.bounds);
    let is_bar = cover.bottom >= page.bottom && cover.width() >= page.width() / 10 * 9;
    let is_header = earlier.bounds.bottom <= page.top + page.height() / 6;
    (is_bar || cover.area() > page.area() / 3) && !(is_header && later.holds_label)
}

/// By how many pixels `given` misses `bounds`, if no edge is off by more than two steps of 0-999.
fn misfit(given: Rect, bounds: Rect, screen: Rect) -> Option<u32> {
    let off = |a: i32, b: i32, side: i32| Some(a.abs_diff(b)).filter(|&pixels| pixels <= side.unsigned_abs() / 500 + 1);
    let across = off(given.left, bounds.left, screen.right)? + off(given.right, bounds.right, screen.right)?;
    Some(across + off(given.top, bounds.top, screen.bottom)? + off(given.bottom, bounds.bottom, screen.bottom)?)
}
