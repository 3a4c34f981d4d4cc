//! What an evaluation notes in an episode's file, and reads back without unpacking a screen.

use std::io::{BufReader, Read, Seek};

use serde::Deserialize;
use serde_json::{Map, Value};
use tapwright_agent::{Action, Ending, Episode, Screenshot, Task};

use super::read::Archive;
use super::{EpisodeError, Notes, write};

/// All that decides an evaluation's results, by name.
pub type Job = Map<String, Value>;

/// An episode's index, as far as an evaluation counts it.
#[derive(Deserialize)]
pub struct Summary {
    /// What was set up.
    pub task: Option<Task>,
    /// 1 or 0, as it is stored.
    pub reward: Option<u8>,
    /// The first release did not store this.
    pub ended: Option<Ending>,
    /// Of a failure.
    pub cause: Option<String>,
    /// `None` unless an evaluation after the first release saved it.
    pub job: Option<Job>,
    steps: Vec<Deed>,
}

#[derive(Deserialize)]
struct Deed {
    action: Action,
}

/// The file of an episode that `job` played, with the `cause` of its failure.
pub fn write_evaluated(episode: &Episode, job: &Job, cause: Option<&str>) -> Vec<u8> {
    write::write_with(episode, &[], Notes { cause: cause.map(str::to_owned), job: Some(job.clone()) })
}

impl Summary {
    /// Of an episode's file.
    pub fn read(file: impl Read + Seek) -> Result<Self, EpisodeError> {
        Archive::open(BufReader::new(file), Screenshot::decode)?.index()
    }

    /// Of each step.
    pub fn actions(&self) -> impl Iterator<Item = &Action> {
        self.steps.iter().map(|step| &step.action)
    }
}
