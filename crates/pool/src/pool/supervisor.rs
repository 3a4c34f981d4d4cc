//! Keeps one phone usable: reset after each episode, health checks, restarts with back-off, quarantine.

use std::sync::{Arc, mpsc};
use std::time::Duration;

use super::fingerprint::DeviceFingerprint;
use super::idle_list::{IdleList, Release};
use crate::adb::Adb;
use crate::emulator::{Emulator, load_snapshot};
use crate::error::Error;
use crate::phone::{AdbPhone, PhoneSettings};

/// Failures with no whole episode between them, after which a phone goes into quarantine.
const MAX_FAILURES: u32 = 4;
/// It doubles with each failure.
const FIRST_BACKOFF: Duration = Duration::from_secs(1);
/// After it the phone gets one more try, so that a long run outlives an outage.
const QUARANTINE_MINUTES: u64 = 10;
const LOG_DELAY: Duration = Duration::from_millis(50);
const HEALTH_CHECK_INTERVAL: Duration = Duration::from_secs(15);

pub enum Device {
    Attached { serial: String, snapshot: Option<String> },
    Managed(Emulator),
}

impl Device {
    pub fn serial(&self) -> String {
        match self {
            Self::Attached { serial, .. } => serial.clone(),
            Self::Managed(emulator) => emulator.serial(),
        }
    }
}

pub struct Supervisor {
    pub index: usize,
    pub device: Device,
    pub adb: Adb,
    pub settings: PhoneSettings,
    pub idle_list: Arc<IdleList>,
}

/// A supervisor's index, and its phone's fingerprint at the first try.
pub type FirstTry = (usize, Result<DeviceFingerprint, Error>);

impl Supervisor {
    /// Ends when the pool closes, or refuses the phone.
    pub fn run(mut self, first_try: mpsc::Sender<FirstTry>) {
        let first = self.prepare_and_fingerprint();
        if first.is_ok() && matches!(self.device, Device::Managed(_)) {
            self.idle_list.log(&format!("{} has booted", self.device.serial()));
        }
        let _ = first_try.send((self.index, first.as_ref().map(|it| it.1.clone()).map_err(Error::clone)));
        self.admit(first).and_then(|phone| self.serve_leases(phone));
    }

    /// Tries until the phone answers, and gives it if it is like the rest.
    fn admit(&mut self, mut attempt: Result<(AdbPhone, DeviceFingerprint), Error>) -> Option<AdbPhone> {
        let (reference, mut failures) = (self.idle_list.reference(self.index)?, 0);
        let (phone, fingerprint) = loop {
            match attempt {
                Ok(described) => break described,
                Err(error) => self.back_off(&mut failures, error)?,
            }
            attempt = self.prepare_and_fingerprint();
        };
        let Some(difference) = fingerprint.difference_from(&reference) else { return Some(phone) };
        let refusal = phone.shell.problem(format_args!("is refused: {difference}"));
        self.idle_list.log(&format!("warning: {refusal}"));
        self.idle_list.set_unavailable(self.index, Some(refusal));
        None
    }

    fn serve_leases(&mut self, phone: AdbPhone) -> Option<()> {
        let (mut next, mut failures) = (Ok(phone), 0);
        loop {
            next = match next {
                Ok(phone) => match self.idle_list.offer(self.index, phone, HEALTH_CHECK_INTERVAL)? {
                    Release::Unused(phone) => phone.check_health().map(|()| phone),
                    Release::Used(mut phone) => {
                        failures = 0;
                        phone.forget();
                        let has_no_reset = matches!(self.device, Device::Attached { snapshot: None, .. });
                        if has_no_reset { Ok(phone) } else { self.prepare() }
                    }
                    Release::Faulted(error) => Err(error),
                },
                Err(error) => {
                    self.back_off(&mut failures, error)?;
                    self.prepare()
                }
            };
        }
    }

    fn back_off(&mut self, failures: &mut u32, error: Error) -> Option<()> {
        if let Device::Managed(emulator) = &mut self.device {
            emulator.stop();
        }
        *failures += 1;
        if *failures < MAX_FAILURES {
            let pause = FIRST_BACKOFF * 2_u32.pow(*failures - 1);
            // Whoever met the fault may end the program with it, and then there is no further try to announce.
            self.idle_list.sleep(self.index, LOG_DELAY)?;
            self.idle_list.log(&format!("warning: {error}; trying it again in {} s", pause.as_secs()));
            return self.idle_list.sleep(self.index, pause);
        }
        self.idle_list.log(&format!("warning: {error}; it is in quarantine for {QUARANTINE_MINUTES} minutes"));
        self.idle_list.set_unavailable(self.index, Some(error));
        self.idle_list.sleep(self.index, Duration::from_mins(QUARANTINE_MINUTES))
    }

    /// The phone as an episode should find it.
    fn prepare(&mut self) -> Result<AdbPhone, Error> {
        let (adb, settings) = (&self.adb, self.settings);
        match &mut self.device {
            Device::Managed(emulator) => emulator.restart(adb, settings, || self.idle_list.is_closed()),
            Device::Attached { serial, snapshot: Some(name) } => load_snapshot(adb, serial, name, settings),
            Device::Attached { serial, snapshot: None } => AdbPhone::open(adb, serial, settings).or_else(|error| {
                // A server that has started again has forgotten the phones on the network.
                let is_forgotten = adb.phones().is_ok_and(|phones| phones.iter().all(|phone| phone.serial != *serial));
                if is_forgotten && adb.connect(serial).is_ok() {
                    AdbPhone::open(adb, serial, settings)
                } else {
                    Err(error)
                }
            }),
        }
    }

    fn prepare_and_fingerprint(&mut self) -> Result<(AdbPhone, DeviceFingerprint), Error> {
        let phone = self.prepare()?;
        // A lone phone has nothing to differ from.
        let fingerprint =
            if self.idle_list.size() == 1 { DeviceFingerprint::default() } else { DeviceFingerprint::of(&phone)? };
        Ok((phone, fingerprint))
    }
}
