//! Actions, replies and observations of a phone agent, and the loop that joins a [`Phone`] to a [`Policy`].

mod action;
mod decision;
mod episode;
mod observation;
mod prompt;
mod rationale;
mod reply;
mod screenshot;
mod seams;

pub use action::{Action, Direction, Distance};
pub use decision::{Choice, Decision};
pub use episode::{Episode, Run, RunSettings, Step, play};
pub use observation::{Example, Front, Observation, Turn};
pub use prompt::{Message, Part, Profile, Prompt, Role, UnknownProfile, as_text};
pub use rationale::{Cue, Rationale};
pub use reply::{Completion, Reply, ReplyError};
pub use screenshot::{Screenshot, ScreenshotError};
pub use seams::{Environment, Fault, Phone, Policy, Task};
