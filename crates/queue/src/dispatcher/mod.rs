//! The trainer's side: it enqueues jobs, and accepts exactly one result for each.

mod batch;
mod heartbeat;
mod job;

use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use batch::{Batch, Producer};
use heartbeat::{Heartbeat, RunState};
pub use job::{DispatchConfig, Job, JobResult};
use redis::{Connection, RedisResult};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::connection::{ManagedConnection, Queue};
use crate::error::Error;
use crate::files::{self, Files, checksum};
use crate::records::{Capabilities, HEARTBEAT_INTERVAL, HEARTBEAT_TIMEOUT, RunRecord, RunStats};
use crate::sync::lock;
use crate::wire::{self, DEAD_LETTERS, JOBS, OWNER, RESULTS, RUN};

const REMINDER_INTERVAL: Duration = Duration::from_secs(60);

/// The one run that a queue has at a time. Dropping it clears the server of all but a few records.
pub struct Dispatcher {
    producer: Producer,
    watch: WorkerWatch,
    /// Its thread ends when the sender is dropped.
    heartbeat: Option<(Sender<()>, JoinHandle<()>)>,
}

impl Dispatcher {
    /// Takes the queue, and clears what an earlier run has left. After one that was killed, that takes a few seconds.
    pub fn open(queue: &Queue, config: DispatchConfig) -> Result<Self, Error> {
        let (id, mut heartbeat) =
            (format!("{:016x}", RandomState::new().hash_one(0)), Heartbeat::new(ManagedConnection::new(queue)));
        while !heartbeat.hold_lock(&id)? {
            thread::sleep(HEARTBEAT_INTERVAL);
        }
        let mut connection = ManagedConnection::new(queue);
        connection.call(|server| redis::cmd("DEL").arg(&[RUN, JOBS, RESULTS, DEAD_LETTERS]).exec(server))?;
        let run = RunRecord {
            id: id.clone(),
            title: config.title.clone(),
            task_kind: config.task_kind.clone(),
            claim_after_ms: config.claim_after.as_millis() as u64,
            capabilities: None,
            weights: 0,
            stats: RunStats::default(),
        };
        let state = Arc::new(Mutex::new(RunState { run, phones: 0, failure: None }));
        heartbeat.beat(&state)?;
        let (kept, (alive, closed)) = (state.clone(), mpsc::channel());
        let thread = thread::spawn(move || {
            while closed.recv_timeout(HEARTBEAT_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                if let Err(error) = heartbeat.beat(&kept) {
                    return lock(&kept).failure = Some(error);
                }
            }
        });
        let next_reminder = Instant::now() + 4 * HEARTBEAT_INTERVAL;
        let watch = WorkerWatch { queue: queue.clone(), state: state.clone(), next_reminder };
        let producer = Producer {
            connection,
            state,
            run_id: id,
            max_staleness: config.max_staleness,
            checksums: BTreeMap::new(),
            version: 0,
            next_number: 0,
        };
        Ok(Self { producer, watch, heartbeat: Some((alive, thread)) })
    }

    /// What the run's workers have. It waits for the first.
    pub fn capabilities(&mut self) -> Result<Capabilities, Error> {
        loop {
            if let Some(capabilities) = &lock(&self.watch.state).run.capabilities {
                return Ok(capabilities.clone());
            }
            self.watch.phones()?;
            thread::sleep(HEARTBEAT_INTERVAL);
        }
    }

    /// Runs every job with `files`, and gives `on_result` its index and its result, or why workers kept failing at
    /// it. That happens once for each job, whatever becomes of workers and of the server meanwhile.
    ///
    /// It waits for workers as long as there are none. It ends early once `should_stop`, which is told how many phones
    /// are at work, says so.
    pub fn dispatch<Body: Serialize, Output: DeserializeOwned>(
        &mut self,
        files: &Files,
        jobs: impl IntoIterator<Item = Job<Body>>,
        should_stop: impl Fn(usize) -> bool,
        mut on_result: impl FnMut(usize, Result<JobResult<Output>, String>),
    ) -> Result<(), Error> {
        let checksums: BTreeMap<_, _> = files.iter().map(|(name, bytes)| (name.clone(), checksum(bytes))).collect();
        let contents = checksums.values().cloned().zip(files.values().cloned()).collect();
        let producer = &mut self.producer;
        if checksums != producer.checksums {
            (producer.checksums, producer.version) = (checksums, producer.version + 1);
            lock(&producer.state).run.weights = producer.version;
        }
        let (mut jobs, mut batch) = (jobs.into_iter().peekable(), Batch::new(producer, contents));
        loop {
            let phones = self.watch.phones()?;
            while let Some(job) = jobs.next_if(|_| batch.has_room(phones)) {
                batch.add(&job)?;
            }
            if batch.is_empty() || should_stop(phones) {
                return batch.close();
            }
            batch.enqueue()?;
            batch.collect(&mut on_result)?;
        }
    }

    /// What has become of the results so far.
    pub fn stats(&self) -> RunStats {
        lock(&self.watch.state).run.stats
    }

    fn leave(server: &mut Connection, run: &RunRecord) -> RedisResult<()> {
        let owner: Option<Vec<u8>> = redis::cmd("GET").arg(OWNER).query(server)?;
        if owner.is_some_and(|owner| owner != run.id.as_bytes()) {
            return Ok(());
        }
        files::store(server, &BTreeMap::new())?;
        redis::pipe().atomic().set(RUN, wire::run_to_json(run)).del(&[OWNER, JOBS, RESULTS]).exec(server)
    }
}

/// Reminds the user when a run has no workers.
struct WorkerWatch {
    queue: Queue,
    state: Arc<Mutex<RunState>>,
    next_reminder: Instant,
}

impl WorkerWatch {
    /// How many phones serve the run. It is an error if the heartbeat has failed.
    fn phones(&mut self) -> Result<usize, Error> {
        let (state, queue) = (lock(&self.state), &self.queue);
        if state.phones > 0 || queue.is_down() {
            self.next_reminder = Instant::now() + HEARTBEAT_TIMEOUT;
        } else if Instant::now() > self.next_reminder {
            self.next_reminder = Instant::now() + REMINDER_INTERVAL;
            queue.log(format_args!("waiting for a worker; start one with: tapwright worker --queue {queue}"));
        }
        state.failure.clone().map_or(Ok(state.phones), Err)
    }
}

impl Drop for Dispatcher {
    fn drop(&mut self) {
        if let Some((alive, thread)) = self.heartbeat.take() {
            drop(alive);
            drop(thread.join());
        }
        // If this fails, the next run clears up.
        drop(self.producer.connection.call(|server| Self::leave(server, &lock(&self.watch.state).run)));
    }
}
