//! Android-Lab's compressor: `[n9e37] Button ;click ; ;;User : ` and a line of bounds under it.

use std::collections::BinaryHeap;

use super::Output;
use super::overlaps::Overlaps;
use super::upstream::{Pruned, verbs};
use crate::tree::{Node, Tree, bit};
use crate::{Fate, Reason};

pub(super) fn print(tree: &Tree) -> Output {
    let mut pruned = Pruned::new(tree, |_| false);
    drop_overlapped(&mut pruned);

    let visits = pruned.walk();
    let mut output = Output::new(std::mem::take(&mut pruned.fates));
    output.push("The current screenshot's description is shown:");
    // Upstream trims the whole text.
    output.push(if visits.is_empty() { "" } else { " " });
    output.end_line(None);
    let mut id = 0_u16;
    for visit in visits {
        // Upstream draws ids at random. An odd stride looks as scattered, is repeatable, and visits every value.
        id = id.wrapping_add(0x9e37);
        let description = describe(tree, &tree.nodes[visit.node], pruned.is_on_clock_face(&visit));
        output.indent(4 * visit.level);
        output.push(&format!("[n{id:04x}] {description}: \n"));
        output.indent(4 * (visit.level + 1));
        output.push("bounds: ");
        output.corners(pruned.bounds(visit.node));
        output.end_line(Some(visit.node));
    }
    output
}

/// Drops each node that a later sibling overlaps. Its descendants that lie clear of the sibling take its place.
fn drop_overlapped(pruned: &mut Pruned<'_>) {
    let nodes = pruned.children.iter().flatten().map(|&node| (node, pruned.bounds(node)));
    let mut row = Overlaps::new(pruned.top(), nodes);
    let mut parents = vec![pruned.top()];
    while let Some(parent) = parents.pop() {
        let mut untested = std::mem::take(&mut pruned.children[parent]);
        let mut kept = BinaryHeap::with_capacity(untested.len());
        // Upstream tests the nodes that move up after all that were there before them.
        while !untested.is_empty() {
            untested.iter().for_each(|&node| row.insert(node, pruned.bounds(node)));
            for node in std::mem::take(&mut untested) {
                // Siblings stay in the dump's order. An earlier one that is still in the row is clear of this node.
                row.remove(node);
                match row.first(pruned.bounds(node)) {
                    Some(cover) => dissolve(pruned, node, cover, &mut untested),
                    None => {
                        row.insert(node, pruned.bounds(node));
                        kept.push(node);
                    }
                }
            }
        }
        kept.iter().for_each(|&node| row.remove(node));
        let kept = kept.into_sorted_vec();
        parents.extend(&kept);
        pruned.children[parent] = kept;
    }
}

/// Drops `node` and its descendants that `cover` overlaps, and adds their other children to `spared`.
fn dissolve(pruned: &mut Pruned<'_>, node: usize, cover: usize, spared: &mut Vec<usize>) {
    let mut stack = vec![node];
    while let Some(inner) = stack.pop() {
        if pruned.bounds(inner).intersection(pruned.bounds(cover)).is_some() {
            pruned.fates[inner] = Fate::Removed(Reason::Overlapped);
            stack.extend(pruned.children[inner].iter().rev());
        } else {
            spared.push(inner);
        }
    }
}

fn describe(tree: &Tree, node: &Node, is_on_clock_face: bool) -> String {
    let when = |condition: bool, text: &'static str| if condition { text } else { "" };
    let class = tree.str(node.class);
    let is_plain = matches!(class, "" | "View" | "FrameLayout" | "LinearLayout" | "RelativeLayout");
    let verbs = verbs(node);
    [
        if is_plain { "" } else { class },
        when(!is_plain, " "),
        ";",
        &verbs.join(" "),
        when(!verbs.is_empty(), " "),
        when(is_on_clock_face, "click"),
        "; ",
        when(node.is(bit::CHECKED), "checked "),
        when(node.is(bit::PASSWORD), "password "),
        when(node.is(bit::SELECTED), "selected "),
        when(node.is(bit::CHECKABLE) && !node.is(bit::CHECKED), "unchecked "),
        ";",
        when(node.is(bit::PASSWORD), " you can input password, "),
        when(node.is(bit::SELECTED), " selected, "),
        ";",
        tree.str(node.text),
        when(!node.text.is_empty(), " "),
        tree.str(node.description),
        when(!node.description.is_empty(), " "),
    ]
    .concat()
    .replace('\n', "")
}
