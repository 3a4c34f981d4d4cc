//! The virtual device that a pool's emulators share.

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, fs};

use crate::adb::sdk_program;
use crate::error::Error;
use crate::threads::within;

const LIST_TIMEOUT: Duration = Duration::from_secs(30);

pub fn program() -> PathBuf {
    sdk_program("emulator", "emulator")
}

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
        let output = within(LIST_TIMEOUT, move || list.output())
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
    pub(super) fn check_snapshot(&self) -> Result<(), Error> {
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
}
