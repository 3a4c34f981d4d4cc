//! Keeps one phone usable: reset after each episode, health checks, restarts with back-off, quarantine.

use std::sync::{Arc, mpsc};
use std::time::Duration;

use super::likeness::Likeness;
use super::shelf::{Return, Shelf};
use crate::emulator::{Emulator, load_snapshot};
use crate::{Adb, AdbPhone, Error, PhoneSettings};

/// Failures with no whole episode between them, after which a phone goes into quarantine.
const STRIKES: u32 = 4;
/// It doubles with each strike.
const FIRST_BACK_OFF: Duration = Duration::from_secs(1);
/// After it the phone gets one more try, so that a long run outlives an outage.
const QUARANTINE_MINUTES: u64 = 10;
const BEFORE_NEWS: Duration = Duration::from_millis(50);
const BETWEEN_HEALTH_CHECKS: Duration = Duration::from_secs(15);

pub enum Machine {
    Attached { serial: String, snapshot: Option<String> },
    Own(Emulator),
}

impl Machine {
    pub fn serial(&self) -> String {
        match self {
            Self::Attached { serial, .. } => serial.clone(),
            Self::Own(emulator) => emulator.serial(),
        }
    }
}

pub struct Supervisor {
    pub number: usize,
    pub machine: Machine,
    pub adb: Adb,
    pub settings: PhoneSettings,
    pub shelf: Arc<Shelf>,
}

/// A supervisor's number, and what its phone was like at the first try.
pub type FirstTry = (usize, Result<Likeness, Error>);

impl Supervisor {
    /// Ends when the pool closes, or refuses the phone.
    pub fn run(mut self, first_try: mpsc::Sender<FirstTry>) {
        let first = self.make_ready_and_describe();
        if first.is_ok() && matches!(self.machine, Machine::Own(_)) {
            self.shelf.say(&format!("{} has booted", self.machine.serial()));
        }
        let _ = first_try.send((self.number, first.as_ref().map(|it| it.1.clone()).map_err(Error::clone)));
        self.admit(first).and_then(|phone| self.lend_out(phone));
    }

    /// Tries until the phone answers, and gives it if it is like the rest.
    fn admit(&mut self, mut attempt: Result<(AdbPhone, Likeness), Error>) -> Option<AdbPhone> {
        let (standard, mut strikes) = (self.shelf.standard(self.number)?, 0);
        let (phone, likeness) = loop {
            match attempt {
                Ok(described) => break described,
                Err(error) => self.back_off(&mut strikes, error)?,
            }
            attempt = self.make_ready_and_describe();
        };
        let Some(difference) = likeness.difference_from(&standard) else { return Some(phone) };
        let refusal = phone.shell.problem(format_args!("is refused: {difference}"));
        self.shelf.say(&format!("warning: {refusal}"));
        self.shelf.mark_out(self.number, Some(refusal));
        None
    }

    fn lend_out(&mut self, phone: AdbPhone) -> Option<()> {
        let (mut next, mut strikes) = (Ok(phone), 0);
        loop {
            next = match next {
                Ok(phone) => match self.shelf.offer(self.number, phone, BETWEEN_HEALTH_CHECKS)? {
                    Return::Unused(phone) => phone.check_health().map(|()| phone),
                    Return::Used(mut phone) => {
                        strikes = 0;
                        phone.forget();
                        let has_no_reset = matches!(self.machine, Machine::Attached { snapshot: None, .. });
                        if has_no_reset { Ok(phone) } else { self.make_ready() }
                    }
                    Return::Faulted(error) => Err(error),
                },
                Err(error) => {
                    self.back_off(&mut strikes, error)?;
                    self.make_ready()
                }
            };
        }
    }

    fn back_off(&mut self, strikes: &mut u32, error: Error) -> Option<()> {
        if let Machine::Own(emulator) = &mut self.machine {
            emulator.stop();
        }
        *strikes += 1;
        if *strikes < STRIKES {
            let pause = FIRST_BACK_OFF * 2_u32.pow(*strikes - 1);
            // Whoever met the fault may end the program with it, and then there is no further try to announce.
            self.shelf.rest(self.number, BEFORE_NEWS)?;
            self.shelf.say(&format!("warning: {error}; trying it again in {} s", pause.as_secs()));
            return self.shelf.rest(self.number, pause);
        }
        self.shelf.say(&format!("warning: {error}; it is in quarantine for {QUARANTINE_MINUTES} minutes"));
        self.shelf.mark_out(self.number, Some(error));
        self.shelf.rest(self.number, Duration::from_mins(QUARANTINE_MINUTES))
    }

    /// The phone as an episode should find it.
    fn make_ready(&mut self) -> Result<AdbPhone, Error> {
        let (adb, settings) = (&self.adb, self.settings);
        match &mut self.machine {
            Machine::Own(emulator) => emulator.restart(adb, settings, || self.shelf.is_closed()),
            Machine::Attached { serial, snapshot: Some(name) } => load_snapshot(adb, serial, name, settings),
            Machine::Attached { serial, snapshot: None } => AdbPhone::open(adb, serial, settings).or_else(|error| {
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

    fn make_ready_and_describe(&mut self) -> Result<(AdbPhone, Likeness), Error> {
        let phone = self.make_ready()?;
        // A lone phone has nothing to differ from.
        let likeness = if self.shelf.size() == 1 { Likeness::default() } else { Likeness::of(&phone)? };
        Ok((phone, likeness))
    }
}
