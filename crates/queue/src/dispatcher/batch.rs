//! The jobs that have no result yet. This list is the truth, and the server's streams are made to agree with it.

use std::collections::{BTreeMap, HashSet};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use redis::streams::{StreamId, StreamRangeReply, StreamReadOptions, StreamReadReply};
use redis::{Commands, Connection, Pipeline, RedisResult};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tapwright_agent::no_effect::excerpt;

use super::heartbeat::RunState;
use super::job::{Job, JobResult};
use crate::connection::ManagedConnection;
use crate::error::Error;
use crate::files;
use crate::records::{HEARTBEAT_INTERVAL, RunStats};
use crate::sync::lock;
use crate::wire::{self, AttemptId, GROUP, JOBS, JobHeader, Outcome, RESULTS, ResultHeader, printable};

/// A job is given up after this many failures.
const MAX_FAILURES: u32 = 3;
/// How many episodes are enqueued beyond two for each phone, so that a worker which joins finds some.
const PREFETCH_EPISODES: usize = 256;
const RESULTS_PER_READ: usize = 16;
/// How long a read blocks, and so how soon a request to stop is seen.
const BLOCK_MS: usize = 200;

/// What lasts from one batch to the next.
pub struct Producer {
    pub connection: ManagedConnection,
    pub state: Arc<Mutex<RunState>>,
    pub run_id: String,
    pub max_staleness: u64,
    /// The checksums of the current files, by their names.
    pub checksums: BTreeMap<String, String>,
    /// The version of those files.
    pub version: u64,
    pub next_number: u64,
}

pub struct Batch<'a> {
    producer: &'a mut Producer,
    /// By their checksums.
    files: BTreeMap<String, Arc<[u8]>>,
    first_number: u64,
    pending: BTreeMap<u64, PendingJob>,
    episodes: usize,
    /// When the server was last seen to have everything. `None` asks for a look now.
    reconciled: Option<Instant>,
}

struct PendingJob {
    header: JobHeader,
    body: Vec<u8>,
    /// Its id in the stream; `None` until it is there.
    entry: Option<String>,
    failures: u32,
}

impl<'a> Batch<'a> {
    pub fn new(producer: &'a mut Producer, files: BTreeMap<String, Arc<[u8]>>) -> Self {
        let first_number = producer.next_number;
        Self { producer, files, first_number, pending: BTreeMap::new(), episodes: 0, reconciled: None }
    }

    pub fn is_empty(&self) -> bool {
        self.pending.is_empty()
    }

    pub fn has_room(&self, phones: usize) -> bool {
        self.episodes < 2 * phones + PREFETCH_EPISODES
    }

    pub fn add(&mut self, job: &Job<impl Serialize>) -> Result<(), Error> {
        let Producer { run_id, max_staleness, checksums, version, next_number, .. } = &mut *self.producer;
        let header = JobHeader {
            id: AttemptId { run: run_id.clone(), number: *next_number, attempt: 1 },
            episodes: job.episodes.max(1),
            weights: *version,
            oldest_weights: version.saturating_sub(if job.allows_stale { *max_staleness } else { 0 }),
            files: checksums.clone(),
        };
        let body = wire::pack(&job.body).map_err(|why| Error(format!("a job cannot be sent: {why}")))?;
        self.episodes += header.episodes;
        self.pending.insert(*next_number, PendingJob { header, body, entry: None, failures: 0 });
        *next_number += 1;
        Ok(())
    }

