//! What the user of a worker implements.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::slots::Reservation;
use crate::files::Files;
use crate::wire;

/// What a worker does with its jobs.
pub trait JobHandler: Sync {
    /// What it loads from a run's files, once for each version of them.
    type Policy: Send + Sync;
    /// The body of a job.
    type Job: DeserializeOwned;

    /// How many phones it can play on just now.
    fn phones(&self) -> usize;

    /// How many of them a job of so many episodes takes.
    fn slots(&self, episodes: usize) -> usize {
        episodes
    }

    /// `previous` is the policy of the same run's last files. An error ends the worker.
    fn load(&self, files: &Files, previous: Option<&Self::Policy>) -> Result<Self::Policy, String>;

    /// Called from many threads at once. After an error the job is requeued, up to a limit.
    fn run(&self, policy: &Self::Policy, job: Self::Job, reservation: &Reservation) -> Result<JobOutput, String>;
}

/// A job's result, with its figures for `status`.
#[non_exhaustive]
pub struct JobOutput {
    pub(super) body: Vec<u8>,
    /// How many episodes came to an end.
    pub episodes: usize,
    /// The steps of those episodes.
    pub steps: usize,
    /// Attempts that were cut short.
    pub faults: usize,
}

impl JobOutput {
    /// With all figures 0. It is an error if `result` is too large for a message.
    pub fn new(result: &impl Serialize) -> Result<Self, String> {
        Ok(Self { body: wire::pack(result)?, episodes: 0, steps: 0, faults: 0 })
    }

    /// The size of its message's body.
    pub fn bytes(&self) -> usize {
        self.body.len()
    }
}
