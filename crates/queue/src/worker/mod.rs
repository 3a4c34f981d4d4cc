//! A worker: it takes jobs while it has free phones, and plays each on a thread of its own.

mod cache;
mod executor;
mod handler;
mod slots;
mod state;

use std::sync::atomic::AtomicBool;
use std::thread::{self, Scope};
use std::time::{Duration, Instant};

use executor::{Delivery, Executor};
pub use handler::{JobHandler, JobOutput};
use redis::streams::{StreamClaimReply, StreamId, StreamPendingCountReply, StreamReadOptions, StreamReadReply};
use redis::{Commands, Connection, RedisResult};
pub use slots::{Reservation, SlotGuard};
use tapwright_agent::no_effect::excerpt;

use crate::connection::{ManagedConnection, Queue};
use crate::error::Error;
use crate::records::{self, Capabilities, CurrentRun, HEARTBEAT_INTERVAL, RunRecord, WorkerRecord};
use crate::sync::lock;
use crate::wire::{self, DecodeError, GROUP, JOBS, JobHeader, VERSION, WORKERS};

/// The longest that the worker's loop waits for anything, so that its heartbeats are on time.
const POLL_INTERVAL: Duration = Duration::from_millis(100);

/// The loop that sends heartbeats and takes jobs.
struct Worker<'a, H: JobHandler> {
    executor: &'a Executor<'a, H>,
    connection: ManagedConnection,
    capabilities: Capabilities,
    /// The run that it serves.
    run: Option<RunRecord>,
    next_beat: Instant,
    /// Whether other workers' jobs may have been idle for too long.
    should_claim: bool,
    last_logged: String,
}

/// Serves one run after another, until `stop` is set and its jobs are done. It is an error if a run rejects it.
pub fn run_worker(
    queue: &Queue,
    capabilities: Capabilities,
    handler: &impl JobHandler,
    stop: &AtomicBool,
) -> Result<(), Error> {
    let executor = Executor::new(queue, handler, stop);
    let mut worker = Worker {
        executor: &executor,
        connection: ManagedConnection::new(queue),
        capabilities,
        run: None,
        next_beat: Instant::now(),
        should_claim: false,
        last_logged: String::new(),
    };
    thread::scope(|scope| worker.poll(scope))?;
    drop(worker.beat());
    if let Some(why) = executor.rejection.get() {
        // The record stays, with the reason.
        return Err(Error(format!("turned away: {why}")));
    }
    // A server that is gone forgets the worker by itself.
    drop(worker.connection.call(|server| redis::pipe().hdel(WORKERS, &executor.name).exec(server)));
    Ok(())
}

