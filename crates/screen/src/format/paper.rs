//! The three steps of the MobileRL paper's appendix C: `TextView;;Audio Recorder;[221,1095][858,1222]`.

use super::output::{MAX_INDENT, Output};
use crate::label::{one_line, one_word};
use crate::tree::{Node, Tree, bit};
use crate::{Fate, Options, Reason, Rect, Size};

const FLAGS: [(u16, &str); 8] = [
    (bit::CHECKABLE, "checkable"),
    (bit::CHECKED, "checked"),
    (bit::CLICKABLE, "clickable"),
    (bit::FOCUSABLE, "focusable"),
    (bit::SCROLLABLE, "scrollable"),
    (bit::LONG_CLICKABLE, "long-clickable"),
    (bit::PASSWORD, "password"),
    (bit::SELECTED, "selected"),
];

pub(super) fn print(tree: &Tree, screen: Size, options: &Options) -> Output {
    let mut output = Output::new(vec![Fate::Removed(Reason::NoFlagOrText); tree.nodes.len()]);
    // For each node, the level at which its children print.
    let mut levels: Vec<usize> = Vec::with_capacity(tree.nodes.len());
    for (index, node) in tree.nodes.iter().enumerate() {
        let mut level = node.parent.map_or(0, |parent| levels[parent]);
        if let Some(reason) = misplaced(tree, node, screen.to_rect()).filter(|_| !options.remain_nodes) {
            output.fates[index] = Fate::Removed(reason);
        } else if node.is(bit::PAPER) || node.has_text() {
            output.indent(2 * level.min(MAX_INDENT));
            describe(tree, node, &mut output);
            output.end_line(Some(index));
            level += 1;
        }
        levels.push(level);
    }
    output
}

/// Step 1.
fn misplaced(tree: &Tree, node: &Node, screen: Rect) -> Option<Reason> {
    let parent = node.parent.and_then(|parent| tree.nodes[parent].valid_bounds());
    match node.bounds {
        None => Some(Reason::NoBounds),
        Some(bounds) if bounds.is_empty() => Some(Reason::EmptyBounds),
        Some(bounds) if !screen.contains(bounds) => Some(Reason::OutsideScreen),
        Some(bounds) if parent.is_some_and(|parent| !parent.contains(bounds)) => Some(Reason::OutsideParent),
        Some(_) => None,
    }
}

/// Step 3.
fn describe(tree: &Tree, node: &Node, output: &mut Output) {
    output.push(&one_word(tree.str(node.class)));
    output.push(";");
    for (position, (_, name)) in FLAGS.iter().filter(|(flag, _)| node.is(*flag)).enumerate() {
        output.push(if position > 0 { " " } else { "" });
        output.push(name);
    }
    output.push(";");
    let (text, description) = (tree.masked(node, node.text), tree.masked(node, node.description));
    let (text, description) = (one_line(&text), one_line(&description));
    output.push(&text);
    if !description.is_empty() && description != text {
        output.push(if text.is_empty() { "" } else { " " });
        output.push(&description);
    }
    output.push(";");
    if let Some(bounds) = node.bounds {
        output.corners(bounds);
    }
}
