//! Why an episode failed, and what it changed.

use serde::{Deserialize, Serialize};

use crate::Ending;

/// What an environment can tell of its state after an episode. It may give an answer away, so no policy sees it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Findings {
    /// What is not as the task wants it.
    pub unmet_goal: Option<(CauseKind, String)>,
    /// Each change to the phone's data since the start.
    pub changes: Vec<String>,
    /// Whether any of them is one that the task does not ask for.
    pub has_damage: bool,
}

/// What failures are grouped by. Where several apply to a phone's state, the first of this list counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum CauseKind {
    /// The task cannot be done, and the agent said that it was.
    Impossible,
    /// Data has changed that the task leaves alone.
    Damage,
    /// The right thing was added or changed, with a wrong value.
    WrongValue,
    /// A change that the task asks for was not made.
    NotDone,
    /// The wanted page is not open.
    WrongPage,
    /// The answer is wrong or missing.
    WrongAnswer,
    /// A part of the check of a task from a file does not hold.
    FailedCheck,
    /// The agent gave up on a task that can be done.
    GaveUp,
    /// See [`Ending::Loop`].
    Loop,
    /// See [`Ending::StepLimit`].
    StepLimit,
    /// See [`Ending::Unreadable`].
    Unreadable,
    /// The environment gave only a score. A kind of a later release is read as this too.
    #[serde(other)]
    Unknown,
}

impl CauseKind {
    /// Of a failure that `ended` so, with the `unmet` goal if that is known. An agent that is stopped leaves its task
    /// undone, which says less than why it was stopped.
    pub fn of(ended: Option<Ending>, unmet: Option<Self>) -> Self {
        match (ended, unmet) {
            (Some(Ending::Finished) | None, _) | (Some(Ending::GaveUp), Some(Self::Damage)) => {
                unmet.unwrap_or(Self::Unknown)
            }
            (Some(Ending::GaveUp), _) => Self::GaveUp,
            (Some(Ending::Loop), _) => Self::Loop,
            (Some(Ending::StepLimit), _) => Self::StepLimit,
            (Some(Ending::Unreadable), _) => Self::Unreadable,
        }
    }

    /// A few words for a heading.
    pub fn title(self) -> &'static str {
        match self {
            Self::Impossible => "Finished a task that cannot be done",
            Self::Damage => "Changed what the task leaves alone",
            Self::WrongValue => "Set a wrong value",
            Self::NotDone => "Finished before the change was made",
            Self::WrongPage => "Finished on a wrong page",
            Self::WrongAnswer => "Gave a wrong answer, or none",
            Self::FailedCheck => "Failed the task's check",
            Self::GaveUp => "Gave up on a task that can be done",
            Self::Loop => "Went round in a loop",
            Self::StepLimit => "Ran out of steps",
            Self::Unreadable => "Gave replies that name no action",
            Self::Unknown => "Failed for an unknown cause",
        }
    }
}
