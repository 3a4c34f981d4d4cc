//! Phones that are lent out one episode at a time.
//!
//! Each has a supervisor, a thread that makes it ready, offers it on the shelf, and takes it back. So a phone that is
//! slow, hung or booting holds up nobody else.

mod lent;
mod likeness;
mod shelf;
mod supervisor;

use std::sync::{Arc, mpsc};
use std::thread::{self, JoinHandle};

pub use lent::PoolPhone;
pub use likeness::Likeness;
use shelf::{Return, Shelf};
use supervisor::{Machine, Supervisor};

use crate::{Adb, Avd, Error, PhoneSettings, Tasks};

/// Where a pool's phones come from.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Source {
    /// Phones or emulators that are running already.
    Attached {
        /// As `adb devices` lists them.
        serials: Vec<String>,
        /// Loaded before each episode, which only an emulator can do.
        snapshot: Option<String>,
    },
    /// Emulators that the pool starts, and stops when it is dropped.
    Avd(Avd),
}

impl Source {
    /// How many phones.
    pub fn size(&self) -> usize {
        match self {
            Self::Attached { serials, .. } => serials.len(),
            Self::Avd(avd) => avd.count,
        }
    }
}

/// Supervised phones of one kind.
pub struct Pool {
    shelf: Arc<Shelf>,
    supervisors: Vec<JoinHandle<()>>,
}

impl Pool {
    /// Returns once each phone is ready or has failed once; those may still join later. It is an error if none is ready.
    ///
    /// `on_news` gets a line for each boot, fault and quarantine.
    pub fn start(
        adb: &Adb,
        source: &Source,
        settings: PhoneSettings,
        on_news: impl Fn(&str) + Send + Sync + 'static,
    ) -> Result<Self, Error> {
        let machines: Vec<Machine> = match source {
            Source::Attached { serials, snapshot } => serials
                .iter()
                .map(|serial| Machine::Attached { serial: serial.clone(), snapshot: snapshot.clone() })
                .collect(),
            Source::Avd(avd) => avd.emulators()?.into_iter().map(Machine::Own).collect(),
        };
        let mut serials: Vec<String> = machines.iter().map(Machine::serial).collect();
        serials.sort();
        if let Some([twice, _]) = serials.array_windows().find(|[a, b]| a == b) {
            return Err(Error::Choice(format!("{twice} is named twice")));
        }
        adb.ensure_server()?;

        let (shelf, (first_try, first_tries)) = (Arc::new(Shelf::new(machines.len(), on_news)), mpsc::channel());
        let supervise = |(number, machine)| {
            let supervisor = Supervisor { number, machine, adb: adb.clone(), settings, shelf: shelf.clone() };
            let first_try = first_try.clone();
            thread::spawn(move || supervisor.run(first_try))
        };
        let supervisors = machines.into_iter().enumerate().map(supervise).collect();
        let pool = Self { shelf, supervisors };

        let mut tries: Vec<_> = first_tries.iter().take(pool.size()).collect();
        tries.sort_by_key(|(number, _)| *number);
        match likeness::commonest(tries.iter().filter_map(|(_, likeness)| likeness.as_ref().ok())) {
            Some(standard) => pool.shelf.open(standard.clone()),
            None => return Err(tries.into_iter().find_map(|it| it.1.err()).unwrap_or_else(no_phones)),
        }
        Ok(pool)
    }

    /// How many phones it was started with.
    pub fn size(&self) -> usize {
        self.supervisors.len()
    }

    /// How many of them are neither refused nor in quarantine.
    pub fn usable(&self) -> usize {
        self.shelf.usable()
    }

    /// What its phones have in common.
    #[doc(hidden)]
    pub fn likeness(&self) -> Result<Likeness, Error> {
        if self.size() > 1 {
            return Ok(self.shelf.standard(0).expect("a pool is open from its start until it is dropped"));
        }
        // A phone by itself has not been compared with any.
        let (number, phone) = self.shelf.borrow()?;
        let likeness = Likeness::of(&phone);
        self.shelf.give_back(number, Return::Unused(phone));
        likeness
    }

    /// A phone for one episode. It waits for a free one when it is first used, and gives that back when it is dropped.
    pub fn phone<'a>(&'a self, tasks: &'a Tasks) -> PoolPhone<'a> {
        PoolPhone::new(&self.shelf, tasks)
    }
}

fn no_phones() -> Error {
    Error::Choice("a pool needs at least one phone".to_owned())
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.shelf.close();
        self.supervisors.drain(..).for_each(|supervisor| drop(supervisor.join()));
    }
}
