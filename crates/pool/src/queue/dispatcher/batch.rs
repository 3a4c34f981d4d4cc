//! The jobs that have no answer yet. This list is the truth, and the server's streams are made to agree with it.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;
use std::time::Instant;

use redis::streams::{StreamId, StreamRangeReply, StreamReadOptions, StreamReadReply};
use redis::{Commands, Connection, Pipeline, RedisResult};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Dispatcher, Done, Job};
use crate::Error;
use crate::error::excerpt;
use crate::queue::keeper::printable;
use crate::queue::records::BEAT;
use crate::queue::wire::{self, ANSWERS, Answer, GROUP, ORDERS, Order, Outcome, Ticket};
use crate::queue::{Counts, files, lock};

/// At one job, before it is given up.
const MOST_FAILURES: u32 = 3;
/// Episodes that are out beyond two for each phone, so that a worker which joins finds some.
const SPARE_EPISODES: usize = 256;
const ANSWERS_AT_ONCE: usize = 16;
/// How soon a wish to stop is seen.
const WAIT_MS: usize = 200;

pub struct Batch<'a> {
    pub dispatcher: &'a mut Dispatcher,
    /// By their checksums.
    files: BTreeMap<String, Arc<[u8]>>,
    first_number: u64,
    open: BTreeMap<u64, Open>,
    episodes: usize,
    /// When the server was last seen to have everything. `None` asks for a look now.
    checked: Option<Instant>,
}

struct Open {
    order: Order,
    body: Vec<u8>,
    /// Its id in the stream; `None` until it is there.
    entry: Option<String>,
    failures: u32,
}

impl<'a> Batch<'a> {
    pub fn new(dispatcher: &'a mut Dispatcher, files: BTreeMap<String, Arc<[u8]>>) -> Self {
        let first_number = dispatcher.jobs_so_far;
        Self { dispatcher, files, first_number, open: BTreeMap::new(), episodes: 0, checked: None }
    }

    pub fn is_empty(&self) -> bool {
        self.open.is_empty()
    }

    pub fn has_room(&self, phones: usize) -> bool {
        self.episodes < 2 * phones + SPARE_EPISODES
    }

    pub fn add(&mut self, job: &Job<impl Serialize>) -> Result<(), Error> {
        let Dispatcher { id, terms, checksums, version, jobs_so_far, .. } = &mut *self.dispatcher;
        let order = Order {
            ticket: Ticket { run: id.clone(), number: *jobs_so_far, attempt: 1 },
            episodes: job.episodes.max(1),
            weights: *version,
            oldest_weights: version.saturating_sub(if job.may_lag { terms.max_staleness } else { 0 }),
            files: checksums.clone(),
        };
        let body = wire::pack(&job.body).map_err(|why| Error::Queue(format!("a job cannot be sent: {why}")))?;
        self.episodes += order.episodes;
        self.open.insert(*jobs_so_far, Open { order, body, entry: None, failures: 0 });
        *jobs_so_far += 1;
        Ok(())
    }

    /// Sends what the server lacks, or has lost.
    pub fn hand_out(&mut self) -> Result<(), Error> {
        if self.checked.is_none_or(|checked| checked.elapsed() > 2 * BEAT) && !self.check()? {
            return Ok(());
        }
        let mut unsent: Vec<&mut Open> = self.open.values_mut().filter(|job| job.entry.is_none()).collect();
        if unsent.is_empty() {
            return Ok(());
        }
        let mut commands = redis::pipe();
        for Open { order, body, .. } in &unsent {
            commands.xadd(ORDERS, "*", &[("head", wire::to_json(order).as_bytes()), ("body", body)]);
        }
        match self.dispatcher.link.attempt(|server| commands.atomic().query::<Vec<String>>(server))? {
            Some(entries) => unsent.iter_mut().zip(entries).for_each(|(job, entry)| job.entry = Some(entry)),
            None => self.checked = None,
        }
        Ok(())
    }

    /// Whether the server could be seen to.
    fn check(&mut self) -> Result<bool, Error> {
        let sent = self.open.values().filter(|job| job.entry.is_some()).count();
        let look = |server: &mut Connection| {
            files::store(server, &self.files)?;
            make_group(server)?;
            redis::cmd("EXPIRE").arg((ORDERS, wire::LIFE_SECONDS)).exec(server)?;
            entries_if_any_is_lost(server, sent)
        };
        let Some(entries) = self.dispatcher.link.attempt(look)? else { return Ok(false) };
        self.checked = Some(Instant::now());
        let Some(entries) = entries else { return Ok(true) };
        let lost = self.open.values_mut().filter_map(|job| job.entry.take_if(|it| !entries.contains(it))).count();
        if lost > 0 {
            self.count(|counts| counts.reissued += lost as u64);
            self.say(format_args!("the server has lost {lost} group(s), which are handed out again"));
        }
        Ok(true)
    }

    /// Waits a moment for answers. The dispatcher is their only reader, so it deletes one to acknowledge it.
    pub fn collect<T: DeserializeOwned>(
        &mut self,
        on_done: &mut impl FnMut(usize, Result<Done<T>, String>),
    ) -> Result<(), Error> {
        let options = StreamReadOptions::default().count(ANSWERS_AT_ONCE).block(WAIT_MS);
        let read = |server: &mut Connection| server.xread_options(&[ANSWERS], &["0"], &options);
        let Some(reply): Option<Option<StreamReadReply>> = self.dispatcher.link.attempt(read)? else {
            self.checked = None;
            return Ok(());
        };
        let mut commands = redis::pipe();
        for message in reply.into_iter().flat_map(|reply| reply.keys).flat_map(|stream| stream.ids) {
            if let Some((number, result)) = self.read(&message, &mut commands) {
                let job = self.open.remove(&number).expect("only an open job has a result");
                // The answer may be to an earlier copy of it.
                job.entry.inspect(|entry| _ = commands.xack(ORDERS, GROUP, &[entry]).xdel(ORDERS, &[entry]));
                self.episodes -= job.order.episodes;
                on_done((number - self.first_number) as usize, result);
            }
            commands.xdel(ANSWERS, &[&message.id]);
        }
        // If this fails, the answers are read again, and then count as doubled.
        if !commands.is_empty() {
            self.dispatcher.link.attempt(|server| commands.exec(server))?;
        }
        Ok(())
    }

