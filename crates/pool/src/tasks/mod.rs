//! Suites of tasks, and how one is chosen by name.
//!
//! To add a suite, implement [`TaskSuite`] in a module here, and add a line to `NAMED_SUITES`.

mod android_world;
mod check;
mod file;
mod simulator;
mod suite;

use std::ops::Deref;
use std::path::Path;
use std::sync::Arc;

pub use file::TaskFile;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
pub use suite::{Judge, SuiteInfo, TaskList, TaskSuite};

use crate::error::{Error, excerpt};

/// Opens a suite from what follows its name and the colon.
type Open = fn(&str) -> Result<Tasks, Error>;

const NAMED_SUITES: &[(SuiteInfo, Open)] =
    &[(android_world::INFO, |address| android_world::AndroidWorld::open(address).map(Tasks::new))];

/// Where a pool's tasks come from: a shared handle to any [`TaskSuite`].
#[derive(Clone)]
pub struct Tasks(Arc<dyn TaskSuite>);

impl Tasks {
    /// The Python script inside which AndroidWorld's server must run.
    pub const ANDROID_WORLD_WRAPPER: &str = android_world::WRAPPER;

    /// Those of a suite of your own.
    pub fn new(suite: impl TaskSuite + 'static) -> Self {
        Self(Arc::new(suite))
    }

    /// The simulator's templates, for phones of `tapwright sim serve`.
    pub fn simulator() -> Self {
        Self::new(simulator::SimulatorSuite)
    }

    /// Those of a file, with the judge that some of them may need.
    pub fn file(file: TaskFile, judge: Option<Judge>) -> Self {
        Self::new(file::FileSuite { file, judge })
    }

    /// Those of a named suite, from `NAME:ADDRESS` as a user types it. No server is contacted yet.
    pub fn open(text: &str) -> Result<Self, Error> {
        let ((_, open), address) = split_address(text).ok_or_else(|| {
            let usages: Vec<&str> = SuiteInfo::all().map(|info| info.usage).collect();
            Error::Choice(format!("\"{}\" is no suite of tasks; give {}", excerpt(text), usages.join(" or ")))
        })?;
        open(address)
    }
}

impl Deref for Tasks {
    type Target = dyn TaskSuite;

    fn deref(&self) -> &Self::Target {
        &*self.0
    }
}

impl SuiteInfo {
    /// Every named suite.
    pub fn all() -> impl Iterator<Item = &'static Self> {
        NAMED_SUITES.iter().map(|(info, _)| info)
    }

    /// The suite with exactly this name, which may stand wherever the path of a task file can.
    pub fn named(name: impl AsRef<Path>) -> Option<&'static Self> {
        Self::all().find(|info| Path::new(info.name) == name.as_ref())
    }

    /// The suite that [`Tasks::open`] would open for `text`.
    pub fn of_address(text: &str) -> Option<&'static Self> {
        split_address(text).map(|((info, _), _)| info)
    }
}

/// An empty address is refused, so that an unset variable in `NAME:$SERVERS` is noticed.
fn split_address(text: &str) -> Option<(&'static (SuiteInfo, Open), &str)> {
    let (name, address) = text.trim().split_once(':')?;
    let suite = NAMED_SUITES.iter().find(|(info, _)| info.name.eq_ignore_ascii_case(name))?;
    address.contains(|c: char| c != ',' && !c.is_whitespace()).then_some((suite, address))
}

impl Serialize for SuiteInfo {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.wire_name)
    }
}

impl<'de> Deserialize<'de> for &'static SuiteInfo {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        let unknown = || de::Error::custom(format_args!("this release has no suite of tasks \"{}\"", excerpt(&name)));
        SuiteInfo::all().find(|info| info.wire_name == name).ok_or_else(unknown)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_suite_is_opened_by_its_name_and_address() {
        let tasks = Tasks::open(" AndroidWorld:http://127.0.0.1:1#a, http://127.0.0.1:2,").unwrap();
        assert_eq!(tasks.serials(), ["a", "emulator-5554"]);
        assert_eq!(tasks.info(), SuiteInfo::named("androidworld"));
        for text in ["androidworld", "androidworld:", "androidworld: ,", "adb:a", ""] {
            assert_eq!(SuiteInfo::of_address(text), None, "{text}");
            assert!(Tasks::open(text).err().unwrap().to_string().ends_with("give androidworld:URL#SERIAL"), "{text}");
        }
        assert!(Tasks::open("androidworld:5000").err().unwrap().to_string().contains("is no address such as"));
        assert_eq!(SuiteInfo::named("./androidworld"), None);
    }

    #[test]
    fn a_suite_is_serialised_as_its_wire_name() {
        let info = SuiteInfo::named("androidworld").unwrap();
        assert_eq!(serde_json::to_string(info).unwrap(), r#""android_world""#);
        assert_eq!(serde_json::from_str::<&SuiteInfo>(r#""android_world""#).unwrap(), info);
        assert!(serde_json::from_str::<&SuiteInfo>(r#""other""#).is_err());
    }
}
