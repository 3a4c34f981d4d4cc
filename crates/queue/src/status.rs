//! A read-only view of a queue.

use redis::streams::{StreamId, StreamPendingReply, StreamRangeReply};
use redis::{Commands, Connection, RedisResult};
use serde::Serialize;

use crate::connection::{ManagedConnection, Queue};
use crate::error::Error;
use crate::records::{self, HEARTBEAT_TIMEOUT, RunStats, WorkerRecord, WorkerStats};
use crate::wire::{self, DEAD_LETTERS, GROUP, JOBS, printable};

/// As JSON, this is the output of `tapwright status --json`.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Status {
    /// The one under way, or else the last.
    pub run: Option<RunStatus>,
    /// Those that sent a heartbeat lately, and have not shut down.
    pub workers: Vec<WorkerStatus>,
    /// Jobs that no worker has taken yet.
    pub waiting: usize,
    /// Jobs that workers have.
    pub playing: usize,
    /// The last messages of the run that nobody could use, oldest first.
    #[serde(rename = "set_aside")]
    pub dead_letters: Vec<DeadLetter>,
}

/// A run, as of its last heartbeat.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct RunStatus {
    /// [`DispatchConfig::title`](crate::DispatchConfig::title).
    pub title: String,
    /// False once it has ended, or was killed.
    pub is_live: bool,
    /// How many versions of its weights have gone out.
    pub weights: u64,
    /// What became of its results.
    #[serde(flatten)]
    pub stats: RunStats,
}

/// A worker, as of its last heartbeat.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct WorkerStatus {
    /// Its host's name, and a random part.
    pub name: String,
    /// `working`, `waiting` (for a run), `no phones`, `silent` or `rejected`.
    pub state: &'static str,
    /// Why it was rejected.
    pub reason: Option<String>,
    /// The time since its last heartbeat.
    pub silent_seconds: f64,
    /// How many phones it can use.
    pub phones: usize,
    /// How many of them are playing.
    pub busy: usize,
    /// What it has done.
    #[serde(flatten)]
    pub stats: WorkerStats,
}

/// A malformed message.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct DeadLetter {
    /// Its stream and its id.
    pub from: String,
    /// What is wrong with it.
    pub reason: String,
}

impl Queue {
    /// Its run, its workers and its faults.
    pub fn status(&self) -> Result<Status, Error> {
        let mut connection = ManagedConnection::new(self);
        let (current, workers) = (connection.call(records::read_run)?, connection.call(records::read_workers)?);
        let run = current.run.transpose().map_err(|why| Error(format!("cannot read the run's record: {why}")))?;
        let (jobs, playing) = connection.call(jobs)?;
        let dead_letters: StreamRangeReply = connection.call(|server| server.xrange_all(DEAD_LETTERS))?;
        let text = |message: &StreamId, name| printable(&String::from_utf8_lossy(wire::field(message, name)));
        let live = run.as_ref().filter(|_| current.is_live).map(|run| run.id.clone());
        Ok(Status {
            run: run.map(|it| RunStatus {
                title: printable(&it.title),
                is_live: current.is_live,
                weights: it.weights,
                stats: it.stats,
            }),
            workers: workers.iter().map(|(name, record)| worker(name, record, live.as_ref(), current.now_ms)).collect(),
            waiting: jobs.saturating_sub(playing),
            playing,
            dead_letters: dead_letters
                .ids
                .iter()
                .map(|it| DeadLetter { from: text(it, "from"), reason: text(it, "reason") })
                .collect(),
        })
    }
}

/// How many jobs there are, and how many of them workers have taken.
fn jobs(server: &mut Connection) -> RedisResult<(usize, usize)> {
    let taken = match server.xpending::<_, _, StreamPendingReply>(JOBS, GROUP) {
        Err(error) if error.code() == Some("NOGROUP") => 0,
        reply => reply?.count(),
    };
    Ok((server.xlen(JOBS)?, taken))
}

/// `live` is the id of the run under way. A worker learns only at its next heartbeat that one has ended.
fn worker(name: &str, record: &WorkerRecord, live: Option<&String>, now_ms: u64) -> WorkerStatus {
    let (&WorkerRecord { phones, busy, stats, .. }, age) = (record, record.age(now_ms));
    WorkerStatus {
        name: printable(name),
        state: match (&record.rejection, &record.serves) {
            (Some(_), _) => "turned away",
            _ if age >= HEARTBEAT_TIMEOUT => "silent",
            _ if phones == 0 => "no phones",
            (_, Some(run)) if Some(run) == live => "working",
            _ => "waiting",
        },
        reason: record.rejection.as_deref().map(printable),
        silent_seconds: age.as_secs_f64(),
        phones,
        busy,
        stats,
    }
}