impl<'a, H: JobHandler> Worker<'a, H> {
    fn poll<'scope>(&mut self, scope: &'scope Scope<'scope, 'a>) -> Result<(), Error> {
        let executor = self.executor;
        while !(executor.is_draining() && lock(&executor.state).in_flight.is_empty()) {
            if Instant::now() >= self.next_beat {
                self.beat()?;
            }
            if executor.is_draining() || self.run.is_none() || lock(&executor.state).is_backing_off() {
                thread::sleep(POLL_INTERVAL);
            } else if executor.slots.wait_for_room(executor.handler.phones(), POLL_INTERVAL)
                && let Some((message, deliveries)) = self.take()?
            {
                // Before any heartbeat, which would take it for a missed job and release it.
                lock(&executor.state).in_flight.push(message.id.clone());
                let header = wire::header::<JobHeader>(&message);
                let is_served = |worker: &Self| {
                    header.iter().all(|header| worker.run.as_ref().is_some_and(|run| run.id == header.id.run))
                };
                // A new run may have begun since the last heartbeat, and may not want this worker.
                if !is_served(self) {
                    self.beat()?;
                }
                let delivery = Delivery { count: deliveries, is_served: is_served(self) };
                let episodes = header.as_ref().map_or(0, |header| header.episodes);
                let reservation = executor.slots.reserve(executor.handler.slots(episodes));
                scope.spawn(move || executor.process(&message, header, delivery, &reservation));
            }
        }
        Ok(())
    }

    /// Reads the run's record, writes its own, and renews its claim on the jobs in flight.
    fn beat(&mut self) -> Result<(), Error> {
        let executor = self.executor;
        let Some(CurrentRun { now_ms, run, is_live }) = self.connection.try_call(records::read_run)? else {
            return Ok(());
        };
        self.run = run.filter(|_| is_live).and_then(|run| self.admit(run));
        let claim_after = self.run.as_ref().map_or(Duration::MAX, |run| Duration::from_millis(run.claim_after_ms));
        (self.next_beat, self.should_claim) = (Instant::now() + HEARTBEAT_INTERVAL.min(claim_after / 4), true);
        let line = match &self.run {
            Some(run) => format!("{} works for: {}", executor.name, excerpt(&run.title)),
            None => format!("{} waits for a run on {}", executor.name, executor.queue),
        };
        if !executor.is_draining() && std::mem::replace(&mut self.last_logged, line.clone()) != line {
            executor.queue.log(line);
        }

        let (mut state, phones) = (lock(&executor.state), executor.handler.phones());
        let record = WorkerRecord {
            seen_ms: now_ms,
            rejection: executor.rejection.get().cloned(),
            serves: self.run.as_ref().map(|run| run.id.clone()),
            phones,
            busy: executor.slots.taken().min(phones),
            stats: state.stats(),
            capabilities: Some(self.capabilities.clone()),
        };
        let mut commands = redis::pipe();
        commands.hset(WORKERS, &executor.name, wire::to_json(&record));
        if !state.in_flight.is_empty() {
            // Claiming a job resets its idle time. With JUSTID that does not count as a delivery.
            commands.cmd("XCLAIM").arg((JOBS, GROUP, &executor.name, 0)).arg(&state.in_flight).arg("JUSTID");
        }
        let in_flight = state.in_flight.clone();
        drop(state);
        self.connection
            .try_call(|server| commands.exec(server).and_then(|()| release_missed(server, &executor.name, &in_flight)))
            .map(drop)
    }

    /// The run, if this worker may serve it.
    fn admit(&self, run: Result<RunRecord, DecodeError>) -> Option<RunRecord> {
        let executor = self.executor;
        let rejection = match &run {
            Ok(run) => self.capabilities.rejection_for(run),
            Err(DecodeError::Version(version)) => Some(format!(
                "the run has message version {version}, and this worker {VERSION}; install the same release on both"
            )),
            // The dispatcher writes it again at its next heartbeat.
            Err(DecodeError::Malformed(_)) => None,
        };
        rejection.map(|why| executor.rejection.set(why));
        run.ok().filter(|run| run.capabilities.is_some() && executor.rejection.get().is_none())
    }

    /// The next job, and its delivery count.
    fn take(&mut self) -> Result<Option<(StreamId, usize)>, Error> {
        let executor = self.executor;
        if let Some(run) = self.run.as_ref().filter(|_| self.should_claim) {
            let claimed =
                self.connection.try_call(|server| claim(server, &executor.name, run.claim_after_ms))?.flatten();
            self.should_claim = claimed.is_some();
            let mut state = lock(&executor.state);
            // Its own jobs look idle too, if it has just woken up.
            if let Some(claimed) = claimed.filter(|(job, _)| !state.in_flight.contains(&job.id)) {
                state.record_claim();
                return Ok(Some(claimed));
            }
        }
        let options = StreamReadOptions::default()
            .group(GROUP, &executor.name)
            .count(1)
            .block(POLL_INTERVAL.as_millis() as usize);
        let reply: Option<Option<StreamReadReply>> =
            self.connection.try_call(|server| server.xread_options(&[JOBS], &[">"], &options))?;
        let job = reply.flatten().into_iter().flat_map(|reply| reply.keys).flat_map(|stream| stream.ids).next();
        Ok(job.map(|job| (job, 1)))
    }
}

/// A broken connection or a signal can cut a delivery short, which leaves this worker with a job that it never saw.
/// This lets any worker claim such a job at once.
fn release_missed(server: &mut Connection, name: &str, in_flight: &[String]) -> RedisResult<()> {
    const LONG_AGO_MS: u64 = 1 << 32;
    let own: StreamPendingCountReply =
        server.xpending_consumer_count(JOBS, GROUP, "-", "+", in_flight.len() + 16, name)?;
    for missed in own.ids.iter().filter(|job| !in_flight.contains(&job.id)) {
        redis::cmd("XCLAIM").arg((JOBS, GROUP, name, 0, &missed.id, "IDLE", LONG_AGO_MS, "JUSTID")).exec(server)?;
    }
    Ok(())
}

/// The oldest job whose worker has been silent for `idle_ms`.
fn claim(server: &mut Connection, name: &str, idle_ms: u64) -> RedisResult<Option<(StreamId, usize)>> {
    let idle: StreamPendingCountReply =
        redis::cmd("XPENDING").arg((JOBS, GROUP, "IDLE", idle_ms, "-", "+", 1)).query(server)?;
    let Some(idle) = idle.ids.first() else { return Ok(None) };
    let claimed: StreamClaimReply = server.xclaim(JOBS, GROUP, name, idle_ms, &[&idle.id])?;
    Ok(claimed.ids.into_iter().next().map(|job| (job, idle.times_delivered + 1)))
}
