//! MobileRL's compressor, version 4: `Button;click;User;[256,444,741,496]`.

use std::collections::HashMap;

use super::Output;
use super::upstream::{Pruned, verbs};
use crate::tree::{Node, Tree, bit};
use crate::{Fate, Reason, Rect, Size};

const HEADER: &str = "The screenshot's size is 999x999. The value in bounds is relative to the screenshot's size.\n\
                      The tree structure description of the current screenshot is shown:";
const TAPPABLE: u16 = bit::CLICKABLE | bit::LONG_CLICKABLE;

pub(super) fn print(tree: &Tree, screen: Size) -> Output {
    let boxes = tree.nodes.iter().filter_map(|node| node.bounds);
    let largest = boxes.reduce(|best, next| if next.area() > best.area() { next } else { best }).unwrap_or_default();
    let is_thin = |side: i32, largest: i32| f64::from(side) <= 0.005 * f64::from(largest);
    let mut pruned =
        Pruned::new(tree, |b| is_thin(b.width(), largest.width()) || is_thin(b.height(), largest.height()));

    let mut labels: Vec<String> = tree.nodes.iter().map(|node| own_label(tree, node)).collect();
    let survivors = pruned.walk();
    // A node with both flags absorbs twice, which strips a second leading bar.
    for flag in [bit::CLICKABLE, bit::LONG_CLICKABLE] {
        for visit in &survivors {
            if tree.nodes[visit.node].is(flag) && fits_half(pruned.bounds(visit.node), screen) {
                absorb(&mut pruned, &mut labels, visit.node);
            }
        }
    }
    drop_wrappers(&mut pruned);

    let mut output = Output::new(std::mem::take(&mut pruned.fates));
    output.push(HEADER);
    output.end_line(None);
    let mut scaler = Scaler { screen, taken: HashMap::new() };
    for visit in pruned.walk() {
        let node = &tree.nodes[visit.node];
        output.indent(4 * visit.level);
        output.push(&without_ids(&describe(tree, node, pruned.is_on_clock_face(&visit), &labels[visit.node])));
        output.edges(scaler.scale(node));
        output.end_line(Some(visit.node));
    }
    output
}

fn own_label(tree: &Tree, node: &Node) -> String {
    let gap = if node.description.is_empty() { "" } else { " " };
    [tree.str(node.text), gap, tree.str(node.description)].concat()
}

fn fits_half(bounds: Rect, screen: Size) -> bool {
    bounds.area() <= screen.to_rect().area() / 2
}

/// Moves the labels under `owner` into its own, and makes the controls under it its children.
fn absorb(pruned: &mut Pruned<'_>, labels: &mut [String], owner: usize) {
    enum Task {
        Open(usize),
        /// Takes back a node's bar if nothing followed it, so that the label still has this length.
        Close(usize),
    }
    let mut label = std::mem::take(&mut labels[owner]);
    let mut tasks: Vec<Task> = pruned.children[owner].drain(..).rev().map(Task::Open).collect();
    while let Some(task) = tasks.pop() {
        match task {
            Task::Open(node) if pruned.tree.nodes[node].is(TAPPABLE | bit::SCROLLABLE) => {
                pruned.children[owner].push(node)
            }
            Task::Open(node) => {
                label.push('|');
                tasks.push(Task::Close(label.len()));
                label.push_str(&labels[node]);
                tasks.extend(pruned.children[node].drain(..).rev().map(Task::Open));
                pruned.fates[node] = Fate::Merged { into: owner };
            }
            Task::Close(length) if label.len() == length => label.truncate(length - 1),
            Task::Close(_) => {}
        }
    }
    labels[owner] = label.strip_prefix('|').unwrap_or(&label).to_owned();
}