    /// Sends what the server lacks, or has lost.
    pub fn enqueue(&mut self) -> Result<(), Error> {
        if self.reconciled.is_none_or(|reconciled| reconciled.elapsed() > 2 * HEARTBEAT_INTERVAL)
            && !self.reconcile()?
        {
            return Ok(());
        }
        let mut unsent: Vec<&mut PendingJob> = self.pending.values_mut().filter(|job| job.entry.is_none()).collect();
        if unsent.is_empty() {
            return Ok(());
        }
        let mut commands = redis::pipe();
        for PendingJob { header, body, .. } in &unsent {
            commands.xadd(JOBS, "*", &[("head", wire::to_json(header).as_bytes()), ("body", body)]);
        }
        match self.producer.connection.try_call(|server| commands.atomic().query::<Vec<String>>(server))? {
            Some(entries) => unsent.iter_mut().zip(entries).for_each(|(job, entry)| job.entry = Some(entry)),
            None => self.reconciled = None,
        }
        Ok(())
    }

    /// Restores what the server has lost. False if it cannot be reached.
    fn reconcile(&mut self) -> Result<bool, Error> {
        let sent = self.pending.values().filter(|job| job.entry.is_some()).count();
        let look = |server: &mut Connection| {
            files::store(server, &self.files)?;
            make_group(server)?;
            redis::cmd("EXPIRE").arg((JOBS, wire::TTL_SECONDS)).exec(server)?;
            entries_if_any_is_lost(server, sent)
        };
        let Some(entries) = self.producer.connection.try_call(look)? else { return Ok(false) };
        self.reconciled = Some(Instant::now());
        let Some(entries) = entries else { return Ok(true) };
        let lost = self.pending.values_mut().filter_map(|job| job.entry.take_if(|it| !entries.contains(it))).count();
        if lost > 0 {
            self.count(|stats| stats.reissued += lost as u64);
            self.log(format_args!("the server has lost {lost} job(s), which are handed out again"));
        }
        Ok(true)
    }

    /// Waits a moment for results. The dispatcher is their only reader, so it deletes one to acknowledge it.
    pub fn collect<T: DeserializeOwned>(
        &mut self,
        on_result: &mut impl FnMut(usize, Result<JobResult<T>, String>),
    ) -> Result<(), Error> {
        let options = StreamReadOptions::default().count(RESULTS_PER_READ).block(BLOCK_MS);
        let read = |server: &mut Connection| server.xread_options(&[RESULTS], &["0"], &options);
        let Some(reply): Option<Option<StreamReadReply>> = self.producer.connection.try_call(read)? else {
            self.reconciled = None;
            return Ok(());
        };
        let mut commands = redis::pipe();
        for message in reply.into_iter().flat_map(|reply| reply.keys).flat_map(|stream| stream.ids) {
            if let Some((number, result)) = self.read(&message, &mut commands) {
                let job = self.pending.remove(&number).expect("only an open job has a result");
                // The result may be for an earlier copy of it.
                job.entry.inspect(|entry| _ = commands.xack(JOBS, GROUP, &[entry]).xdel(JOBS, &[entry]));
                self.episodes -= job.header.episodes;
                on_result((number - self.first_number) as usize, result);
            }
            commands.xdel(RESULTS, &[&message.id]);
        }
        // If this fails, the results are read again, and then count as duplicates.
        if !commands.is_empty() {
            self.producer.connection.try_call(|server| commands.exec(server))?;
        }
        Ok(())
    }

