//! What a part of the expert answers: the next move, or that it is done.

use std::ops::ControlFlow;

use tapwright_agent::{Action, Cue};

/// `Break` is the next move, and `Continue` says that this part is as wanted. So a recipe is a list of steps joined
/// by `?`, and the first one that is not done yet gives the move.
pub type Plan = ControlFlow<Move>;

/// Nothing is left to do here.
pub const DONE: Plan = ControlFlow::Continue(());

pub struct Move {
    pub action: Action,
    pub cue: Cue,
    /// The words of what it is aimed at.
    pub about: String,
}

pub fn make(action: Action, cue: Cue, about: impl Into<String>) -> Plan {
    ControlFlow::Break(Move { action, cue, about: about.into() })
}