/// Drops each plain node that has an anchor, a node of substance, two or more levels below it.
fn drop_wrappers(pruned: &mut Pruned<'_>) {
    let visits = pruned.walk();
    let mut has_anchor_below = vec![false; pruned.top() + 1];
    let mut has_anchor_far_below = has_anchor_below.clone();
    let mut is_doomed = has_anchor_below.clone();
    for visit in visits.iter().rev() {
        let node = &pruned.tree.nodes[visit.node];
        let is_anchor = pruned.children[visit.node].len() >= 2
            || node.has_text()
            || node.is(bit::PAPER & !(bit::CLICKABLE | bit::FOCUSABLE));
        is_doomed[visit.node] = !is_anchor && has_anchor_far_below[visit.node];
        has_anchor_far_below[visit.parent] |= has_anchor_below[visit.node];
        has_anchor_below[visit.parent] |= is_anchor || has_anchor_below[visit.node];
    }

    let parents = visits.iter().map(|visit| visit.node).filter(|&node| !is_doomed[node]);
    for parent in std::iter::once(pruned.top()).chain(parents) {
        let mut children = std::mem::take(&mut pruned.children[parent]);
        // Upstream puts each replacement just before the last child, wherever the wrapper stood.
        let last = children.pop();
        let (moved, stayed): (Vec<usize>, Vec<usize>) = children.into_iter().partition(|&child| is_doomed[child]);
        let unwrap = |mut node: usize| {
            while is_doomed[node] {
                node = pruned.children[node][0];
            }
            node
        };
        pruned.children[parent] = stayed.into_iter().chain(moved).chain(last).map(unwrap).collect();
    }

    for (node, fate) in pruned.fates.iter_mut().enumerate() {
        // The labels that a wrapper absorbed are lost with it.
        if is_doomed[node] || matches!(*fate, Fate::Merged { into } if is_doomed[into]) {
            *fate = Fate::Removed(Reason::Wrapper);
        }
    }
}

/// Scales boxes to 0-999. Upstream leaves a box in pixels when a better target already has its scaled box.
struct Scaler {
    screen: Size,
    /// The pixel area of the node that holds each scaled box, and whether it is a target.
    taken: HashMap<[i32; 4], (u64, bool)>,
}

impl Scaler {
    fn scale(&mut self, node: &Node) -> [i32; 4] {
        let bounds = node.bounds.unwrap_or_default();
        // The order of the operations decides the rounding: 3120 of 3120 becomes 998.
        let scale = |pixels: i32, side: u32| (f64::from(pixels) * (999.0 / f64::from(side))) as i32;
        let Size { width, height } = self.screen;
        let scaled = [
            scale(bounds.left, width),
            scale(bounds.top, height),
            scale(bounds.right, width),
            scale(bounds.bottom, height),
        ];
        let is_target = if node.is(TAPPABLE) { fits_half(bounds, self.screen) } else { node.is(bit::SCROLLABLE) };
        let is_beaten = |&(area, was_target): &(u64, bool)| !is_target || (was_target && area < bounds.area());
        if self.taken.get(&scaled).is_some_and(is_beaten) {
            return [bounds.left, bounds.top, bounds.right, bounds.bottom];
        }
        self.taken.insert(scaled, (bounds.area(), is_target));
        scaled
    }
}

fn describe(tree: &Tree, node: &Node, is_on_clock_face: bool, label: &str) -> String {
    let when = |condition: bool, text: &'static str| if condition { text } else { "" };
    [
        tree.str(node.class),
        when(!node.class.is_empty(), ";"),
        &verbs(node).join(" "),
        when(is_on_clock_face, " click"),
        when(node.is(bit::CHECKABLE), if node.is(bit::CHECKED) { " checked" } else { " unchecked" }),
        when(node.is(bit::PASSWORD), " password"),
        when(node.is(bit::SELECTED), " selected"),
        ";",
        label,
        ";",
    ]
    .concat()
}

/// Upstream deletes its node ids, such as `[n1f3a]`, from the finished line, and with them any text of that shape.
fn without_ids(line: &str) -> String {
    let mut pieces = line.split("[n");
    let mut kept = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece.trim_start_matches(|c| matches!(c, '0'..='9' | 'a'..='f')).strip_prefix(']') {
            Some(rest) => kept.push_str(rest),
            None => kept.extend(["[n", piece]),
        }
    }
    kept
}
