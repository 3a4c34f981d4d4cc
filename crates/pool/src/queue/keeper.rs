//! A dispatcher's thread that keeps its hold on the queue and watches the workers, also while the trainer learns.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use redis::{Connection, RedisResult};

use super::link::Link;
use super::lock;
use super::records::{self, BEAT, Outfit, Presence, Run, SILENCE};
use super::wire::{self, OWNER, RUN, WORKERS};
use crate::Error;
use crate::error::excerpt;

/// `status` shows a worker that is gone for so long.
const REMEMBERED: Duration = Duration::from_secs(600);

/// What the keeper and the dispatcher tell each other.
pub struct Shared {
    pub run: Run,
    /// Of the workers that serve the run now.
    pub phones: usize,
    pub failure: Option<Error>,
}

pub struct Keeper {
    link: Link,
    /// Since when another run has had the queue.
    refused_since: Option<Instant>,
    /// What was last said of each worker.
    told: BTreeMap<String, String>,
    started_ms: Option<u64>,
}

impl Keeper {
    pub fn new(link: Link) -> Self {
        Self { link, refused_since: None, told: BTreeMap::new(), started_ms: None }
    }

    /// Whether the run has the queue. A dispatcher that was killed loses it after a while; it is an error if another
    /// keeps it for longer.
    pub fn hold(&mut self, id: &str) -> Result<bool, Error> {
        match self.link.attempt(|server| take(server, id))? {
            Some(false) if self.refused_since.get_or_insert_with(Instant::now).elapsed() > SILENCE + 2 * BEAT => {
                let advice = "stop that, or give each its own database, as in redis://HOST/1";
                Err(Error::Queue(format!("another run is using the queue {}; {advice}", self.link.queue)))
            }
            Some(true) => {
                self.refused_since = None;
                Ok(true)
            }
            _ => Ok(false),
        }
    }

    pub fn beat(&mut self, shared: &Mutex<Shared>) -> Result<(), Error> {
        let id = lock(shared).run.id.clone();
        let look = |server: &mut Connection| Ok((records::read_board(server)?.now_ms, records::read_workers(server)?));
        let Some((now_ms, workers)) = (if self.hold(&id)? { self.link.attempt(look)? } else { None }) else {
            lock(shared).phones = 0;
            return Ok(());
        };
        let present =
            || workers.values().filter(|it| it.refusal.is_none() && it.phones > 0 && it.silence(now_ms) < SILENCE);
        let run = {
            let Shared { run, phones, .. } = &mut *lock(shared);
            run.outfit = run.outfit.take().or_else(|| commonest(present(), &run.tasks));
            *phones = present().filter(|it| it.serves.as_ref() == Some(&id)).map(|it| it.phones).sum();
            run.clone()
        };
        self.tell(&workers, &id, now_ms);

        let mut commands = redis::pipe();
        commands.set(RUN, wire::run_to_json(&run));
        for (name, _) in workers.iter().filter(|(_, worker)| worker.silence(now_ms) > REMEMBERED) {
            commands.hdel(WORKERS, name);
        }
        self.link.attempt(|server| commands.exec(server)).map(drop)
    }

    fn tell(&mut self, workers: &BTreeMap<String, Presence>, run: &str, now_ms: u64) {
        let started_ms = *self.started_ms.get_or_insert(now_ms);
        // A worker that leaves takes its record along.
        self.told.retain(|name, _| workers.contains_key(name));
        for (name, worker) in workers {
            let news = match &worker.refusal {
                Some(why) if worker.seen_ms >= started_ms => format!("is turned away: {}", printable(why)),
                _ if worker.serves.as_deref() != Some(run) => continue,
                _ if worker.silence(now_ms) >= SILENCE => "has fallen silent; others take its groups over".to_owned(),
                _ if worker.phones == 0 => "has no phone that works; its own log says why".to_owned(),
                _ => "is at work".to_owned(),
            };
            if self.told.insert(name.clone(), news.clone()).as_ref() != Some(&news) {
                self.link.queue.say(format_args!("the worker {} {news}", excerpt(name)));
            }
        }
    }
}

/// Another machine's words, whole, but with nothing that a terminal would obey.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

fn take(server: &mut Connection, id: &str) -> RedisResult<bool> {
    let lease = SILENCE.as_millis() as i64;
    let mut commands = redis::pipe();
    commands.atomic().cmd("SET").arg((OWNER, id, "NX", "PX", lease)).ignore().get(OWNER);
    let (owner,): (Vec<u8>,) = commands.query(server)?;
    if owner == id.as_bytes() {
        redis::cmd("PEXPIRE").arg((OWNER, lease)).exec(server)?;
    }
    Ok(owner == id.as_bytes())
}

/// Of the outfits that play such tasks, that of the most phones.
fn commonest<'a>(workers: impl Iterator<Item = &'a Presence>, tasks: &String) -> Option<Outfit> {
    let able: Vec<(&Outfit, usize)> =
        workers.filter_map(|it| Some((it.outfit.as_ref().filter(|it| it.plays.contains(tasks))?, it.phones))).collect();
    let phones = |outfit: &&Outfit| able.iter().filter(|it| it.0 == *outfit).map(|it| it.1).sum::<usize>();
    able.iter().map(|it| it.0).max_by_key(phones).cloned()
}
