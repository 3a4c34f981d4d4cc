//! Emulators started from one AVD.
//!
//! They can share it only with `-read-only`, and then their consoles refuse to load a snapshot. So an emulator goes
//! back to the snapshot by starting again from it.

use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};
use std::{env, fs};

use adb_client::emulator::ADBEmulatorDevice;

use crate::adb::sdk_program;
use crate::error::excerpt;
use crate::process::Process;
use crate::threads::within;
use crate::{Adb, AdbPhone, Error, PhoneSettings};

const BETWEEN_STARTS: Duration = Duration::from_millis(500);
const BETWEEN_LOOKS: Duration = Duration::from_millis(200);
const QUESTION_TIME: Duration = Duration::from_secs(30);

/// Which emulators to start, and how.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Avd {
    /// As `emulator -list-avds` shows it.
    pub name: String,
    /// How many emulators.
    pub count: usize,
    /// What each episode starts from. By default the AVD's quick-boot snapshot, or a cold boot if it has none.
    pub snapshot: Option<String>,
    /// The first console port to try: 5554 by default. Ports in use are passed over.
    pub first_port: u16,
    /// 4 by default, since a boot takes far more of the machine than a running emulator.
    pub boots_at_once: usize,
    /// 5 minutes by default, which a cold boot on a busy machine can need.
    pub boot_time: Duration,
    /// More flags for the `emulator` program.
    pub flags: Vec<String>,
}

impl Avd {
    /// `count` emulators of the AVD `name`.
    pub fn new(name: impl Into<String>, count: usize) -> Self {
        let (name, boot_time) = (name.into(), Duration::from_secs(300));
        Self { name, count, snapshot: None, first_port: 5554, boots_at_once: 4, boot_time, flags: Vec::new() }
    }

    /// The names of this machine's AVDs.
    pub fn list() -> Result<Vec<String>, Error> {
        let mut list = Command::new(program());
        list.arg("-list-avds").stdin(Stdio::null());
        let advice = "install it with `sdkmanager emulator`, and put it on PATH or set ANDROID_HOME";
        let output = within(QUESTION_TIME, move || list.output())
            .ok_or_else(|| Error::Emulator("`emulator -list-avds` does not end".to_owned()))?
            .map_err(|error| Error::Emulator(format!("cannot run the emulator ({error}); {advice}")))?;
        // Some versions log among the names, which have no spaces.
        let is_a_name = |line: &&str| !line.is_empty() && !line.contains(' ');
        Ok(String::from_utf8_lossy(&output.stdout)
            .lines()
            .map(str::trim)
            .filter(is_a_name)
            .map(str::to_owned)
            .collect())
    }

    /// The emulator would boot cold in place of a snapshot that is not there, and go on.
    fn check_snapshot(&self) -> Result<(), Error> {
        let (Some(name), Some(folder)) = (&self.snapshot, self.folder()) else { return Ok(()) };
        match folder.join("snapshots").join(name).is_dir() {
            true => Ok(()),
            false => Err(Error::Emulator(format!(
                "{} has no snapshot {name:?}; save one with `adb emu avd snapshot save`",
                folder.display()
            ))),
        }
    }

    /// Where its files are, if one of the usual places tells.
    fn folder(&self) -> Option<PathBuf> {
        let homes = [("ANDROID_AVD_HOME", ""), ("ANDROID_USER_HOME", "avd"), ("HOME", ".android/avd")];
        homes.into_iter().find_map(|(variable, below)| {
            let index = PathBuf::from(env::var_os(variable)?).join(below).join(format!("{}.ini", self.name));
            let path =
                fs::read_to_string(index).ok()?.lines().find_map(|line| line.strip_prefix("path=").map(PathBuf::from));
            path.filter(|path| path.is_dir())
        })
    }

    /// One for each of `count` free pairs of ports. None is started yet.
    pub(crate) fn emulators(&self) -> Result<Vec<Emulator>, Error> {
        let known = Self::list()?;
        if !known.contains(&self.name) {
            let others = if known.is_empty() {
                "make one with `avdmanager create avd`".to_owned()
            } else {
                format!("there is {}", known.join(", "))
            };
            return Err(Error::Emulator(format!("there is no AVD {:?}; {others}", self.name)));
        }
        self.check_snapshot()?;
        let is_free = |port: u16| TcpListener::bind((Ipv4Addr::LOCALHOST, port)).is_ok();
        let ports = (self.first_port..u16::MAX).filter(|port| port % 2 == 0 && is_free(*port) && is_free(port + 1));
        let shared = Arc::new((self.clone(), Boots::new(self.boots_at_once)));
        let emulators: Vec<_> =
            ports.take(self.count).map(|port| Emulator { shared: shared.clone(), port, process: None }).collect();
        match emulators.len() {
            free if free < self.count => {
                Err(Error::Emulator(format!("only {free} pairs of ports are free from {} on", self.first_port)))
            }
            _ => Ok(emulators),
        }
    }
}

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
        flags.extend(avd.snapshot.iter().flat_map(|name| ["-snapshot", name]));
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

/// Staggers boots: a few at once, and no two at the same moment.
struct Boots {
    /// How many more may begin, and when the next may.
    state: Mutex<(usize, Instant)>,
    ended: Condvar,
}

struct Turn<'a>(&'a Boots);

impl Boots {
    fn new(at_once: usize) -> Self {
        Self { state: Mutex::new((at_once.max(1), Instant::now())), ended: Condvar::new() }
    }

    fn wait_for_turn(&self, is_unwanted: impl Fn() -> bool) -> Option<Turn<'_>> {
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        while !is_unwanted() {
            if state.0 > 0 && state.1 <= Instant::now() {
                *state = (state.0 - 1, Instant::now() + BETWEEN_STARTS);
                return Some(Turn(self));
            }
            state = self.ended.wait_timeout(state, BETWEEN_LOOKS).unwrap_or_else(PoisonError::into_inner).0;
        }
        None
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        self.0.state.lock().unwrap_or_else(PoisonError::into_inner).0 += 1;
        self.0.ended.notify_one();
    }
}
