//! Starts and stops one emulator, or loads a snapshot into one that is running.

use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::time::Instant;

use adb_client::emulator::ADBEmulatorDevice;

use super::avd::{Avd, program};
use super::boot_limiter::{BootLimiter, POLL_INTERVAL};
use crate::adb::Adb;
use crate::error::{Error, excerpt};
use crate::phone::{AdbPhone, PhoneSettings};
use crate::process::Process;
use crate::threads::within;

/// One emulator, running or not. Dropping it ends its processes.
pub(crate) struct Emulator {
    shared: Arc<(Avd, BootLimiter)>,
    /// The console's. adb's is the next.
    port: u16,
    process: Option<Process>,
}

impl Emulator {
    /// One for each of `avd.count` free pairs of ports. None is started yet.
    pub fn all_of(avd: &Avd) -> Result<Vec<Self>, Error> {
        let known = Avd::list()?;
        if !known.contains(&avd.name) {
            let others = if known.is_empty() {
                "make one with `avdmanager create avd`".to_owned()
            } else {
                format!("there is {}", known.join(", "))
            };
            return Err(Error::Emulator(format!("there is no AVD {:?}; {others}", avd.name)));
        }
        avd.check_snapshot()?;
        let is_free = |port: u16| TcpListener::bind((Ipv4Addr::LOCALHOST, port)).is_ok();
        let ports = (avd.first_port..u16::MAX).filter(|port| port % 2 == 0 && is_free(*port) && is_free(port + 1));
        let shared = Arc::new((avd.clone(), BootLimiter::new(avd.boots_at_once)));
        let emulators: Vec<_> =
            ports.take(avd.count).map(|port| Self { shared: shared.clone(), port, process: None }).collect();
        match emulators.len() {
            free if free < avd.count => {
                Err(Error::Emulator(format!("only {free} pairs of ports are free from {} on", avd.first_port)))
            }
            _ => Ok(emulators),
        }
    }

    pub fn serial(&self) -> String {
        format!("emulator-{}", self.port)
    }

    pub fn stop(&mut self) {
        self.process = None;
    }

    /// Starts afresh, and waits until Android is ready or `is_cancelled` says so.
    pub fn restart(
        &mut self,
        adb: &Adb,
        settings: PhoneSettings,
        is_cancelled: impl Fn() -> bool,
    ) -> Result<AdbPhone, Error> {
        self.stop();
        let (serial, (avd, boot_limiter)) = (self.serial(), &*self.shared);
        let failure = |what: String| Error::Emulator(format!("{serial} {what}"));
        let _permit = boot_limiter.acquire(&is_cancelled).ok_or_else(|| failure("is no longer wanted".to_owned()))?;
        // Or the emulator would start the server, which would then end with it.
        adb.ensure_server()?;

        let port = self.port.to_string();
        let mut flags = vec!["-avd", &avd.name, "-port", &port, "-read-only", "-no-snapshot-save"];
        flags.extend(["-no-window", "-no-audio", "-no-boot-anim"]);
        // Without the last flag, a snapshot that does not load is a silent cold boot, from whatever the disk holds.
        flags.extend(avd.snapshot.iter().flat_map(|name| ["-snapshot", name, "-force-snapshot-load"]));
        flags.extend(avd.flags.iter().map(String::as_str));
        let server = [("ANDROID_ADB_SERVER_PORT", &*adb.address().port().to_string())];
        let mut process =
            Process::start(&program(), &flags, &server).map_err(|error| failure(format!("cannot start: {error}")))?;

        let deadline = Instant::now() + avd.boot_time;
        loop {
            if let Some(message) = process.exit_message() {
                return Err(failure(format!("ended as it started: {}", excerpt(&message))));
            }
            adb.announce_emulator(self.port + 1);
            match AdbPhone::open(adb, &serial, settings) {
                Ok(phone) => {
                    self.process = Some(process);
                    return Ok(phone);
                }
                Err(cause) if Instant::now() > deadline || is_cancelled() => {
                    return Err(failure(format!("did not boot in {} s: {cause}", avd.boot_time.as_secs())));
                }
                Err(_) => std::thread::sleep(POLL_INTERVAL),
            }
        }
    }
}

/// Loads a snapshot into a running emulator that is not ours, and waits until adb has it again.
pub(crate) fn load_snapshot(adb: &Adb, serial: &str, name: &str, settings: PhoneSettings) -> Result<AdbPhone, Error> {
    let (emulator, command) = (serial.to_owned(), format!("avd snapshot load {name}"));
    let host = *adb.address().ip();
    let load = move || ADBEmulatorDevice::new(emulator, Some(host))?.send_raw_command(&command);
    let failure =
        |cause: &str| Error::Emulator(format!("{serial} cannot load the snapshot {name}: {}", excerpt(cause)));
    within(4 * settings.timeout, load)
        .ok_or_else(|| failure("its console does not answer"))?
        .map_err(|error| failure(&error.to_string()))?;
    let deadline = Instant::now() + settings.timeout;
    loop {
        match AdbPhone::open(adb, serial, settings) {
            Err(_) if Instant::now() < deadline => std::thread::sleep(POLL_INTERVAL),
            opened => return opened,
        }
    }
}
