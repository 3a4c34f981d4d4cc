//! Finds the boxes of a list that meet a given box, without looking at each.

use crate::Rect;

/// Meets nothing, and adds nothing to a union.
pub(super) const NOWHERE: Rect = Rect::new(i32::MAX, i32::MAX, i32::MIN, i32::MIN);
const FAN_OUT: usize = 8;

/// A bounding volume hierarchy in the list's own order. Neighbours in a dump are mostly neighbours on the screen.
pub(super) struct Index {
    /// The boxes; then the hull of every [`FAN_OUT`] of them; and so on.
    levels: Vec<Vec<Rect>>,
}

impl Index {
    pub fn new(boxes: Vec<Rect>) -> Self {
        let mut levels = vec![boxes];
        while let Some(below) = levels.last().filter(|below| below.len() > FAN_OUT) {
            levels.push(below.chunks(FAN_OUT).map(|group| group.iter().copied().fold(NOWHERE, Rect::union)).collect());
        }
        Self { levels }
    }

    /// The boxes from `first` on that meet `area`, with their places, last first. Ends after `steps` comparisons.
    pub fn meeting(&self, area: Rect, first: usize, mut steps: usize) -> impl Iterator<Item = (usize, Rect)> {
        let top = self.levels.len() - 1;
        // The boxes before `end` are left. The next comparison is with the hull on `level` that holds the last of them.
        let (mut end, mut level) = (self.levels[0].len(), top);
        std::iter::from_fn(move || {
            while end > first && steps > 0 {
                steps -= 1;
                let bits = |level: usize| level * FAN_OUT.ilog2() as usize;
                let at = (end - 1) >> bits(level);
                let hull = self.levels[level][at];
                let meets = hull.intersection(area).is_some();
                if meets && level > 0 {
                    level -= 1;
                    continue;
                }
                end = at << bits(level);
                while level < top && end.trailing_zeros() as usize >= bits(level + 1) {
                    level += 1;
                }
                if meets {
                    return Some((at, hull));
                }
            }
            None
        })
    }
}
