//! An episode as one ZIP file: `episode.json`, and beside it each screen's dump and screenshot as ordinary files.

pub(crate) mod evaluated;
pub(crate) mod index;
pub(crate) mod read;
pub(crate) mod write;

pub use index::Provenance;
pub use read::{EpisodeError, MAX_EPISODE_BYTES, read_episode};
pub use write::write_episode;
