//! What the released MobileRL and Android-Lab compressors share.
//!
//! Checkpoints were trained on their output, so these formats copy their behaviour, faults included.

use crate::tree::{Node, Tree, bit};
use crate::{Fate, Reason, Rect};

/// The surviving nodes, as a tree that later steps rearrange.
pub(super) struct Pruned<'a> {
    pub tree: &'a Tree,
    /// By node index, with one more entry, [`Pruned::top`], for the nodes that have no parent.
    pub children: Vec<Vec<usize>>,
    pub fates: Vec<Fate>,
    /// By node index: whether it is a time picker's dial.
    dials: Vec<bool>,
}

/// A node's place in a [`Pruned`] tree.
pub(super) struct Visit {
    pub node: usize,
    pub parent: usize,
    /// From 1.
    pub level: usize,
}

impl<'a> Pruned<'a> {
    /// Replaces each node that fails a test by its children. Unlike in the paper, the screen is no test.
    pub fn new(tree: &'a Tree, is_too_small: impl Fn(Rect) -> bool) -> Self {
        let top = tree.nodes.len();
        let dials = tree.nodes.iter().map(|node| tree.str(node.resource_id).contains("material_clock_face")).collect();
        let mut pruned = Self { tree, children: vec![Vec::new(); top + 1], fates: Vec::with_capacity(top), dials };
        // For each node, the nearest survivor at or above it.
        let mut survivors: Vec<usize> = Vec::with_capacity(top);
        for (index, node) in tree.nodes.iter().enumerate() {
            let parent = node.parent.map_or(top, |parent| survivors[parent]);
            let reason = match node.bounds {
                None => Some(Reason::NoBounds),
                Some(bounds) if bounds.is_empty() => Some(Reason::EmptyBounds),
                Some(bounds) if bounds.left < 0 || bounds.top < 0 => Some(Reason::OutsideScreen),
                Some(bounds) if parent != top && !pruned.bounds(parent).contains(bounds) => Some(Reason::OutsideParent),
                Some(bounds) if is_too_small(bounds) => Some(Reason::TooSmall),
                Some(_) if !node.is(bit::PAPER) && !node.has_text() => Some(Reason::NoFlagOrText),
                Some(_) => None,
            };
            // A survivor's line is set when it is printed.
            pruned.fates.push(reason.map_or(Fate::Kept { line: 0 }, Fate::Removed));
            survivors.push(if reason.is_none() { index } else { parent });
            if reason.is_none() {
                pruned.children[parent].push(index);
            }
        }
        pruned
    }

    pub fn top(&self) -> usize {
        self.tree.nodes.len()
    }

    pub fn bounds(&self, node: usize) -> Rect {
        self.tree.nodes[node].bounds.unwrap_or_default()
    }

    /// The nodes that are still in the tree, parents first.
    pub fn walk(&self) -> Vec<Visit> {
        let mut visits = Vec::new();
        let mut stack = vec![Visit { node: self.top(), parent: self.top(), level: 0 }];
        while let Some(visit) = stack.pop() {
            let children = self.children[visit.node].iter().rev();
            stack.extend(children.map(|&node| Visit { node, parent: visit.node, level: visit.level + 1 }));
            if visit.level > 0 {
                visits.push(visit);
            }
        }
        visits
    }

    /// The numbers of a time picker's dial take taps without being clickable.
    pub fn is_on_clock_face(&self, visit: &Visit) -> bool {
        self.dials.get(visit.parent) == Some(&true)
    }
}

pub(super) fn verbs(node: &Node) -> Vec<&'static str> {
    let verbs = [
        (bit::CLICKABLE, "click"),
        (bit::SCROLLABLE, "scroll"),
        (bit::LONG_CLICKABLE, "long-click"),
        (bit::CHECKABLE, "check"),
    ];
    let verbs: Vec<_> = verbs.into_iter().filter(|&(flag, _)| node.is(flag)).map(|(_, verb)| verb).collect();
    if verbs.is_empty() && node.is(bit::FOCUSABLE) { vec!["focusable"] } else { verbs }
}
