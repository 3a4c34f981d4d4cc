//! What an evaluation notes in an episode's file, and reads back without unpacking a screen.

use std::io::{BufReader, Read, Seek};

use serde::Deserialize;
use tapwright_agent::{Action, Ending, Episode, Screenshot, Task};

use super::index::{EvalFields, Provenance, stored_score};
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
    /// `None` unless an evaluation after the first release saved it.
    #[serde(rename = "job")]
    pub provenance: Option<Provenance>,
    steps: Vec<StepSummary>,
}

#[derive(Deserialize)]
struct StepSummary {
    action: Action,
}

/// The file of an episode that an evaluation played, with its `provenance` and the `cause` of its failure.
pub fn write_evaluated(episode: &Episode, provenance: &Provenance, cause: Option<&str>) -> Vec<u8> {
    write::write_with(
        episode,
        &[],
        EvalFields { cause: cause.map(str::to_owned), provenance: Some(provenance.clone()) },
    )
}

impl EpisodeSummary {
    /// Of an episode's file.
    pub fn read(file: impl Read + Seek) -> Result<Self, EpisodeError> {
        Archive::open(BufReader::new(file), Screenshot::decode)?.index()
    }

    /// As [`Episode::score`] gives it: 1 is a success. `None` if the file lacks the score or the ending.
    pub fn score(&self) -> Option<f32> {
        let score = stored_score(self.reward, self.score)?;
        Some(if self.ended?.is_scored() { score } else { 0.0 })
    }

    /// Of each step.
    pub fn actions(&self) -> impl Iterator<Item = &Action> {
        self.steps.iter().map(|step| &step.action)
    }
}
