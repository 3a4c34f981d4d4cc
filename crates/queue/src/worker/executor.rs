//! Runs one job, from its delivery to its result.

use std::hash::{BuildHasher, RandomState};
use std::num::NonZeroUsize;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use redis::Pipeline;
use redis::streams::StreamId;

use super::cache::{LoadError, PolicyCache};
use super::handler::JobHandler;
use super::slots::{Reservation, Slots};
use super::state::WorkerState;
use crate::connection::{ManagedConnection, Queue};
use crate::sync::lock;
use crate::wire::{self, GROUP, JOBS, JobHeader, Outcome, RESULTS, ResultHeader};

/// A job that this many workers took and never acknowledged may be what crashes them.
const MAX_DELIVERIES: usize = 5;

/// How a job came to this worker.
#[derive(Clone, Copy)]
pub struct Delivery {
    /// 1, unless it was claimed.
    pub count: usize,
    /// Whether its run has admitted the worker.
    pub is_served: bool,
}

/// What a worker's loop and its jobs' threads share.
pub struct Executor<'a, H: JobHandler> {
    pub name: String,
    pub queue: &'a Queue,
    pub handler: &'a H,
    pub slots: Arc<Slots>,
    pub state: Mutex<WorkerState>,
    /// Why the worker cannot go on.
    pub rejection: OnceLock<String>,
    stop: &'a AtomicBool,
    cache: PolicyCache<H::Policy>,
    /// For results.
    connection: Mutex<ManagedConnection>,
}

impl<'a, H: JobHandler> Executor<'a, H> {
    pub fn new(queue: &'a Queue, handler: &'a H, stop: &'a AtomicBool) -> Self {
        let host = gethostname::gethostname();
        Self {
            name: format!("{}-{:06x}", host.to_string_lossy(), RandomState::new().hash_one(0) >> 40),
            queue,
            handler,
            slots: Arc::default(),
            state: Mutex::default(),
            rejection: OnceLock::new(),
            stop,
            cache: PolicyCache::new(ManagedConnection::new(queue)),
            connection: Mutex::new(ManagedConnection::new(queue)),
        }
    }

    /// Whether it only finishes the jobs that it has.
    pub fn is_draining(&self) -> bool {
        self.stop.load(Ordering::Relaxed) || self.rejection.get().is_some()
    }

    /// Whatever comes of it, the job leaves the stream in the same transaction in which its result enters one.
    pub fn process(
        &self,
        message: &StreamId,
        header: Result<JobHeader, String>,
        delivery: Delivery,
        reservation: &Reservation,
    ) {
        let mut commands = redis::pipe();
        commands.atomic();
        match header {
            Ok(header) => {
                let run = || self.run(message, &header, delivery, reservation, &mut commands);
                let panicked = |_| (Outcome::Failed("it panicked; its log says where".to_owned()), Vec::new());
                let (outcome, body) = panic::catch_unwind(AssertUnwindSafe(run)).unwrap_or_else(panicked);
                if let Outcome::Failed(why) = &outcome {
                    lock(&self.state).record_failure();
                    self.queue.log(format_args!("warning: a job is given back: {why}"));
                }
                let faults = NonZeroUsize::new(reservation.faults.load(Ordering::Relaxed));
                let head = wire::to_json(&ResultHeader { id: header.id, worker: self.name.clone(), outcome, faults });
                commands.xadd(RESULTS, "*", &[("head", head.as_bytes()), ("body", &body)]);
                commands.expire(RESULTS, wire::TTL_SECONDS);
            }
            Err(why) => {
                wire::dead_letter(&mut commands, JOBS, message, &why);
                self.queue.log(format_args!("warning: a job becomes a dead letter: {why}"));
            }
        }
        commands.xack(JOBS, GROUP, &[&message.id]).xdel(JOBS, &[&message.id]);
        self.post(&commands);
        lock(&self.state).in_flight.retain(|id| *id != message.id);
    }

    fn run(
        &self,
        message: &StreamId,
        header: &JobHeader,
        delivery: Delivery,
        reservation: &Reservation,
        commands: &mut Pipeline,
    ) -> (Outcome, Vec<u8>) {
        if !delivery.is_served {
            return (Outcome::Released, Vec::new());
        }
        let job = match delivery.count {
            ..=MAX_DELIVERIES => wire::unpack(wire::field(message, "body")),
            _ => Err(format!("{MAX_DELIVERIES} workers took it, and fell silent")),
        };
        let job = match job {
            Ok(job) => job,
            Err(why) => {
                wire::dead_letter(commands, JOBS, message, &why);
                return (Outcome::Failed(format!("the order is set aside: {why}")), Vec::new());
            }
        };
        let (policy, version) = match self.cache.get(header, self.handler) {
            Ok(found) => found,
            Err(why) => {
                if let LoadError::Unusable(why) = why {
                    drop(self.rejection.set(why));
                }
                return (Outcome::Released, Vec::new());
            }
        };
        match self.handler.run(&policy, job, reservation) {
            Ok(output) => {
                lock(&self.state).record_success(&output);
                (Outcome::Completed(version), output.body)
            }
            Err(why) => (Outcome::Failed(why), Vec::new()),
        }
    }

    /// Outlasts an outage, unless the worker is asked to stop. Another worker then claims the job.
    fn post(&self, commands: &Pipeline) {
        let mut connection = lock(&self.connection);
        loop {
            match connection.try_call(|server| commands.exec(server)) {
                Ok(None) if !self.stop.load(Ordering::Relaxed) => {}
                Ok(_) => return,
                Err(error) => return drop(self.rejection.set(error.to_string())),
            }
        }
    }
}
