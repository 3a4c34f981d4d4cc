//! A worker: it takes orders while it has free phones, and plays each on a thread of its own.

mod job;
mod ledger;

use std::hash::{BuildHasher, RandomState};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::thread::{self, Scope};
use std::time::{Duration, Instant};

use job::Delivery;
use ledger::Ledger;
use redis::streams::{StreamClaimReply, StreamId, StreamPendingCountReply, StreamReadOptions, StreamReadReply};
use redis::{Commands, Connection, RedisResult};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::kits::Kits;
use super::link::Link;
use super::records::{self, BEAT, Board, Presence, Run};
use super::seats::Seats;
use super::wire::{self, GROUP, ORDERS, Order, Unreadable, VERSION, WORKERS};
use super::{Files, Outfit, Queue, Shift, lock};
use crate::Error;
use crate::error::excerpt;

/// The longest that the worker's loop waits for anything, so that its beats are on time.
const MOMENT: Duration = Duration::from_millis(100);

/// What a worker does with its jobs.
pub trait Work: Sync {
    /// What it makes of a job's files: a model, mostly.
    type Kit: Send + Sync;
    /// The body of a job.
    type Job: DeserializeOwned;

    /// How many phones it can play on just now.
    fn phones(&self) -> usize;

    /// How many of them a job of so many episodes takes.
    fn seats(&self, episodes: usize) -> usize {
        episodes
    }

    /// `earlier` is the kit of the same run's last files. An error turns the worker away.
    fn equip(&self, files: &Files, earlier: Option<&Self::Kit>) -> Result<Self::Kit, String>;

    /// Called from many threads at once. After an error the job is handed out again, up to a limit.
    fn play(&self, kit: &Self::Kit, job: Self::Job, shift: &Shift) -> Result<Played, String>;
}

/// A job's answer, with its figures for `status`.
#[non_exhaustive]
pub struct Played {
    body: Vec<u8>,
    /// That came to an end.
    pub episodes: usize,
    /// Of those episodes.
    pub steps: usize,
    /// Attempts that were cut short.
    pub faults: usize,
}

impl Played {
    /// With all figures 0. It is an error if `answer` is too large for a message.
    pub fn new(answer: &impl Serialize) -> Result<Self, String> {
        Ok(Self { body: wire::pack(answer)?, episodes: 0, steps: 0, faults: 0 })
    }

    /// The size of its message's body.
    pub fn bytes(&self) -> usize {
        self.body.len()
    }
}

/// What the worker's loop and its jobs share.
struct Worker<'a, W: Work> {
    name: String,
    queue: &'a Queue,
    work: &'a W,
    stop: &'a AtomicBool,
    kits: Kits<W::Kit>,
    seats: Arc<Seats>,
    ledger: Mutex<Ledger>,
    /// For answers.
    link: Mutex<Link>,
    refusal: OnceLock<String>,
}

/// The loop's own.
struct Intake {
    link: Link,
    outfit: Outfit,
    /// The run that it serves.
    run: Option<Run>,
    next_beat: Instant,
    /// Whether other workers' orders may have lain for too long.
    should_claim: bool,
    said: String,
}

/// Serves one run after another, until `stop` is set and its jobs are done. It is an error if a run turns it away.
pub fn serve(queue: &Queue, outfit: Outfit, work: &impl Work, stop: &AtomicBool) -> Result<(), Error> {
    let host = gethostname::gethostname();
    let worker = Worker {
        name: format!("{}-{:06x}", host.to_string_lossy(), RandomState::new().hash_one(0) >> 40),
        queue,
        work,
        stop,
        kits: Kits::new(Link::new(queue)),
        seats: Arc::default(),
        ledger: Mutex::default(),
        link: Mutex::new(Link::new(queue)),
        refusal: OnceLock::new(),
    };
    let (link, next_beat) = (Link::new(queue), Instant::now());
    let mut intake = Intake { link, outfit, run: None, next_beat, should_claim: false, said: String::new() };
    thread::scope(|scope| worker.run(scope, &mut intake))?;
    drop(worker.beat(&mut intake));
    if let Some(why) = worker.refusal.get() {
        // The record stays, with the reason.
        return Err(Error::Queue(format!("turned away: {why}")));
    }
    // A server that is gone forgets the worker by itself.
    drop(intake.link.now(|server| redis::pipe().hdel(WORKERS, &worker.name).exec(server)));
    Ok(())
}

