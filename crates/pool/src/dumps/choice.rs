//! Whether uiautomator2's server may be used, and where its jar is.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;
use std::time::Duration;

use crate::error::Error;
use crate::threads::within;

const PYTHON_TIMEOUT: Duration = Duration::from_secs(10);
/// It imports nothing from the working folder, and does not run the package.
const PRINT_PACKAGE_FOLDER: &str = "import sys; sys.path = [it for it in sys.path if it]; import importlib.util; \
    print(importlib.util.find_spec('uiautomator2').submodule_search_locations[0])";

/// The user's choice.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Uiautomator2 {
    Off,
    /// A running server is used, and one is started only on an emulator. It listens on all of a phone's networks, asks
    /// for no password and runs shell commands.
    Auto,
    /// One is started on any phone, from this jar or else from the one that is found.
    On(Option<PathBuf>),
}

impl Uiautomator2 {
    pub const VARIABLE: &str = "TAPWRIGHT_UIAUTOMATOR2";

    pub fn parse(value: Option<&str>) -> Result<Self, Error> {
        let Some(value) = value else { return Ok(Self::Auto) };
        match value.to_lowercase().as_str() {
            "auto" => Ok(Self::Auto),
            "off" => Ok(Self::Off),
            "on" => Ok(Self::On(None)),
            _ if Path::new(value).is_file() => Ok(Self::On(Some(value.into()))),
            _ => Err(Error::Choice(format!(
                "{} is {value:?}; it must be auto, on, off or the path of u2.jar",
                Self::VARIABLE
            ))),
        }
    }

    /// The jar on this machine.
    pub fn jar(&self) -> Option<&Path> {
        static OF_PYTHON: OnceLock<Option<PathBuf>> = OnceLock::new();
        match self {
            Self::On(Some(jar)) => Some(jar),
            _ => OF_PYTHON.get_or_init(|| ["python3", "python"].into_iter().find_map(jar_of)).as_deref(),
        }
    }
}

fn jar_of(python: &str) -> Option<PathBuf> {
    let mut find = Command::new(python);
    find.args(["-c", PRINT_PACKAGE_FOLDER]).env("PYTHONIOENCODING", "utf-8").stdin(Stdio::null());
    let output = within(PYTHON_TIMEOUT, move || find.output())?.ok().filter(|output| output.status.success())?;
    Some(Path::new(str::from_utf8(&output.stdout).ok()?.trim_end()).join("assets/u2.jar")).filter(|jar| jar.is_file())
}
