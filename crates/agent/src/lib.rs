//! Actions, replies and observations of a phone agent.

mod action;
mod observation;
mod rationale;
mod reply;
mod screenshot;

pub use action::{Action, Direction, Distance};
pub use observation::{Example, Observation, Turn};
pub use rationale::{Cue, Rationale};
pub use reply::{Reply, ReplyError};
pub use screenshot::{Screenshot, ScreenshotError};
