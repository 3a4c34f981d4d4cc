//! What is left of a box when other boxes lie on it.

use crate::Rect;

/// Finds free parts, reusing its memory from one box to the next.
#[derive(Default)]
pub(super) struct Search {
    /// Parts that are yet to be examined, each with the number of obstacles that it is known to miss.
    open: Vec<(Rect, usize)>,
}

impl Search {
    /// Whether the obstacles leave nothing of `area`. False where `steps` comparisons do not tell.
    pub fn is_hidden(&mut self, area: Rect, obstacles: &[Rect], steps: usize) -> bool {
        self.run(area, obstacles, steps, false).is_none() && self.open.is_empty()
    }

    /// The largest box in `area` that no obstacle meets, of those found in `steps` comparisons.
    pub fn largest(&mut self, area: Rect, obstacles: &[Rect], steps: usize) -> Option<Rect> {
        self.run(area, obstacles, steps, true).or_else(|| self.run(area, obstacles, steps, false))
    }

    fn run(&mut self, area: Rect, obstacles: &[Rect], mut steps: usize, wants_largest: bool) -> Option<Rect> {
        let mut best: Option<Rect> = None;
        self.open.clear();
        self.open.push((area, 0));
        while let Some((part, missed)) = self.open.pop_if(|_| steps > 0) {
            if part.area() <= best.map_or(0, Rect::area) {
                continue;
            }
            let met = (missed..obstacles.len()).find_map(|at| Some((at + 1, obstacles[at].intersection(part)?)));
            steps = steps.saturating_sub(1 + met.map_or(obstacles.len(), |(next, _)| next) - missed);
            let Some((next, hole)) = met else {
                best = Some(part);
                if wants_largest { continue } else { break }
            };
            // The largest part may run past a corner of the hole. To find any part, sides that do not overlap are less work.
            let beside = if wants_largest { part } else { Rect { top: hole.top, bottom: hole.bottom, ..part } };
            let sides = [
                Rect { top: hole.bottom, ..part },
                Rect { left: hole.right, ..beside },
                Rect { bottom: hole.top, ..part },
                Rect { right: hole.left, ..beside },
            ];
            self.open.extend(sides.into_iter().filter(|side| !side.is_empty()).map(|side| (side, next)));
        }
        best
    }
}
