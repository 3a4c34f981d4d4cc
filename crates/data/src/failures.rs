//! How the episodes of an evaluation went wrong, in numbers.

use std::collections::BTreeMap;

use serde::Serialize;
use tapwright_agent::{CauseKind, Ending};

/// One episode may count in several of them.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FailureCounts {
    /// Episodes in which the agent said that it was done, and was not.
    pub false_finishes: usize,
    /// Those that changed data which their task leaves alone, however they ended.
    pub damage: usize,
    /// Those that were stopped in a loop.
    pub loops: usize,
    /// Those that ended with Take Over.
    pub gave_up: usize,
    /// The successes among them: their tasks cannot be done.
    pub rightly_gave_up: usize,
    /// Every failure, under one kind.
    pub causes: BTreeMap<CauseKind, usize>,
}

impl FailureCounts {
    /// Counts an episode. A success has no `cause`.
    pub fn add(&mut self, ended: Ending, cause: Option<CauseKind>, has_damage: bool) {
        self.false_finishes += usize::from(ended == Ending::Finished && cause.is_some());
        self.damage += usize::from(has_damage);
        self.loops += usize::from(ended == Ending::Loop);
        self.gave_up += usize::from(ended == Ending::GaveUp);
        self.rightly_gave_up += usize::from(ended == Ending::GaveUp && cause.is_none());
        cause.into_iter().for_each(|kind| *self.causes.entry(kind).or_default() += 1);
    }

    /// A line for people.
    pub fn summary(&self) -> String {
        let Self { false_finishes, damage, loops, gave_up, rightly_gave_up, .. } = self;
        let rightly = if *gave_up > 0 { format!(" (rightly {rightly_gave_up})") } else { String::new() };
        format!("False finishes {false_finishes}, damage {damage}, loops {loops}, giving up {gave_up}{rightly}")
    }
}
