//! What the run and each worker say of themselves. Each writes its record again and again, so a server that has lost
//! them soon has them back.

use std::collections::BTreeMap;
use std::time::Duration;

use redis::{Connection, RedisResult};
use serde::{Deserialize, Serialize};

use super::wire::{self, OWNER, RUN, Unreadable, WORKERS};
use crate::Likeness;

/// The longest time between two writes of a record.
pub const BEAT: Duration = Duration::from_millis(500);
/// After so long without one, a run or a worker counts as gone.
pub const SILENCE: Duration = Duration::from_secs(5);

#[derive(Clone, Serialize, Deserialize)]
pub struct Run {
    pub id: String,
    pub title: String,
    /// One of [`Outfit::plays`].
    pub tasks: String,
    pub claim_after_ms: u64,
    /// What its workers must have. None takes a job before that is settled.
    pub outfit: Option<Outfit>,
    pub weights: u64,
    pub counts: Counts,
}

/// What became of a run's answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Counts {
    /// One for each job.
    pub accepted: u64,
    /// Dropped, since they were played with weights that are too old, or for an earlier run.
    pub stale: u64,
    /// Dropped, since their job had an answer already.
    pub doubled: u64,
    /// Jobs that were handed out again, after a worker's failure or because the server had lost them.
    pub reissued: u64,
    /// Jobs at which workers kept failing.
    pub given_up: u64,
    /// Attempts that were cut short in jobs that workers gave back. An accepted answer tells of its own.
    #[serde(default)]
    pub faults: u64,
    /// Answers that could not be read.
    pub malformed: u64,
    /// Of the accepted answers' bodies.
    pub bytes: u64,
}

/// What a worker can play, and on what.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Outfit {
    /// Kinds of tasks, in words that a message can use.
    pub plays: Vec<String>,
    /// Its phones' image.
    pub likeness: Likeness,
    /// The names of the tasks that come with its phones, if any do.
    pub tasks: Vec<String>,
}

impl Outfit {
    /// With no tasks of its own.
    pub fn new(plays: &[&str], likeness: Likeness) -> Self {
        Self { plays: plays.iter().map(|&kind| kind.to_owned()).collect(), likeness, tasks: Vec::new() }
    }

    /// Why a worker with this outfit cannot serve `run`.
    pub(super) fn unfit_for(&self, run: &Run) -> Option<String> {
        if !self.plays.contains(&run.tasks) {
            return Some(format!("the run plays {}, and these phones play {}", run.tasks, self.plays.join(" or ")));
        }
        let standard = run.outfit.as_ref()?;
        let difference = self.likeness.difference_from(&standard.likeness);
        let difference = difference.or((self.tasks != standard.tasks).then(|| "it has other tasks".to_owned()));
        difference.map(|how| format!("its phone image is not that of the run's other workers: {how}"))
    }
}

/// What a worker has done since it started.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Tally {
    /// Jobs that it has played.
    pub groups: u64,
    /// Of those groups.
    pub episodes: u64,
    /// Of those episodes.
    pub steps: u64,
    /// Attempts at an episode that were cut short, and jobs that it failed at.
    pub faults: u64,
    /// Jobs of silent workers that it has claimed.
    pub taken_over: u64,
    /// Of the groups that ended in the last minute.
    pub steps_per_second: f64,
}

/// Every message version has the first two fields, so that a worker which is turned away for its version can be shown.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Presence {
    /// By the server's clock, which is the only one that all share.
    pub seen_ms: u64,
    pub refusal: Option<String>,
    /// The id of the run that it takes jobs of.
    pub serves: Option<String>,
    pub phones: usize,
    pub busy: usize,
    pub tally: Tally,
    pub outfit: Option<Outfit>,
}

impl Presence {
    pub fn silence(&self, now_ms: u64) -> Duration {
        Duration::from_millis(now_ms.saturating_sub(self.seen_ms))
    }
}

/// The server's time, and the last run.
pub struct Board {
    pub now_ms: u64,
    pub run: Option<Result<Run, Unreadable>>,
    /// Whether that run's dispatcher is still there.
    pub is_live: bool,
}

pub fn read_board(server: &mut Connection) -> RedisResult<Board> {
    type Bytes = Option<Vec<u8>>;
    let ((seconds, micros), owner, run): ((u64, u64), Bytes, Bytes) =
        redis::pipe().cmd("TIME").get(OWNER).get(RUN).query(server)?;
    let run = run.map(|json| wire::from_json::<Run>(&json));
    let is_another = |owner: &Vec<u8>| matches!(&run, Some(Ok(run)) if run.id.as_bytes() != owner);
    Ok(Board { now_ms: seconds * 1000 + micros / 1000, is_live: owner.is_some_and(|it| !is_another(&it)), run })
}

/// By their names. A record that cannot be read counts as that of a worker long gone.
pub fn read_workers(server: &mut Connection) -> RedisResult<BTreeMap<String, Presence>> {
    #[derive(Default, Deserialize)]
    struct Foreign {
        seen_ms: u64,
        refusal: Option<String>,
    }
    let read = |json: &[u8]| {
        wire::from_json(json).unwrap_or_else(|_| {
            let Foreign { seen_ms, refusal } = serde_json::from_slice(json).unwrap_or_default();
            Presence { seen_ms, refusal, ..Presence::default() }
        })
    };
    let records: Vec<(Vec<u8>, Vec<u8>)> = redis::cmd("HGETALL").arg(WORKERS).query(server)?;
    Ok(records.iter().map(|(name, json)| (String::from_utf8_lossy(name).into_owned(), read(json))).collect())
}
