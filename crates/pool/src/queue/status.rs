//! A look at a queue from outside. It changes nothing.

use redis::streams::{StreamId, StreamPendingReply, StreamRangeReply};
use redis::{Commands, Connection, RedisResult};
use serde::Serialize;

use super::keeper::printable;
use super::link::Link;
use super::records::{self, Presence, SILENCE};
use super::wire::{self, ASIDE, GROUP, ORDERS};
use super::{Counts, Queue, Tally};
use crate::Error;

/// As JSON, this is the output of `tapwright status --json`.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Status {
    /// The one under way, or else the last.
    pub run: Option<RunStatus>,
    /// Those that were heard of lately, and have not said goodbye.
    pub workers: Vec<WorkerStatus>,
    /// Groups that no worker has taken yet.
    pub waiting: usize,
    /// Groups that workers have.
    pub playing: usize,
    /// The last messages of the run that nobody could use, oldest first.
    pub set_aside: Vec<SetAside>,
}

/// A run, as its dispatcher last told of it.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct RunStatus {
    /// [`Terms::title`](super::Terms::title).
    pub title: String,
    /// False once it has ended, or was killed.
    pub is_live: bool,
    /// How many versions of its weights have gone out.
    pub weights: u64,
    /// What became of its answers.
    #[serde(flatten)]
    pub counts: Counts,
}

/// A worker, as it last told of itself.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct WorkerStatus {
    /// Its host's name, and a random part.
    pub name: String,
    /// `working`, `waiting` (for a run), `no phones`, `silent` or `turned away`.
    pub state: &'static str,
    /// Why it was turned away.
    pub reason: Option<String>,
    /// Since it was last heard of.
    pub silent_seconds: f64,
    /// That it can use.
    pub phones: usize,
    /// Of those.
    pub busy: usize,
    /// What it has done.
    #[serde(flatten)]
    pub tally: Tally,
}

/// A malformed message.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct SetAside {
    /// Its stream and its id.
    pub from: String,
    /// What is wrong with it.
    pub reason: String,
}

impl Queue {
    /// Its run, its workers and its faults.
    pub fn status(&self) -> Result<Status, Error> {
        let mut link = Link::new(self);
        let (board, workers) = (link.now(records::read_board)?, link.now(records::read_workers)?);
        let run = board.run.transpose().map_err(|why| Error::Queue(format!("cannot read the run's record: {why}")))?;
        let (orders, playing) = link.now(orders)?;
        let aside: StreamRangeReply = link.now(|server| server.xrange_all(ASIDE))?;
        let text = |message: &StreamId, name| printable(&String::from_utf8_lossy(wire::field(message, name)));
        let live = run.as_ref().filter(|_| board.is_live).map(|run| run.id.clone());
        Ok(Status {
            run: run.map(|it| RunStatus {
                title: printable(&it.title),
                is_live: board.is_live,
                weights: it.weights,
                counts: it.counts,
            }),
            workers: workers
                .iter()
                .map(|(name, presence)| worker(name, presence, live.as_ref(), board.now_ms))
                .collect(),
            waiting: orders.saturating_sub(playing),
            playing,
            set_aside: aside
                .ids
                .iter()
                .map(|it| SetAside { from: text(it, "from"), reason: text(it, "reason") })
                .collect(),
        })
    }
}

/// All, and those that are taken.
fn orders(server: &mut Connection) -> RedisResult<(usize, usize)> {
    let taken = match server.xpending::<_, _, StreamPendingReply>(ORDERS, GROUP) {
        Err(error) if error.code() == Some("NOGROUP") => 0,
        reply => reply?.count(),
    };
    Ok((server.xlen(ORDERS)?, taken))
}

/// `live` is the id of the run under way. A worker learns only at its next beat that one has ended.
fn worker(name: &str, presence: &Presence, live: Option<&String>, now_ms: u64) -> WorkerStatus {
    let (&Presence { phones, busy, tally, .. }, silence) = (presence, presence.silence(now_ms));
    WorkerStatus {
        name: printable(name),
        state: match (&presence.refusal, &presence.serves) {
            (Some(_), _) => "turned away",
            _ if silence >= SILENCE => "silent",
            _ if phones == 0 => "no phones",
            (_, Some(run)) if Some(run) == live => "working",
            _ => "waiting",
        },
        reason: presence.refusal.as_deref().map(printable),
        silent_seconds: silence.as_secs_f64(),
        phones,
        busy,
        tally,
    }
}
