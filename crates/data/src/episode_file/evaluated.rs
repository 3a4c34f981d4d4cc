//! What an evaluation notes in an episode's file, and reads back without unpacking a screen.

use std::io::{BufReader, Read, Seek};

use serde::Deserialize;
use tapwright_agent::{Action, CauseKind, Ending, Episode, Screenshot, Task};
use zip::ZipArchive;

use super::index::{Provenance, folder_in, stored_score};
use super::read::Archive;
use super::{EpisodeError, write};

/// An episode's index, as far as an evaluation counts it.
#[derive(Deserialize)]
pub struct EpisodeSummary {
    /// What was set up.
    pub task: Option<Task>,
    reward: Option<u8>,
    score: Option<f32>,
    /// The first release did not store this.
    pub ended: Option<Ending>,
    /// Of a failure.
    pub cause: Option<String>,
    /// What the failure is grouped under.
    pub cause_kind: Option<CauseKind>,
    /// Whether data has changed that the task leaves alone.
    #[serde(default, rename = "damage")]
    pub has_damage: bool,
    /// `None` unless an evaluation after the first release saved it.
    #[serde(rename = "job")]
    pub provenance: Option<Provenance>,
    steps: Vec<StepSummary>,
}

#[derive(Deserialize)]
struct StepSummary {
    action: Action,
}

/// The file of an episode that an evaluation played, with its `provenance`.
pub fn write_evaluated(episode: &Episode, provenance: &Provenance) -> Vec<u8> {
    write::write_with(episode, &[], Some(provenance))
}

impl EpisodeSummary {
    /// Of an episode's file.
    pub fn read(file: impl Read + Seek) -> Result<Self, EpisodeError> {
        Archive::open(BufReader::new(file), Screenshot::decode)?.index()
    }

    /// Whether the file is a whole ZIP archive of something else, and so not an episode that was damaged.
    pub fn is_other_archive(file: impl Read + Seek) -> bool {
        ZipArchive::new(file).is_ok_and(|zip| folder_in(&zip).is_none())
    }

    /// As [`Episode::score`] gives it: 1 is a success. `None` if nothing judged the episode.
    pub fn score(&self) -> Option<f32> {
        let score = stored_score(self.reward, self.score)?;
        let has_finished = matches!(self.actions().last(), Some(Action::Finish { .. }));
        Some(if self.ended.map_or(has_finished, Ending::is_scored) { score } else { 0.0 })
    }

    /// Of each step.
    pub fn actions(&self) -> impl Iterator<Item = &Action> {
        self.steps.iter().map(|step| &step.action)
    }
}
