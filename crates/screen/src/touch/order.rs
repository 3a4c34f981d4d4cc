//! The order in which nodes are drawn, and the windows and drawers that keep touches from what lies under them.

use crate::Rect;
use crate::survey::Seen;
use crate::system_ui::SYSTEM_UI;
use crate::tree::{Node, Tree, Window};

/// Parts of the package names of keyboard apps.
pub const KEYBOARDS: [&str; 7] = ["input", "keyboard", "honeyboard", "swiftkey", "wetype", ".ime", "fleksy"];
/// A real hierarchy with more nodes than this has a layout below its root.
const MOST_WITHOUT_LAYOUTS: usize = 8;
/// A sort key holds a window's kind above this many bits for its area.
const AREA_BITS: u32 = 28;

/// One node's place in the drawing order.
#[derive(Clone, Copy, Default)]
pub(super) struct Place {
    /// How many nodes are drawn before it. Its descendants follow it at once.
    pub rank: usize,
    /// The number of its descendants.
    pub inner: usize,
    /// Where it stops every touch that its descendants leave, whatever its flags.
    pub shield: Option<Rect>,
}

pub(super) fn places(tree: &Tree, seen: &[Seen], screen: Rect, is_flat_list: bool) -> Vec<Place> {
    let count = tree.nodes.len();
    let mut places = vec![Place::default(); count];
    for (index, node) in tree.nodes.iter().enumerate().rev() {
        if let Some(parent) = node.parent {
            places[parent].inner += places[index].inner + 1;
        }
    }

    // Among siblings the larger key is on top, and of equal keys the later.
    let mut keys: Vec<(usize, usize)> = Vec::with_capacity(count);
    let is_floating = |node: &&Node| node.drawing_order == 0 && tree.str(node.class).ends_with("FloatingActionButton");
    let mut holds_floating_button = vec![false; count];
    tree.nodes
        .iter()
        .filter(is_floating)
        .filter_map(|node| node.parent)
        .for_each(|it| holds_floating_button[it] = true);
    for (index, node) in tree.nodes.iter().enumerate() {
        let this = &seen[index];
        let is_page = this.bounds.area() > screen.area() / 4 * 3;
        let is_web_dialog = this.in_web_dialog && this.shows && tree.str(node.class) == "Dialog";
        let layout = node.parent.filter(|&parent| is_open_drawer(tree, seen, index, parent));
        let dialog = this.unclipped().filter(|_| is_web_dialog && !is_page);
        places[index].shield = layout.map(|layout| seen[layout].bounds).or(dialog);
        let key = match layout {
            Some(_) => usize::MAX,
            None if is_flat_list => smallness(seen[index].bounds),
            None if is_web_dialog => usize::MAX,
            // Elevation raises a floating button over its page's list, wherever the dump has it.
            None if is_page && this.scrolls() && node.parent.is_some_and(|parent| holds_floating_button[parent]) => 0,
            None => (node.drawing_order as usize).saturating_add(1),
        };
        keys.push((key, index));
    }
    if tree.windows.len() > 1 {
        for window in &tree.windows {
            let nodes = &seen[window.root..=window.root + places[window.root].inner];
            (keys[window.root].0, places[window.root].shield) = stacking(tree, window, nodes, screen);
        }
    }
    keys.sort_unstable();

    // First each node's rank within its parent, then within the screen.
    let mut taken = vec![0; count + 1];
    for (_, index) in keys {
        let taken = &mut taken[tree.nodes[index].parent.unwrap_or(count)];
        places[index].rank = *taken;
        *taken += places[index].inner + 1;
    }
    for (index, node) in tree.nodes.iter().enumerate() {
        places[index].rank += node.parent.map_or(0, |parent| places[parent].rank + 1);
    }
    places
}

/// Whether the dump is a list of a screen's leaves, as some tools and data sets keep. It has lost the layouts that
/// tell an overlay from a background, so the smaller of two nodes is taken to be on top.
pub(super) fn is_flat_list(tree: &Tree) -> bool {
    let is_leaf = |node: &Node| node.parent.is_none_or(|parent| parent == 0) && node.drawing_order == 0;
    tree.is_flat
        || (tree.windows.is_empty() && tree.nodes.len() > MOST_WITHOUT_LAYOUTS && tree.nodes.iter().all(is_leaf))
}

/// A closed drawer is not dumped, or lies off the screen. An open one has a scrim over the rest of its layout.
fn is_open_drawer(tree: &Tree, seen: &[Seen], node: usize, parent: usize) -> bool {
    if !(seen[parent].holds_drawers && seen[parent].shows && seen[node].shows) {
        return false;
    }
    let (panel, layout) = (seen[node].bounds, seen[parent].bounds);
    let is_at_a_side = match (panel.left <= layout.left, panel.right >= layout.right) {
        // The page is as wide as the layout too, so only the name tells.
        (true, true) => node > parent + 1 && tree.str(tree.nodes[node].resource_id).contains("drawer"),
        (left, right) => (left || right) && panel.width() > layout.width() / 8,
    };
    is_at_a_side && panel.height() > layout.height() / 4 * 3
}

/// A window's sort key and its shield. `nodes` are its root and all below it.
fn stacking(tree: &Tree, window: &Window, nodes: &[Seen], screen: Rect) -> (usize, Option<Rect>) {
    let frame = window.frame.or(nodes[0].shows.then_some(nodes[0].bounds)).and_then(|it| it.intersection(screen));
    // Keyboards, floating buttons and the system's decorations come in clear windows as large as the screen.
    let solid = frame.filter(|frame| frame.area() < screen.area() / 4 * 3);
    let used = nodes.iter().filter(|node| node.takes_touch && node.bounds.area() < screen.area() / 4 * 3);
    let face = solid.or_else(|| used.map(|node| node.bounds).reduce(Rect::union));

    let package = tree.str(window.package);
    let is_keyboard = window.is_keyboard
        || (KEYBOARDS.iter().any(|name| package.contains(name))
            && face.is_some_and(|face| face.top > screen.bottom / 4));
    let shield = match () {
        () if is_keyboard => face,
        () if window.is_app => frame,
        () => solid,
    };
    // Without layers the dump's order means nothing. Android leaves out a window that is wholly hidden, so of two
    // windows of a kind the smaller is on top.
    let key = window.layer.map(|layer| layer as usize).unwrap_or_else(|| {
        let kind = if package == SYSTEM_UI { 2 } else { usize::from(is_keyboard) };
        (kind << 1 | usize::from(solid.is_some())) << AREA_BITS | face.map_or(0, smallness)
    });
    (key, shield)
}

fn smallness(bounds: Rect) -> usize {
    ((1_u64 << AREA_BITS) - 1).saturating_sub(bounds.area()) as usize
}
