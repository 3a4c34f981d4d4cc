//! Phones that are leased one episode at a time.
//!
//! Each has a supervisor, a thread that makes it ready, offers it on the idle list, and takes it back. So a phone that is
//! slow, hung or booting holds up nobody else.

mod fingerprint;
mod idle_list;
mod lease;
mod supervisor;

use std::sync::{Arc, mpsc};
use std::thread::{self, JoinHandle};

pub use fingerprint::DeviceFingerprint;
use idle_list::{IdleList, Release};
pub use lease::PoolPhone;
use supervisor::{Device, Supervisor};

use crate::adb::Adb;
use crate::emulator::{Avd, Emulator};
use crate::error::Error;
use crate::phone::PhoneSettings;
use crate::tasks::Tasks;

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
    idle_list: Arc<IdleList>,
    supervisors: Vec<JoinHandle<()>>,
}

impl Pool {
    /// Returns once each phone is ready or has failed once; those may still join later. It is an error if none is ready.
    ///
    /// `log` gets a line for each boot, fault and quarantine.
    pub fn start(
        adb: &Adb,
        source: &Source,
        settings: PhoneSettings,
        log: impl Fn(&str) + Send + Sync + 'static,
    ) -> Result<Self, Error> {
        let devices: Vec<Device> = match source {
            Source::Attached { serials, snapshot } => serials
                .iter()
                .map(|serial| Device::Attached { serial: serial.clone(), snapshot: snapshot.clone() })
                .collect(),
            Source::Avd(avd) => Emulator::all_of(avd)?.into_iter().map(Device::Managed).collect(),
        };
        let mut serials: Vec<String> = devices.iter().map(Device::serial).collect();
        serials.sort();
        if let Some([twice, _]) = serials.array_windows().find(|[a, b]| a == b) {
            return Err(Error::Choice(format!("{twice} is named twice")));
        }
        adb.ensure_server()?;

        let (idle_list, (first_try, first_tries)) = (Arc::new(IdleList::new(devices.len(), log)), mpsc::channel());
        let supervise = |(index, device)| {
            let supervisor = Supervisor { index, device, adb: adb.clone(), settings, idle_list: idle_list.clone() };
            let first_try = first_try.clone();
            thread::spawn(move || supervisor.run(first_try))
        };
        let supervisors = devices.into_iter().enumerate().map(supervise).collect();
        let pool = Self { idle_list, supervisors };

        let mut tries: Vec<_> = first_tries.iter().take(pool.size()).collect();
        tries.sort_by_key(|(index, _)| *index);
        match fingerprint::most_common(tries.iter().filter_map(|(_, fingerprint)| fingerprint.as_ref().ok())) {
            Some(reference) => pool.idle_list.open(reference.clone()),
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
        self.idle_list.usable()
    }

    /// How many of them are in episodes.
    pub fn leased(&self) -> usize {
        self.idle_list.leased()
    }

    /// What its phones have in common.
    pub fn fingerprint(&self) -> Result<DeviceFingerprint, Error> {
        if self.size() > 1 {
            return Ok(self.idle_list.reference(0).expect("a pool is open from its start until it is dropped"));
        }
        // A phone by itself has not been compared with any.
        let (index, phone) = self.idle_list.acquire(true)?;
        let fingerprint = DeviceFingerprint::of(&phone);
        self.idle_list.release(index, Release::Unused(phone));
        fingerprint
    }

    /// A phone for one episode. It waits for a free one when it is first used, and gives that back when it is dropped.
    pub fn phone(&self, tasks: &Tasks) -> PoolPhone {
        PoolPhone::new(self.idle_list.clone(), tasks.clone())
    }
}

fn no_phones() -> Error {
    Error::Choice("a pool needs at least one phone".to_owned())
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.idle_list.close();
        self.supervisors.drain(..).for_each(|supervisor| drop(supervisor.join()));
    }
}
