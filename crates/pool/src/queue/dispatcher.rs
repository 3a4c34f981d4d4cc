//! The trainer's side: it hands out jobs, and takes exactly one answer for each.

mod batch;

use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use batch::Batch;
use redis::{Connection, RedisResult};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::keeper::{Keeper, Shared};
use super::link::Link;
use super::records::{BEAT, Run, SILENCE};
use super::wire::{self, ANSWERS, ASIDE, ORDERS, OWNER, RUN};
use super::{Counts, Files, Outfit, Queue, checksum, files, lock};
use crate::Error;

const BETWEEN_REMINDERS: Duration = Duration::from_secs(60);

/// How a run treats its workers.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Terms {
    /// What `status` calls the run.
    pub title: String,
    /// The kind of its tasks, which must be among a worker's [`Outfit::plays`].
    pub tasks: String,
    /// Other workers claim the jobs of one that has been silent for so long. The default of 30 s outlasts a hiccup
    /// of the network.
    pub claim_after: Duration,
    /// By how many versions the files that a [`Job::may_lag`] was played with may be behind. By default none.
    pub max_staleness: u64,
}

impl Terms {
    /// With the defaults.
    pub fn new(title: impl Into<String>, tasks: impl Into<String>) -> Self {
        Self { title: title.into(), tasks: tasks.into(), claim_after: Duration::from_secs(30), max_staleness: 0 }
    }
}

/// Something for one worker to play.
#[non_exhaustive]
pub struct Job<T> {
    /// What [`Work::play`](super::Work::play) gets.
    pub body: T,
    /// How many phones it can keep busy.
    pub episodes: usize,
    /// Whether a worker may start it with the files that it has, while it loads newer ones.
    pub may_lag: bool,
}

impl<T> Job<T> {
    /// One that needs the very files that it goes out with.
    pub fn new(body: T, episodes: usize) -> Self {
        Self { body, episodes, may_lag: false }
    }
}

/// A job's answer.
#[non_exhaustive]
pub struct Done<T> {
    /// What the worker gave.
    pub body: T,
    /// By how many versions its files were behind.
    pub lag: u64,
}

/// The one run that a queue has at a time. Dropping it clears the server of all but a few records.
pub struct Dispatcher {
    link: Link,
    terms: Terms,
    id: String,
    shared: Arc<Mutex<Shared>>,
    /// Its thread ends when the sender is dropped.
    keeper: Option<(Sender<()>, JoinHandle<()>)>,
    /// Of the files that are out, by their names.
    checksums: BTreeMap<String, String>,
    /// Of those files.
    version: u64,
    jobs_so_far: u64,
    next_reminder: Instant,
}

impl Dispatcher {
    /// Takes the queue, and clears what an earlier run has left. After one that was killed, that takes a few seconds.
    pub fn open(queue: &Queue, terms: Terms) -> Result<Self, Error> {
        let (id, mut keeper) = (format!("{:016x}", RandomState::new().hash_one(0)), Keeper::new(Link::new(queue)));
        while !keeper.hold(&id)? {
            thread::sleep(BEAT);
        }
        let mut link = Link::new(queue);
        link.now(|server| redis::cmd("DEL").arg(&[RUN, ORDERS, ANSWERS, ASIDE]).exec(server))?;
        let run = Run {
            id: id.clone(),
            title: terms.title.clone(),
            tasks: terms.tasks.clone(),
            claim_after_ms: terms.claim_after.as_millis() as u64,
            outfit: None,
            weights: 0,
            counts: Counts::default(),
        };
        let shared = Arc::new(Mutex::new(Shared { run, phones: 0, failure: None }));
        keeper.beat(&shared)?;
        let (kept, (alive, closed)) = (shared.clone(), mpsc::channel());
        let thread = thread::spawn(move || {
            while closed.recv_timeout(BEAT) == Err(RecvTimeoutError::Timeout) {
                if let Err(error) = keeper.beat(&kept) {
                    return lock(&kept).failure = Some(error);
                }
            }
        });
        Ok(Self {
            link,
            terms,
            id,
            shared,
            keeper: Some((alive, thread)),
            checksums: BTreeMap::new(),
            version: 0,
            jobs_so_far: 0,
            next_reminder: Instant::now() + 4 * BEAT,
        })
    }

    /// What the run's workers have. It waits for the first.
    pub fn outfit(&mut self) -> Result<Outfit, Error> {
        loop {
            if let Some(outfit) = &lock(&self.shared).run.outfit {
                return Ok(outfit.clone());
            }
            self.phones()?;
            thread::sleep(BEAT);
        }
    }

    /// Has every job played with `files`, and gives `on_done` its index and its answer, or why workers kept failing at
    /// it. That happens once for each job, whatever becomes of workers and of the server meanwhile.
    ///
    /// It waits for workers as long as there are none. It ends early once `should_stop`, which is told how many phones
    /// are at work, says so.
    pub fn play<Body: Serialize, Answer: DeserializeOwned>(
        &mut self,
        files: &Files,
        jobs: impl IntoIterator<Item = Job<Body>>,
        should_stop: impl Fn(usize) -> bool,
        mut on_done: impl FnMut(usize, Result<Done<Answer>, String>),
    ) -> Result<(), Error> {
        let checksums: BTreeMap<_, _> = files.iter().map(|(name, bytes)| (name.clone(), checksum(bytes))).collect();
        let contents = checksums.values().cloned().zip(files.values().cloned()).collect();
        if checksums != self.checksums {
            (self.checksums, self.version) = (checksums, self.version + 1);
            lock(&self.shared).run.weights = self.version;
        }
        let (mut jobs, mut batch) = (jobs.into_iter().peekable(), Batch::new(self, contents));
        loop {
            let phones = batch.dispatcher.phones()?;
            while let Some(job) = jobs.next_if(|_| batch.has_room(phones)) {
                batch.add(&job)?;
            }
            if batch.is_empty() || should_stop(phones) {
                return batch.close();
            }
            batch.hand_out()?;
            batch.collect(&mut on_done)?;
        }
    }

    /// So far.
    pub fn counts(&self) -> Counts {
        lock(&self.shared).run.counts
    }

    /// How many are at work. Now and then it says if there are none.
    fn phones(&mut self) -> Result<usize, Error> {
        let (shared, queue) = (lock(&self.shared), &self.link.queue);
        if shared.phones > 0 || lock(&queue.last_failure).is_some() {
            self.next_reminder = Instant::now() + SILENCE;
        } else if Instant::now() > self.next_reminder {
            self.next_reminder = Instant::now() + BETWEEN_REMINDERS;
            queue.say(format_args!("waiting for a worker; start one with: tapwright worker --queue {queue}"));
        }
        shared.failure.clone().map_or(Ok(shared.phones), Err)
    }

    fn leave(server: &mut Connection, run: &Run) -> RedisResult<()> {
        let owner: Option<Vec<u8>> = redis::cmd("GET").arg(OWNER).query(server)?;
        if owner.is_some_and(|owner| owner != run.id.as_bytes()) {
            return Ok(());
        }
        files::store(server, &BTreeMap::new())?;
        redis::pipe().atomic().set(RUN, wire::run_to_json(run)).del(&[OWNER, ORDERS, ANSWERS]).exec(server)
    }
}

impl Drop for Dispatcher {
    fn drop(&mut self) {
        if let Some((alive, thread)) = self.keeper.take() {
            drop(alive);
            drop(thread.join());
        }
        // If this fails, the next run clears up.
        drop(self.link.now(|server| Self::leave(server, &lock(&self.shared).run)));
    }
}
