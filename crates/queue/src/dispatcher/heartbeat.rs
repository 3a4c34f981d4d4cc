//! The dispatcher's heartbeat. It renews the run's lock and watches the workers, also while the trainer is busy.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use redis::{Connection, RedisResult};
use tapwright_agent::no_effect::excerpt;

use crate::connection::ManagedConnection;
use crate::error::Error;
use crate::records::{self, Capabilities, HEARTBEAT_INTERVAL, HEARTBEAT_TIMEOUT, RunRecord, WorkerRecord};
use crate::sync::lock;
use crate::wire::{self, OWNER, RUN, WORKERS, printable};

/// `status` shows a worker that is gone for so long.
const WORKER_RETENTION: Duration = Duration::from_secs(600);

/// What the heartbeat and the dispatcher share.
pub struct RunState {
    pub run: RunRecord,
    /// Of the workers that serve the run now.
    pub phones: usize,
    pub failure: Option<Error>,
}

pub struct Heartbeat {
    connection: ManagedConnection,
    /// Since when another run has had the queue.
    refused_since: Option<Instant>,
    /// What was last said of each worker.
    last_logged: BTreeMap<String, String>,
    started_ms: Option<u64>,
}

impl Heartbeat {
    pub fn new(connection: ManagedConnection) -> Self {
        Self { connection, refused_since: None, last_logged: BTreeMap::new(), started_ms: None }
    }

    /// Whether the run has the queue. A dispatcher that was killed loses it after a while; it is an error if another
    /// keeps it for longer.
    pub fn hold_lock(&mut self, id: &str) -> Result<bool, Error> {
        match self.connection.try_call(|server| take_lock(server, id))? {
            Some(false)
                if self.refused_since.get_or_insert_with(Instant::now).elapsed()
                    > HEARTBEAT_TIMEOUT + 2 * HEARTBEAT_INTERVAL =>
            {
                let advice = "stop that, or give each its own database, as in redis://HOST/1";
                Err(Error(format!("another run is using the queue {}; {advice}", self.connection.queue)))
            }
            Some(true) => {
                self.refused_since = None;
                Ok(true)
            }
            _ => Ok(false),
        }
    }

    pub fn beat(&mut self, state: &Mutex<RunState>) -> Result<(), Error> {
        let id = lock(state).run.id.clone();
        let look = |server: &mut Connection| Ok((records::read_run(server)?.now_ms, records::read_workers(server)?));
        let Some((now_ms, workers)) = (if self.hold_lock(&id)? { self.connection.try_call(look)? } else { None })
        else {
            lock(state).phones = 0;
            return Ok(());
        };
        let present = || {
            workers.values().filter(|it| it.rejection.is_none() && it.phones > 0 && it.age(now_ms) < HEARTBEAT_TIMEOUT)
        };
        let run = {
            let RunState { run, phones, .. } = &mut *lock(state);
            run.capabilities = run.capabilities.take().or_else(|| most_common(present(), &run.task_kind));
            *phones = present().filter(|it| it.serves.as_ref() == Some(&id)).map(|it| it.phones).sum();
            run.clone()
        };
        self.log_changes(&workers, &id, now_ms);

        let mut commands = redis::pipe();
        commands.set(RUN, wire::run_to_json(&run));
        for (name, _) in workers.iter().filter(|(_, worker)| worker.age(now_ms) > WORKER_RETENTION) {
            commands.hdel(WORKERS, name);
        }
        self.connection.try_call(|server| commands.exec(server)).map(drop)
    }

    fn log_changes(&mut self, workers: &BTreeMap<String, WorkerRecord>, run: &str, now_ms: u64) {
        let started_ms = *self.started_ms.get_or_insert(now_ms);
        // A worker that leaves takes its record along.
        self.last_logged.retain(|name, _| workers.contains_key(name));
        for (name, worker) in workers {
            let line = match &worker.rejection {
                Some(why) if worker.seen_ms >= started_ms => format!("is turned away: {}", printable(why)),
                _ if worker.serves.as_deref() != Some(run) => continue,
                _ if worker.age(now_ms) >= HEARTBEAT_TIMEOUT => "has fallen silent; others claim its jobs".to_owned(),
                _ if worker.phones == 0 => "has no phone that works; its own log says why".to_owned(),
                _ => "is at work".to_owned(),
            };
            if self.last_logged.insert(name.clone(), line.clone()).as_ref() != Some(&line) {
                self.connection.queue.log(format_args!("the worker {} {line}", excerpt(name)));
            }
        }
    }
}

fn take_lock(server: &mut Connection, id: &str) -> RedisResult<bool> {
    let lease = HEARTBEAT_TIMEOUT.as_millis() as i64;
    let mut commands = redis::pipe();
    commands.atomic().cmd("SET").arg((OWNER, id, "NX", "PX", lease)).ignore().get(OWNER);
    let (owner,): (Vec<u8>,) = commands.query(server)?;
    if owner == id.as_bytes() {
        redis::cmd("PEXPIRE").arg((OWNER, lease)).exec(server)?;
    }
    Ok(owner == id.as_bytes())
}

/// Among the workers that play this kind of task, the capabilities that most phones have.
fn most_common<'a>(workers: impl Iterator<Item = &'a WorkerRecord>, task_kind: &String) -> Option<Capabilities> {
    let able: Vec<(&Capabilities, usize)> = workers
        .filter_map(|it| Some((it.capabilities.as_ref().filter(|it| it.task_kinds.contains(task_kind))?, it.phones)))
        .collect();
    let phones =
        |capabilities: &&Capabilities| able.iter().filter(|it| it.0 == *capabilities).map(|it| it.1).sum::<usize>();
    able.iter().map(|it| it.0).max_by_key(phones).cloned()
}
