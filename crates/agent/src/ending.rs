//! The ways in which an episode ends.

use serde::{Deserialize, Serialize};

/// Why an episode is over. Only one that the agent ends by itself can be a success.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    /// The agent said that it was done.
    Finished,
    /// It asked the user to take over, and nobody handed the phone back.
    GaveUp,
    /// It went round in circles; see [`is_loop`](crate::is_loop).
    Loop,
    /// It used up its steps.
    StepLimit,
    /// Two replies in a row named no action.
    Unreadable,
}

impl Ending {
    /// Whether the environment's score counts. An episode that ends in any other way scores 0, whatever the phone's
    /// state.
    pub fn is_scored(self) -> bool {
        matches!(self, Self::Finished | Self::GaveUp)
    }

    /// Why an episode that ends so has failed, if it has; `None` if it has finished.
    pub fn cause(self) -> Option<&'static str> {
        match self {
            Self::Finished => None,
            Self::GaveUp => Some("the agent gave up"),
            Self::Loop => Some("the agent was stopped in a loop"),
            Self::StepLimit => Some("the agent did not finish within the limit of steps"),
            Self::Unreadable => Some("the model's replies name no action"),
        }
    }
}
