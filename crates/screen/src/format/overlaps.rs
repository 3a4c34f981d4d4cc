//! A changing set of boxes that says which of them is the first to overlap another, without trying each.

use std::collections::BinaryHeap;

use crate::Rect;

/// A binary tree whose leaves are all the boxes that may join the set, with like boxes side by side.
pub(super) struct Overlaps {
    /// Cell `n` has cells `2n` and `2n + 1` below it. The root is cell 1.
    cells: Vec<Option<Cell>>,
    /// For each node, its cell.
    leaves: Vec<usize>,
}

/// What is in the set below one place in the tree.
#[derive(Clone, Copy, PartialEq)]
struct Cell {
    around: Rect,
    first: usize,
}

impl Overlaps {
    /// An empty set that can take these nodes, whose indices are below `end` and whose edges are not negative.
    pub fn new(end: usize, nodes: impl Iterator<Item = (usize, Rect)>) -> Self {
        // A heap sorts in a tenth of the code, which counts in the pruner's bundle.
        let order = nodes.map(|(node, bounds)| (z_order(bounds), node)).collect::<BinaryHeap<_>>().into_sorted_vec();
        let width = order.len().next_power_of_two();
        let mut leaves = vec![0; end];
        for (position, (_, node)) in order.into_iter().enumerate() {
            leaves[node] = width + position;
        }
        Self { cells: vec![None; 2 * width], leaves }
    }

    pub fn insert(&mut self, node: usize, bounds: Rect) {
        self.set(node, Some(Cell { around: bounds, first: node }));
    }

    pub fn remove(&mut self, node: usize) {
        self.set(node, None);
    }

    /// The node with the lowest index whose box shares a pixel with `bounds`.
    pub fn first(&self, bounds: Rect) -> Option<usize> {
        self.search(1, bounds, None)
    }

    fn set(&mut self, node: usize, mut cell: Option<Cell>) {
        let mut at = self.leaves[node];
        while at > 0 && self.cells[at] != cell {
            self.cells[at] = cell;
            cell = match (cell, self.cells[at ^ 1]) {
                (Some(a), Some(b)) => Some(Cell { around: a.around.union(b.around), first: a.first.min(b.first) }),
                (a, b) => a.or(b),
            };
            at /= 2;
        }
    }

    /// It recurses no deeper than the logarithm of the number of nodes.
    fn search(&self, at: usize, bounds: Rect, best: Option<usize>) -> Option<usize> {
        let may_beat = |cell: &Cell| best.is_none_or(|best| cell.first < best);
        let Some(cell) = self.cells[at].filter(may_beat).filter(|cell| cell.around.intersection(bounds).is_some())
        else {
            return best;
        };
        if 2 * at >= self.cells.len() {
            return Some(cell.first);
        }
        let likelier = 2 * at + usize::from(self.cells[2 * at].is_none_or(|left| left.first != cell.first));
        self.search(likelier ^ 1, bounds, self.search(likelier, bounds, best))
    }
}

/// The bits of the four edges in turn, so that boxes of like place and size sort together.
fn z_order(bounds: Rect) -> u128 {
    let edges = [bounds.top, bounds.left, bounds.bottom, bounds.right].map(i32::cast_unsigned);
    let bits = u32::BITS - (edges[2] | edges[3]).leading_zeros();
    let digit = |bit: u32| edges.iter().fold(0, |digit, edge| (digit << 1) | ((edge >> bit) & 1));
    (0..bits).rev().fold(0, |key, bit| (key << 4) | u128::from(digit(bit)))
}
