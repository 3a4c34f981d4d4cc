//! What `run`, `evaluate` and a worker share about one episode.

mod config;
mod findings;
mod request;
mod unreadable;

pub use config::EpisodeConfig;
pub(crate) use config::{SAVED_IMAGE_SIDE, run_settings};
pub(crate) use findings::findings_from_outside;
pub use request::{EpisodeRequest, EpisodeResult};
pub use unreadable::UnreadableReplies;
