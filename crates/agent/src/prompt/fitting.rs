//! Shortens a prompt that is too long: the oldest steps go first, and then the end of the screen's list.

use super::{Message, Prompt};
use crate::Turn;

/// No model's context holds more lines of elements.
const MOST_LINES: usize = 1 << 16;

/// What a prompt leaves out.
#[derive(Clone, Copy, Default)]
pub struct Cuts {
    /// The oldest ones.
    pub steps: usize,
    /// How many lines of the screen's list stay, if not all.
    lines_kept: Option<usize>,
}

impl Cuts {
    /// A line of its own, or nothing.
    pub fn remark_on_steps(self) -> String {
        if self.steps == 0 { String::new() } else { format!("\n(Up to step {}, steps are left out.)", self.steps) }
    }

    pub fn shorten(self, list: String) -> String {
        match self.lines_kept {
            Some(kept) if list.lines().nth(kept).is_some() => {
                list.split_inclusive('\n').take(kept).chain(["(The rest of the list is left out.)\n"]).collect()
            }
            _ => list,
        }
    }
}

impl Prompt {
    /// The fullest messages for `turn` that `fit`, and a warning for each kind of thing that they leave out. They tell
    /// the model of that too. `None` if the task alone does not fit.
    pub fn truncated_messages(
        &self,
        turn: &Turn,
        fit: impl Fn(&[Message]) -> bool,
    ) -> Option<(Vec<Message>, Vec<String>)> {
        let whole = self.messages(turn);
        if fit(&whole) {
            return Some((whole, Vec::new()));
        }
        let (all, fits) = (turn.history.len(), |cuts| fit(&self.messages_with(turn, cuts)));
        let cuts = match most(all, |kept| fits(Cuts { steps: all - kept, lines_kept: None })) {
            Some(kept) => Cuts { steps: all - kept, lines_kept: None },
            None => {
                let keeping = |lines| Cuts { steps: all, lines_kept: Some(lines) };
                keeping(most(MOST_LINES, |lines| fits(keeping(lines)))?)
            }
        };
        let of_steps = (cuts.steps > 0).then(|| format!("the oldest {} of {all} steps", cuts.steps));
        let of_lines = cuts.lines_kept.map(|kept| format!("the screen's list after its first {kept} lines"));
        let warnings =
            of_steps.into_iter().chain(of_lines).map(|it| format!("the prompt is too long, and leaves out {it}"));
        Some((self.messages_with(turn, cuts), warnings.collect()))
    }
}

/// The largest count up to `limit` that fits.
fn most(limit: usize, fits: impl Fn(usize) -> bool) -> Option<usize> {
    Vec::from_iter(0..=limit).partition_point(|&count| fits(count)).checked_sub(1)
}
