//! The rule for loops: an agent is in one when it keeps going round the same screens with the same actions.

use serde::{Deserialize, Serialize};

use crate::{Action, Observation};

/// How often a cycle is gone round before it is a loop.
pub const LOOP_ROUNDS: usize = 3;
/// Takes its place where the agent may be getting somewhere unseen, as while a page loads.
const ROUNDS_IN_DOUBT: usize = 10;
const LONGEST_CYCLE: usize = 8;

/// What the rule keeps of a screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ScreenHash {
    dump: Option<u32>,
    pixels: Option<u32>,
}

impl ScreenHash {
    /// The top tenth of the screenshot is left out, for the status bar's clock.
    pub fn of(screen: &Observation) -> Self {
        let pixels = screen.screenshot.as_ref().map(|image| &image.rgb()[image.rgb().len() / 10..]);
        let dump = screen.has_dump().then(|| screen.dump.xml().as_bytes());
        Self { dump: dump.map(crc32fast::hash), pixels: pixels.map(crc32fast::hash) }
    }
}

/// Whether the last of `steps`, each a screen and what was done on it, went round one cycle `rounds` times, and `now`
/// is its start again.
///
/// A dialog that comes up once for each item of a list makes no cycle, since the list changes in between. Nor does
/// scrolling that gets anywhere, even on a map that moves in its pixels alone.
pub fn is_loop(steps: &[(ScreenHash, Action)], now: ScreenHash, rounds: usize) -> bool {
    ends_in_loop(&Vec::from_iter(steps.iter().map(|(screen, action)| (*screen, action))), now, rounds)
}

/// [`is_loop`] for actions that are kept elsewhere.
pub(crate) fn ends_in_loop(steps: &[(ScreenHash, &Action)], now: ScreenHash, rounds: usize) -> bool {
    (1..=LONGEST_CYCLE.min(steps.len())).any(|length| {
        let cycle = &steps[steps.len() - length..];
        let swipes = cycle.iter().any(|(_, action)| action.direction().is_some());
        let comes_back = |rounds: usize, with_pixels: bool| {
            let Some(start) = steps.len().checked_sub(length.saturating_mul(rounds)) else { return false };
            let is_same = |a: ScreenHash, b: ScreenHash| a.dump == b.dump && (a.pixels == b.pixels || !with_pixels);
            let mut repeated = steps[start..].iter().zip(cycle.iter().cycle());
            is_same(now, cycle[0].0) && repeated.all(|(a, b)| a.1 == b.1 && is_same(a.0, b.0))
        };
        let is_in_doubt = cycle.iter().all(|(_, action)| **action == Action::Wait) || (swipes && now.pixels.is_none());
        // Under a touch, pixels that change over an unchanged dump may be progress, or only an animation.
        let are_pixels_progress = swipes || cycle.iter().any(|(screen, _)| screen.dump.is_none());
        (!is_in_doubt && comes_back(rounds, true)) || comes_back(rounds.max(ROUNDS_IN_DOUBT), are_pixels_progress)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Direction, Distance};

    const SWIPE: Action = Action::Swipe { direction: Direction::Up, distance: Distance::Medium, element: None };

    /// After how many of 40 steps it is a loop. `step` gives each one's dump, pixels and action.
    fn cut_after(step: impl Fn(u32) -> (Option<u32>, Option<u32>, Action)) -> Option<usize> {
        let steps = Vec::from_iter((0..=40).map(step).map(|(dump, pixels, it)| (ScreenHash { dump, pixels }, it)));
        (0..=40).find(|&count| is_loop(&steps[..count], steps[count].0, LOOP_ROUNDS))
    }

    #[test]
    fn a_cycle_is_a_loop_once_its_third_round_has_led_back() {
        assert_eq!(cut_after(|_| (Some(0), None, Action::Back)), Some(3));
        let keys = [Action::Enter, Action::Back, Action::Home];
        assert_eq!(cut_after(|at| (Some(at % 3), Some(at % 3), keys[at as usize % 3].clone())), Some(9));
        // Two dropped taps, and one that works.
        assert_eq!(cut_after(|at| (Some(at / 3), None, Action::Enter)), None);
    }

    #[test]
    fn one_dialog_for_each_item_is_no_loop() {
        let list_or_dialog = |at: u32| if at.is_multiple_of(2) { at + 1 } else { 0 };
        assert_eq!(cut_after(|at| (Some(list_or_dialog(at)), None, Action::Enter)), None);
    }

    #[test]
    fn scrolling_is_a_loop_only_where_nothing_moves() {
        assert_eq!(cut_after(|at| (Some(at), None, SWIPE)), None);
        assert_eq!(cut_after(|at| (Some(0), Some(at), SWIPE)), None);
        assert_eq!(cut_after(|at| (Some(at.min(20)), Some(at.min(20)), SWIPE)), Some(23));
    }

    #[test]
    fn what_may_be_progress_gets_ten_rounds() {
        assert_eq!(cut_after(|_| (Some(0), Some(0), Action::Wait)), Some(10));
        assert_eq!(cut_after(|_| (Some(0), None, SWIPE)), Some(10));
        assert_eq!(cut_after(|at| (Some(0), Some(at), Action::Enter)), Some(10));
        assert_eq!(cut_after(|at| (None, Some(at), Action::Enter)), None);
    }
}
