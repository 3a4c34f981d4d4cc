//! Emulators started from one AVD.
//!
//! They can share it only with `-read-only`, and then their consoles refuse to load a snapshot. So an emulator goes
//! back to the snapshot by starting again from it.

mod avd;
mod boots;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use adb_client::emulator::ADBEmulatorDevice;
pub use avd::Avd;
use boots::Boots;

use crate::adb::sdk_program;
use crate::error::excerpt;
use crate::process::Process;
use crate::threads::within;
use crate::{Adb, AdbPhone, Error, PhoneSettings};

const BETWEEN_LOOKS: Duration = Duration::from_millis(200);

fn program() -> PathBuf {
    sdk_program("emulator", "emulator")
}

/// One emulator, running or not. Dropping it ends its processes.
pub(crate) struct Emulator {
    shared: Arc<(Avd, Boots)>,
    /// The console's. adb's is the next.
    port: u16,
    process: Option<Process>,
}

impl Emulator {
    pub fn serial(&self) -> String {
        format!("emulator-{}", self.port)
    }

    pub fn stop(&mut self) {
        self.process = None;
    }

    /// Starts afresh, and waits until Android is ready or `is_unwanted` says so.
    pub fn restart(
        &mut self,
        adb: &Adb,
        settings: PhoneSettings,
        is_unwanted: impl Fn() -> bool,
    ) -> Result<AdbPhone, Error> {
        self.stop();
        let (serial, (avd, boots)) = (self.serial(), &*self.shared);
        let failure = |what: String| Error::Emulator(format!("{serial} {what}"));
        let _turn = boots.wait_for_turn(&is_unwanted).ok_or_else(|| failure("is no longer wanted".to_owned()))?;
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
            if let Some(last_words) = process.ending() {
                return Err(failure(format!("ended as it started: {}", excerpt(&last_words))));
            }
            adb.announce_emulator(self.port + 1);
            match AdbPhone::open(adb, &serial, settings) {
                Ok(phone) => {
                    self.process = Some(process);
                    return Ok(phone);
                }
                Err(cause) if Instant::now() > deadline || is_unwanted() => {
                    return Err(failure(format!("did not boot in {} s: {cause}", avd.boot_time.as_secs())));
                }
                Err(_) => std::thread::sleep(BETWEEN_LOOKS),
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
    within(4 * settings.time_limit, load)
        .ok_or_else(|| failure("its console does not answer"))?
        .map_err(|error| failure(&error.to_string()))?;
    let deadline = Instant::now() + settings.time_limit;
    loop {
        match AdbPhone::open(adb, serial, settings) {
            Err(_) if Instant::now() < deadline => std::thread::sleep(BETWEEN_LOOKS),
            opened => return opened,
        }
    }
}