    /// The number of the job that `message` settles, if any, and how.
    fn read<T: DeserializeOwned>(
        &mut self,
        message: &StreamId,
        commands: &mut Pipeline,
    ) -> Option<(u64, Result<Done<T>, String>)> {
        let Answer { ticket, worker, outcome, faults } =
            wire::head(message).inspect_err(|why| self.set_aside(message, why, commands)).ok()?;
        let (version, worker) = (self.dispatcher.version, excerpt(&worker));
        let job = self.open.get(&ticket.number).filter(|_| ticket.run == self.dispatcher.id);
        let oldest =
            job.map_or(version.saturating_sub(self.dispatcher.terms.max_staleness), |it| it.order.oldest_weights);
        let failure = match outcome {
            Outcome::Played(weights) if ticket.run != self.dispatcher.id || !(oldest..=version).contains(&weights) => {
                self.count(|counts| counts.stale += 1);
                None
            }
            Outcome::Played(_) if job.is_none() => {
                self.count(|counts| counts.doubled += 1);
                None
            }
            Outcome::Played(weights) => match wire::unpack(wire::field(message, "body")) {
                Ok(body) => {
                    let bytes = wire::field(message, "body").len() as u64;
                    self.count(|counts| (counts.accepted, counts.bytes) = (counts.accepted + 1, counts.bytes + bytes));
                    return Some((ticket.number, Ok(Done { body, lag: version - weights })));
                }
                Err(why) => {
                    self.set_aside(message, &why, commands);
                    Some(format!("its answer is malformed: {why}"))
                }
            },
            Outcome::Failed(why) => {
                // An answer that is read twice finds its job handed out again.
                if let Some(faults) = faults.filter(|_| job.is_some_and(|job| job.order.ticket == ticket)) {
                    self.count(|counts| counts.faults = counts.faults.saturating_add(faults.get() as u64));
                }
                Some(printable(&why))
            }
            Outcome::Returned => None,
        };
        self.try_again(&ticket, failure.map(|why| format!("the worker {worker} failed at a group: {why}")))
    }

    /// Has the job handed out again, unless it has been since `ticket`, or this failure is one too many.
    fn try_again<T>(&mut self, ticket: &Ticket, failure: Option<String>) -> Option<(u64, Result<T, String>)> {
        let job = self.open.get_mut(&ticket.number).filter(|job| job.order.ticket == *ticket)?;
        (job.entry, job.order.ticket.attempt) = (None, ticket.attempt + 1);
        job.failures += u32::from(failure.is_some());
        let is_given_up = job.failures >= MOST_FAILURES;
        // The files may be what was missing.
        self.checked = None;
        self.count(|counts| *(if is_given_up { &mut counts.given_up } else { &mut counts.reissued }) += 1);
        let why = failure?;
        self.say(format_args!("warning: {why}; it is {}", if is_given_up { "given up" } else { "handed out again" }));
        is_given_up.then_some((ticket.number, Err(why)))
    }

    /// Takes back what is still out. An answer that comes all the same is dropped by the next batch.
    pub fn close(self) -> Result<(), Error> {
        let mut commands = redis::pipe();
        for entry in self.open.values().filter_map(|job| job.entry.as_ref()) {
            commands.xack(ORDERS, GROUP, &[entry]);
        }
        commands.cmd("XTRIM").arg((ORDERS, "MAXLEN", 0));
        self.dispatcher.link.attempt(|server| commands.exec(server)).map(drop)
    }

    fn set_aside(&self, message: &StreamId, why: &str, commands: &mut Pipeline) {
        wire::set_aside(commands, ANSWERS, message, why);
        self.count(|counts| counts.malformed += 1);
        self.say(format_args!("warning: an answer is set aside: {why}"));
    }

    fn count(&self, change: impl FnOnce(&mut Counts)) {
        change(&mut lock(&self.dispatcher.shared).run.counts);
    }

    fn say(&self, line: std::fmt::Arguments) {
        self.dispatcher.link.queue.say(line);
    }
}

fn make_group(server: &mut Connection) -> RedisResult<()> {
    match server.xgroup_create_mkstream(ORDERS, GROUP, "0") {
        Err(error) if error.code() == Some("BUSYGROUP") => Ok(()),
        result => result,
    }
}

/// A worker swaps an order for its answer in one transaction. So where no answer waits, every order that was sent
/// must still be there, and a count shows whether to look at them all.
fn entries_if_any_is_lost(server: &mut Connection, sent: usize) -> RedisResult<Option<HashSet<String>>> {
    let (orders, answers): (usize, usize) = redis::pipe().atomic().xlen(ORDERS).xlen(ANSWERS).query(server)?;
    if orders + answers >= sent {
        return Ok(None);
    }
    let (orders, answers): (StreamRangeReply, usize) =
        redis::pipe().atomic().xrange_all(ORDERS).xlen(ANSWERS).query(server)?;
    Ok((answers == 0).then(|| orders.ids.into_iter().map(|order| order.id).collect()))
}
