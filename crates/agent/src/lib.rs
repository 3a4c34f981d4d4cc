//! Actions, replies and observations of a phone agent, and the loop that joins a [`Phone`] to a [`Policy`].
//!
//! ```
//! use tapwright_agent::{Action, Completion, Profile};
//! use tapwright_screen::{Dump, Rect};
//!
//! let screen = Dump::parse(r#"<hierarchy><node text="OK" clickable="true" bounds="[0,0][1080,2400]"/></hierarchy>"#)?;
//! let reply = Completion::new(r#"<think>That is it.</think> do(action="Tap", element=[0,0,999,999])"#);
//! let decision = reply.decision(Profile::MobileRl, &screen);
//! assert_eq!(decision.action, Action::Tap { element: Rect::new(0, 0, 1080, 2400) });
//! assert_eq!(decision.label.as_deref(), Some("OK"));
//! # Ok::<(), tapwright_screen::Error>(())
//! ```

mod action;
mod completion;
mod coordinates;
mod decision;
mod ending;
mod episode;
mod findings;
mod language;
mod loops;
pub mod no_effect;
pub mod numerals;
mod observation;
mod parallel;
mod profile;
mod prompt;
mod rationale;
mod reply;
mod screenshot;
mod summary;
mod traits;

pub use action::{Action, Direction, Distance};
pub use completion::Completion;
pub use coordinates::{Coordinates, UnknownCoordinates};
pub use decision::{Choice, Decision};
pub use ending::Ending;
pub use episode::{Episode, Run, RunSettings, Step, play};
pub use findings::{CauseKind, Findings};
pub use language::{Language, UnknownLanguage};
pub use loops::{LOOP_ROUNDS, ScreenHash, is_loop};
pub use observation::{Example, ForegroundApp, Observation, Turn};
pub use parallel::{ThreadBudget, parallel_map};
pub use profile::{Profile, UnknownProfile};
pub use prompt::{Message, Part, PatchGrid, Prompt, Role, escape_special_tokens};
pub use rationale::{Cue, Rationale};
pub use reply::{Reply, ReplyError};
pub use screenshot::{Screenshot, ScreenshotError};
pub use summary::ScreenSummary;
pub use traits::{Benchmark, Environment, Fault, Phone, Policy, Task};
