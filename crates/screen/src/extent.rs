//! The size of the screen, which no dialect states reliably.

use roxmltree::Document;

use crate::tree::{self, Tree, bit};
use crate::{Rect, Size};

/// The system bars take at most this fraction (one in N) of a side.
const BAR_SHARE: i32 = 6;

pub(crate) struct Extent {
    pub size: Size,
    /// Only a floating window was dumped, so the screen is larger by an unknown amount.
    pub is_guess: bool,
    /// All windows lie left of the screen or above it.
    pub is_off_screen: bool,
}

/// Measures the screen by its windows, since the nodes inside them may lie far off it.
pub(crate) fn measure(document: &Document<'_>, tree: &Tree) -> Option<Extent> {
    let root = tree::root(document);
    if root.has_attribute("flat") {
        return of_flat_list(root, tree);
    }
    let frames = root.children().filter(|child| child.has_tag_name("window"));
    let frames = frames.filter_map(|window| tree::parse_bounds(window.attribute("bounds")?));
    let windows = outermost(tree).chain(frames).filter(|window| !window.is_empty()).reduce(Rect::union)?;
    let stated = stated(root, windows);
    let mut screen = stated.map_or(windows, |stated| stated.union(windows));

    // Appium's size and an app's window both leave out the system bars. What is drawn there shows the true edge.
    let inner = screen;
    let reach = |edge: i32| edge.saturating_add(edge / BAR_SHARE);
    for node in &tree.nodes {
        let Some(bounds) = node.valid_bounds().filter(|&bounds| !inner.contains(bounds)) else { continue };
        let is_bar = tree.str(node.resource_id).ends_with(":id/navigationBarBackground");
        let is_below = node.is(bit::SHOWN) && bounds.top >= inner.bottom && bounds.right <= inner.right;
        if (is_bar || is_below) && bounds.right <= reach(inner.right) && bounds.bottom <= reach(inner.bottom) {
            screen = screen.union(bounds);
        }
    }

    Some(Extent {
        size: far_corner(screen),
        is_guess: screen.left > 0 && screen.top > 0,
        is_off_screen: windows.right <= 0 || windows.bottom <= 0,
    })
}

/// AndroidWorld's list has no windows. Unless it gives the size, the screen reaches as far as what can be seen.
fn of_flat_list(root: roxmltree::Node<'_, '_>, tree: &Tree) -> Option<Extent> {
    let around = |hidden: u16| {
        tree.nodes.iter().filter(|node| !node.is(hidden)).filter_map(tree::Node::valid_bounds).reduce(Rect::union)
    };
    let seen = around(bit::HIDDEN).or(around(0))?;
    let stated = stated(root, Rect::default());
    Some(Extent { size: far_corner(stated.unwrap_or(seen)), is_guess: stated.is_none(), is_off_screen: false })
}

fn far_corner(screen: Rect) -> Size {
    Size { width: screen.right.max(1).unsigned_abs(), height: screen.bottom.max(1).unsigned_abs() }
}

/// The boxes of the nodes that have no ancestor with a box.
fn outermost(tree: &Tree) -> impl Iterator<Item = Rect> {
    let mut is_boxed = Vec::with_capacity(tree.nodes.len());
    tree.nodes.iter().filter_map(move |node| {
        let is_inner = node.parent.is_some_and(|parent| is_boxed[parent]);
        is_boxed.push(is_inner || node.valid_bounds().is_some());
        node.valid_bounds().filter(|_| !is_inner)
    })
}

/// Appium's `width` and `height`, turned if they describe the phone upright while the windows lie on their side.
fn stated(root: roxmltree::Node<'_, '_>, windows: Rect) -> Option<Rect> {
    let side = |name| root.attribute(name)?.parse::<i32>().ok().filter(|&pixels| pixels > 0);
    let (width, height) = (side("width")?, side("height")?);
    let is_turned = width < height && windows.right > width && windows.bottom <= width;
    Some(if is_turned { Rect::new(0, 0, height, width) } else { Rect::new(0, 0, width, height) })
}
