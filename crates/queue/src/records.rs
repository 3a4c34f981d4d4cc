//! The records that the run and each worker write with every heartbeat. A server that has lost them soon has them back.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use redis::{Connection, RedisResult};
use serde::{Deserialize, Serialize};
use tapwright_pool::DeviceFingerprint;

use crate::wire::{self, DecodeError, OWNER, RUN, WORKERS};

/// The longest time between two writes of a record.
pub const HEARTBEAT_INTERVAL: Duration = Duration::from_millis(500);
/// After so long without one, a run or a worker counts as gone.
pub const HEARTBEAT_TIMEOUT: Duration = Duration::from_secs(5);

#[derive(Clone, Serialize, Deserialize)]
pub struct RunRecord {
    pub id: String,
    pub title: String,
    /// One of [`Capabilities::task_kinds`].
    #[serde(rename = "tasks")]
    pub task_kind: String,
    pub claim_after_ms: u64,
    /// What its workers must have. No worker takes a job before that is settled.
    #[serde(rename = "outfit")]
    pub capabilities: Option<Capabilities>,
    pub weights: u64,
    #[serde(rename = "counts")]
    pub stats: RunStats,
}

/// What became of a run's results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RunStats {
    /// Results that were accepted: one for each job.
    pub accepted: u64,
    /// Dropped, since they were played with weights that are too old, or for an earlier run.
    pub stale: u64,
    /// Dropped, since their job had a result already.
    pub doubled: u64,
    /// Jobs that were requeued, after a worker's failure or because the server had lost them.
    pub reissued: u64,
    /// Jobs at which workers kept failing.
    pub given_up: u64,
    /// Attempts that were cut short in jobs that workers gave back. An accepted result reports its own.
    #[serde(default)]
    pub faults: u64,
    /// Results that could not be read.
    pub malformed: u64,
    /// The total size of the accepted results' bodies.
    pub bytes: u64,
}

impl fmt::Display for RunStats {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { accepted, stale, doubled, reissued, given_up, malformed, .. } = self;
        write!(
            f,
            "{accepted} jobs accepted; dropped {stale} stale, {doubled} duplicate and {malformed} malformed; \
             {reissued} handed out again, {given_up} given up"
        )
    }
}

/// What a worker can play, and on what.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Capabilities {
    /// Kinds of tasks, in words that a message can use.
    #[serde(rename = "plays")]
    pub task_kinds: Vec<String>,
    /// What its phones have in common.
    #[serde(rename = "likeness")]
    pub fingerprint: DeviceFingerprint,
    /// The names of the tasks that come with its phones, if any do.
    #[serde(rename = "tasks")]
    pub task_names: Vec<String>,
}

impl Capabilities {
    /// With no tasks of its own.
    pub fn new(task_kinds: &[&str], fingerprint: DeviceFingerprint) -> Self {
        Self {
            task_kinds: task_kinds.iter().map(|&kind| kind.to_owned()).collect(),
            fingerprint,
            task_names: Vec::new(),
        }
    }

    /// Why a worker with these capabilities cannot serve `run`.
    pub(crate) fn rejection_for(&self, run: &RunRecord) -> Option<String> {
        if !self.task_kinds.contains(&run.task_kind) {
            return Some(format!(
                "the run plays {}, and these phones play {}",
                run.task_kind,
                self.task_kinds.join(" or ")
            ));
        }
        let required = run.capabilities.as_ref()?;
        let difference = self.fingerprint.difference_from(&required.fingerprint);
        let difference =
            difference.or((self.task_names != required.task_names).then(|| "it has other tasks".to_owned()));
        difference.map(|how| format!("its phone image is not that of the run's other workers: {how}"))
    }
}

/// What a worker has done since it started.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct WorkerStats {
    /// Jobs that it has played.
    pub groups: u64,
    /// The episodes of those groups.
    pub episodes: u64,
    /// The steps of those episodes.
    pub steps: u64,
    /// Attempts at an episode that were cut short, and jobs that it failed at.
    pub faults: u64,
    /// Jobs of silent workers that it has claimed.
    pub taken_over: u64,
    /// The rate over the jobs that ended in the last minute.
    pub steps_per_second: f64,
}

/// Every message version has the first two fields, so that a worker which is rejected for its version can be shown.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct WorkerRecord {
    /// By the server's clock, which is the only one that all share.
    pub seen_ms: u64,
    #[serde(rename = "refusal")]
    pub rejection: Option<String>,
    /// The id of the run that it takes jobs of.
    pub serves: Option<String>,
    pub phones: usize,
    pub busy: usize,
    #[serde(rename = "tally")]
    pub stats: WorkerStats,
    #[serde(rename = "outfit")]
    pub capabilities: Option<Capabilities>,
}

impl WorkerRecord {
    pub fn age(&self, now_ms: u64) -> Duration {
        Duration::from_millis(now_ms.saturating_sub(self.seen_ms))
    }
}

/// The server's time, and the last run.
pub struct CurrentRun {
    pub now_ms: u64,
    pub run: Option<Result<RunRecord, DecodeError>>,
    /// Whether that run's dispatcher is still there.
    pub is_live: bool,
}

pub fn read_run(server: &mut Connection) -> RedisResult<CurrentRun> {
    type Bytes = Option<Vec<u8>>;
    let ((seconds, micros), owner, run): ((u64, u64), Bytes, Bytes) =
        redis::pipe().cmd("TIME").get(OWNER).get(RUN).query(server)?;
    let run = run.map(|json| wire::from_json::<RunRecord>(&json));
    let is_another = |owner: &Vec<u8>| matches!(&run, Some(Ok(run)) if run.id.as_bytes() != owner);
    Ok(CurrentRun { now_ms: seconds * 1000 + micros / 1000, is_live: owner.is_some_and(|it| !is_another(&it)), run })
}

/// By their names. A record that cannot be read counts as that of a worker long gone.
pub fn read_workers(server: &mut Connection) -> RedisResult<BTreeMap<String, WorkerRecord>> {
    #[derive(Default, Deserialize)]
    struct Foreign {
        seen_ms: u64,
        #[serde(rename = "refusal")]
        rejection: Option<String>,
    }
    let read = |json: &[u8]| {
        wire::from_json(json).unwrap_or_else(|_| {
            let Foreign { seen_ms, rejection } = serde_json::from_slice(json).unwrap_or_default();
            WorkerRecord { seen_ms, rejection, ..WorkerRecord::default() }
        })
    };
    let records: Vec<(Vec<u8>, Vec<u8>)> = redis::cmd("HGETALL").arg(WORKERS).query(server)?;
    Ok(records.iter().map(|(name, json)| (String::from_utf8_lossy(name).into_owned(), read(json))).collect())
}