    /// The number of the job that `message` settles, if any, and how.
    fn read<T: DeserializeOwned>(
        &mut self,
        message: &StreamId,
        commands: &mut Pipeline,
    ) -> Option<(u64, Result<JobResult<T>, String>)> {
        let ResultHeader { id, worker, outcome, faults } =
            wire::header(message).inspect_err(|why| self.dead_letter(message, why, commands)).ok()?;
        let (version, worker) = (self.producer.version, excerpt(&worker));
        let job = self.pending.get(&id.number).filter(|_| id.run == self.producer.run_id);
        let oldest = job.map_or(version.saturating_sub(self.producer.max_staleness), |it| it.header.oldest_weights);
        let failure = match outcome {
            Outcome::Completed(weights) if id.run != self.producer.run_id || !(oldest..=version).contains(&weights) => {
                self.count(|stats| stats.stale += 1);
                None
            }
            Outcome::Completed(_) if job.is_none() => {
                self.count(|stats| stats.doubled += 1);
                None
            }
            Outcome::Completed(weights) => match wire::unpack(wire::field(message, "body")) {
                Ok(body) => {
                    let bytes = wire::field(message, "body").len() as u64;
                    self.count(|stats| (stats.accepted, stats.bytes) = (stats.accepted + 1, stats.bytes + bytes));
                    return Some((id.number, Ok(JobResult { body, staleness: version - weights })));
                }
                Err(why) => {
                    self.dead_letter(message, &why, commands);
                    Some(format!("its answer is malformed: {why}"))
                }
            },
            Outcome::Failed(why) => {
                // A result that is read twice finds its job requeued.
                if let Some(faults) = faults.filter(|_| job.is_some_and(|job| job.header.id == id)) {
                    self.count(|stats| stats.faults = stats.faults.saturating_add(faults.get() as u64));
                }
                Some(printable(&why))
            }
            Outcome::Released => None,
        };
        self.retry(&id, failure.map(|why| format!("the worker {worker} failed at a job: {why}")))
    }

    /// Requeues the job, unless a later attempt than `id` is under way, or it has failed too often.
    fn retry<T>(&mut self, id: &AttemptId, failure: Option<String>) -> Option<(u64, Result<T, String>)> {
        let job = self.pending.get_mut(&id.number).filter(|job| job.header.id == *id)?;
        (job.entry, job.header.id.attempt) = (None, id.attempt + 1);
        job.failures += u32::from(failure.is_some());
        let is_given_up = job.failures >= MAX_FAILURES;
        // The files may be what was missing.
        self.reconciled = None;
        self.count(|stats| *(if is_given_up { &mut stats.given_up } else { &mut stats.reissued }) += 1);
        let why = failure?;
        self.log(format_args!("warning: {why}; it is {}", if is_given_up { "given up" } else { "handed out again" }));
        is_given_up.then_some((id.number, Err(why)))
    }

    /// Cancels the pending jobs. A result that comes all the same is dropped by the next batch.
    pub fn close(self) -> Result<(), Error> {
        let mut commands = redis::pipe();
        for entry in self.pending.values().filter_map(|job| job.entry.as_ref()) {
            commands.xack(JOBS, GROUP, &[entry]);
        }
        commands.cmd("XTRIM").arg((JOBS, "MAXLEN", 0));
        self.producer.connection.try_call(|server| commands.exec(server)).map(drop)
    }

    fn dead_letter(&self, message: &StreamId, why: &str, commands: &mut Pipeline) {
        wire::dead_letter(commands, RESULTS, message, why);
        self.count(|stats| stats.malformed += 1);
        self.log(format_args!("warning: a result becomes a dead letter: {why}"));
    }

    fn count(&self, change: impl FnOnce(&mut RunStats)) {
        change(&mut lock(&self.producer.state).run.stats);
    }

    fn log(&self, line: std::fmt::Arguments) {
        self.producer.connection.queue.log(line);
    }
}

fn make_group(server: &mut Connection) -> RedisResult<()> {
    match server.xgroup_create_mkstream(JOBS, GROUP, "0") {
        Err(error) if error.code() == Some("BUSYGROUP") => Ok(()),
        result => result,
    }
}

/// A worker swaps a job for its result in one transaction. So where no result waits, every job that was sent
/// must still be there, and a count shows whether to look at them all.
fn entries_if_any_is_lost(server: &mut Connection, sent: usize) -> RedisResult<Option<HashSet<String>>> {
    let (jobs, results): (usize, usize) = redis::pipe().atomic().xlen(JOBS).xlen(RESULTS).query(server)?;
    if jobs + results >= sent {
        return Ok(None);
    }
    let (jobs, results): (StreamRangeReply, usize) =
        redis::pipe().atomic().xrange_all(JOBS).xlen(RESULTS).query(server)?;
    Ok((results == 0).then(|| jobs.ids.into_iter().map(|header| header.id).collect()))
}
