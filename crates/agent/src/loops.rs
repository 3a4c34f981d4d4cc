//! Notices an agent that goes round in circles.

use std::hash::{DefaultHasher, Hash, Hasher};

use tapwright_agent::{Action, Observation};
use tapwright_screen::{Format, Options};

const LONGEST_CYCLE: usize = 8;
const ROUNDS: usize = 3;
/// A page may load for a while.
const ROUNDS_OF_WAITING: usize = 10;

/// Each step's screen and action. Scrolling that gets anywhere shows a new screen each time, so it is no loop.
#[derive(Default)]
pub struct Moves(Vec<(u64, Action)>);

impl Moves {
    pub fn push(&mut self, seen: &Observation, action: &Action) {
        let mut screen = DefaultHasher::new();
        seen.dump.render(Format::Compact, &Options::default()).hash(&mut screen);
        // A map or a page without a dump moves in its pixels alone. The status bar's clock is left out.
        if !seen.has_dump() || matches!(action, Action::Swipe { .. } | Action::SwipeBetween { .. }) {
            seen.screenshot.as_ref().map(|picture| &picture.rgb()[picture.rgb().len() / 10..]).hash(&mut screen);
        }
        self.0.push((screen.finish(), action.clone()));
    }

    /// The length of the cycle that the last steps repeat, if they do.
    pub fn cycle(&self) -> Option<usize> {
        (1..=LONGEST_CYCLE.min(self.0.len())).find(|&length| {
            let last = &self.0[self.0.len() - length..];
            let rounds = if last.iter().all(|it| it.1 == Action::Wait) { ROUNDS_OF_WAITING } else { ROUNDS };
            self.0.rchunks_exact(length).take_while(|round| *round == last).count() >= rounds
        })
    }
}

#[cfg(test)]
mod tests {
    use tapwright_agent::{Direction, Distance};
    use tapwright_screen::Dump;

    use super::*;

    /// After how many of the steps, each a screen's text and an action, a cycle shows, and its length.
    fn first_cycle(steps: impl IntoIterator<Item = (usize, Action)>) -> Option<(usize, usize)> {
        let mut moves = Moves::default();
        steps.into_iter().find_map(|(text, action)| {
            let dump = Dump::parse(&format!(r#"<hierarchy><node text="{text}" bounds="[0,0][99,99]"/></hierarchy>"#));
            moves.push(&Observation::new(dump.unwrap(), None), &action);
            Some((moves.0.len(), moves.cycle()?))
        })
    }

    #[test]
    fn cycles_are_loops_and_scrolling_is_one_only_at_the_end_of_the_list() {
        let scroll = || Action::Swipe { direction: Direction::Up, distance: Distance::Medium, element: None };
        assert_eq!(first_cycle((0..40).map(|_| (0, Action::Back))), Some((3, 1)));
        assert_eq!(
            first_cycle((0..40).map(|at| (at % 3, [Action::Enter, Action::Back, Action::Home][at % 3].clone()))),
            Some((9, 3))
        );
        assert_eq!(first_cycle((0..40).map(|at| (at, scroll()))), None);
        assert_eq!(first_cycle((0..40).map(|at| (at.min(20), scroll()))), Some((23, 1)));
        assert_eq!(first_cycle((0..40).map(|_| (0, Action::Wait))), Some((10, 1)));
    }
}
