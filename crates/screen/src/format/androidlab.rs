//! Android-Lab's compressor: `[n9e37] Button ;click ; ;;User : ` and a line of bounds under it.

use std::collections::VecDeque;

use super::Output;
use super::upstream::{Pruned, verbs};
use crate::tree::{Node, Tree, bit};
use crate::{Fate, Reason, Rect};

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
    let mut parents = vec![pruned.top()];
    while let Some(parent) = parents.pop() {
        let mut row = Row::new(pruned, parent);
        let mut queue: VecDeque<usize> = (0..row.slots.len()).collect();
        while let Some(slot) = queue.pop_front() {
            let Some(node) = row.slots[slot].node else { continue };
            let Some(cover) = row.first_overlap(slot) else {
                parents.push(node);
                continue;
            };
            row.slots[slot].node = None;
            let (mut last, mut stack) = (slot, vec![node]);
            while let Some(inner) = stack.pop() {
                if pruned.bounds(inner).intersection(cover).is_some() {
                    pruned.fates[inner] = Fate::Removed(Reason::Overlapped);
                    stack.extend(pruned.children[inner].iter().rev());
                } else {
                    last = row.insert_after(last, inner, pruned.bounds(inner));
                    queue.push_back(last);
                }
            }
        }
        pruned.children[parent] = row.from(Some(0)).filter_map(|slot| slot.node).collect();
    }
}

/// Siblings as a linked list, since nodes are moved into the middle of it.
struct Row {
    slots: Vec<Slot>,
}

struct Slot {
    /// `None` once dropped.
    node: Option<usize>,
    bounds: Rect,
    next: Option<usize>,
    /// Known to overlap no later sibling, which spares a long list the quadratic search.
    is_clear: bool,
}

impl Row {
    fn new(pruned: &Pruned<'_>, parent: usize) -> Self {
        let children = &pruned.children[parent];
        let mut slots = Vec::with_capacity(children.len());
        // Whatever is moved into the row later lies inside one of these boxes.
        let mut later: Option<Rect> = None;
        for (position, &node) in children.iter().enumerate().rev() {
            let bounds = pruned.bounds(node);
            let is_clear = later.and_then(|later| later.intersection(bounds)).is_none();
            slots.push(Slot { node: Some(node), bounds, next: later.map(|_| position + 1), is_clear });
            later = Some(later.map_or(bounds, |later| later.union(bounds)));
        }
        slots.reverse();
        Self { slots }
    }

    fn from(&self, first: Option<usize>) -> impl Iterator<Item = &Slot> {
        std::iter::successors(first.and_then(|first| self.slots.get(first)), |slot| Some(&self.slots[slot.next?]))
    }

    fn first_overlap(&self, slot: usize) -> Option<Rect> {
        let this = &self.slots[slot];
        let later = self.from(this.next.filter(|_| !this.is_clear)).filter(|other| other.node.is_some());
        later.map(|other| other.bounds).find(|other| other.intersection(this.bounds).is_some())
    }

    fn insert_after(&mut self, slot: usize, node: usize, bounds: Rect) -> usize {
        let new = self.slots.len();
        let next = self.slots[slot].next.replace(new);
        self.slots.push(Slot { node: Some(node), bounds, next, is_clear: false });
        new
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
