//! Actions, replies and observations of a phone agent.

mod action;
mod rationale;
mod screenshot;

pub use action::{Action, Direction, Distance};
pub use rationale::{Cue, Rationale};
pub use screenshot::{Screenshot, ScreenshotError};
