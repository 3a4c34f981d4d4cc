//! The messages that a run and its workers exchange through `tapwright_queue`.
//!
//! Only a worker or a dispatcher of your own needs them. To use a queue, put a [`QueueConfig`] in a config.

mod config;
mod messages;
mod rollouts;
mod spec;

pub use config::QueueConfig;
pub(crate) use messages::EpisodeResponse;
pub use messages::{GroupResponse, Request};
pub(crate) use rollouts::QueueRollouts;
pub use spec::{RunSpec, TaskSpec};