impl<W: Work> Worker<'_, W> {
    fn run<'scope>(&'scope self, scope: &'scope Scope<'scope, '_>, intake: &mut Intake) -> Result<(), Error> {
        while !(self.is_leaving() && lock(&self.ledger).held.is_empty()) {
            if Instant::now() >= intake.next_beat {
                self.beat(intake)?;
            }
            if self.is_leaving() || intake.run.is_none() || lock(&self.ledger).is_resting() {
                thread::sleep(MOMENT);
            } else if self.seats.wait_for_room(self.work.phones(), MOMENT)
                && let Some((message, deliveries)) = self.take(intake)?
            {
                // Before any beat, which would take it for a missed order and release it.
                lock(&self.ledger).held.push(message.id.clone());
                let order = wire::head::<Order>(&message);
                let is_served = |intake: &Intake| {
                    order.iter().all(|order| intake.run.as_ref().is_some_and(|run| run.id == order.ticket.run))
                };
                // A new run may have begun since the last beat, and may not want this worker.
                if !is_served(intake) {
                    self.beat(intake)?;
                }
                let delivery = Delivery { count: deliveries, is_served: is_served(intake) };
                let shift = self.seats.reserve(self.work.seats(order.as_ref().map_or(0, |order| order.episodes)));
                scope.spawn(move || self.answer(&message, order, delivery, &shift));
            }
        }
        Ok(())
    }

    fn is_leaving(&self) -> bool {
        self.stop.load(Ordering::Relaxed) || self.refusal.get().is_some()
    }

    /// Reads the run's record, writes its own, and shows that it is still at its jobs.
    fn beat(&self, intake: &mut Intake) -> Result<(), Error> {
        let Some(Board { now_ms, run, is_live }) = intake.link.attempt(records::read_board)? else { return Ok(()) };
        intake.run = run.filter(|_| is_live).and_then(|run| self.admission(run, &intake.outfit));
        let claim_after = intake.run.as_ref().map_or(Duration::MAX, |run| Duration::from_millis(run.claim_after_ms));
        (intake.next_beat, intake.should_claim) = (Instant::now() + BEAT.min(claim_after / 4), true);
        let news = match &intake.run {
            Some(run) => format!("{} works for: {}", self.name, excerpt(&run.title)),
            None => format!("{} waits for a run on {}", self.name, self.queue),
        };
        if !self.is_leaving() && std::mem::replace(&mut intake.said, news.clone()) != news {
            self.queue.say(news);
        }

        let (mut ledger, phones) = (lock(&self.ledger), self.work.phones());
        let presence = Presence {
            seen_ms: now_ms,
            refusal: self.refusal.get().cloned(),
            serves: intake.run.as_ref().map(|run| run.id.clone()),
            phones,
            busy: self.seats.taken().min(phones),
            tally: ledger.tally(),
            outfit: Some(intake.outfit.clone()),
        };
        let mut commands = redis::pipe();
        commands.hset(WORKERS, &self.name, wire::to_json(&presence));
        if !ledger.held.is_empty() {
            // Claiming an order resets its idle time. With JUSTID that does not count as a delivery.
            commands.cmd("XCLAIM").arg((ORDERS, GROUP, &self.name, 0)).arg(&ledger.held).arg("JUSTID");
        }
        let held = ledger.held.clone();
        drop(ledger);
        intake
            .link
            .attempt(|server| commands.exec(server).and_then(|()| release_missed(server, &self.name, &held)))
            .map(drop)
    }

    /// The run, if this worker may serve it.
    fn admission(&self, run: Result<Run, Unreadable>, outfit: &Outfit) -> Option<Run> {
        let refusal = match &run {
            Ok(run) => outfit.unfit_for(run),
            Err(Unreadable::Version(version)) => Some(format!(
                "the run has message version {version}, and this worker {VERSION}; install the same release on both"
            )),
            // The dispatcher writes it again at its next beat.
            Err(Unreadable::Malformed(_)) => None,
        };
        refusal.map(|why| self.refusal.set(why));
        run.ok().filter(|run| run.outfit.is_some() && self.refusal.get().is_none())
    }

    /// An order, and how often it has been delivered with this time.
    fn take(&self, intake: &mut Intake) -> Result<Option<(StreamId, usize)>, Error> {
        if let Some(run) = intake.run.as_ref().filter(|_| intake.should_claim) {
            let claimed = intake.link.attempt(|server| claim(server, &self.name, run.claim_after_ms))?.flatten();
            intake.should_claim = claimed.is_some();
            let mut ledger = lock(&self.ledger);
            // Its own look idle too, if it has just woken up.
            if let Some(claimed) = claimed.filter(|(order, _)| !ledger.held.contains(&order.id)) {
                ledger.took_over();
                return Ok(Some(claimed));
            }
        }
        let options = StreamReadOptions::default().group(GROUP, &self.name).count(1).block(MOMENT.as_millis() as usize);
        let reply: Option<Option<StreamReadReply>> =
            intake.link.attempt(|server| server.xread_options(&[ORDERS], &[">"], &options))?;
        let order = reply.flatten().into_iter().flat_map(|reply| reply.keys).flat_map(|stream| stream.ids).next();
        Ok(order.map(|order| (order, 1)))
    }
}

/// An order whose delivery a broken connection or a signal cut short is this worker's, and it does not know. Any
/// worker may claim that at once.
fn release_missed(server: &mut Connection, name: &str, held: &[String]) -> RedisResult<()> {
    const LONG_AGO_MS: u64 = 1 << 32;
    let own: StreamPendingCountReply =
        server.xpending_consumer_count(ORDERS, GROUP, "-", "+", held.len() + 16, name)?;
    for missed in own.ids.iter().filter(|order| !held.contains(&order.id)) {
        redis::cmd("XCLAIM").arg((ORDERS, GROUP, name, 0, &missed.id, "IDLE", LONG_AGO_MS, "JUSTID")).exec(server)?;
    }
    Ok(())
}

/// The oldest order whose worker has been silent for `idle_ms`.
fn claim(server: &mut Connection, name: &str, idle_ms: u64) -> RedisResult<Option<(StreamId, usize)>> {
    let idle: StreamPendingCountReply =
        redis::cmd("XPENDING").arg((ORDERS, GROUP, "IDLE", idle_ms, "-", "+", 1)).query(server)?;
    let Some(idle) = idle.ids.first() else { return Ok(None) };
    let claimed: StreamClaimReply = server.xclaim(ORDERS, GROUP, name, idle_ms, &[&idle.id])?;
    Ok(claimed.ids.into_iter().next().map(|order| (order, idle.times_delivered + 1)))
}
