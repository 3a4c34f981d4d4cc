//! `report.html`: a run's metrics as one self-contained page without scripts.

mod chart;
mod curriculum;
mod page;
mod sample_episode;

pub use page::page;
pub use sample_episode::SampleEpisode;
