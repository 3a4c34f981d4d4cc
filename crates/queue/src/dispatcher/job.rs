//! What a dispatcher is given, and what it gives back.

use std::time::Duration;

/// How a run treats its workers.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DispatchConfig {
    /// What `status` calls the run.
    pub title: String,
    /// The kind of its tasks, which must be among a worker's
    /// [`Capabilities::task_kinds`](crate::Capabilities::task_kinds).
    pub task_kind: String,
    /// Other workers claim the jobs of one that has been silent for so long. The default of 30 s outlasts a hiccup
    /// of the network.
    pub claim_after: Duration,
    /// How many versions behind the files may be for a job with [`Job::allows_stale`]. 0 by default.
    pub max_staleness: u64,
}

impl DispatchConfig {
    /// With the defaults.
    pub fn new(title: impl Into<String>, task_kind: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            task_kind: task_kind.into(),
            claim_after: Duration::from_secs(30),
            max_staleness: 0,
        }
    }
}

/// Something for one worker to play.
#[non_exhaustive]
pub struct Job<T> {
    /// What [`JobHandler::run`](crate::JobHandler::run) gets.
    pub body: T,
    /// How many phones it can keep busy.
    pub episodes: usize,
    /// Whether a worker may start it with the files that it has, while it loads newer ones.
    pub allows_stale: bool,
}

impl<T> Job<T> {
    /// A job that must run with the files that it is dispatched with.
    pub fn new(body: T, episodes: usize) -> Self {
        Self { body, episodes, allows_stale: false }
    }
}

/// A job's result.
#[non_exhaustive]
pub struct JobResult<T> {
    /// What the worker returned.
    pub body: T,
    /// By how many versions its files were behind.
    pub staleness: u64,
}
