//! Rollouts and episodes that are played on other machines. `tapwright_queue` carries the messages of this module.

mod config;
mod messages;
mod rollouts;
mod spec;

pub use config::{QueueConfig, summary};
pub(crate) use messages::EpisodeResponse;
pub use messages::{ReceivedGroup, Request, group_response};
pub(crate) use rollouts::QueueRollouts;
pub use spec::{RunSpec, TaskSpec};
