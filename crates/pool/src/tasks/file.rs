//! Tasks that users write, in TOML.

use std::collections::HashSet;

use serde::Deserialize;
use tapwright_agent::{Action, Task};

use super::check::{Check, Lines, run};
use crate::error::excerpt;
use crate::{AdbPhone, Error};

const VERSION: u32 = 1;

/// A file of tasks.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TaskFile {
    /// Read by [`Header`].
    #[serde(default, rename = "version")]
    _version: u32,
    #[serde(default, rename = "task")]
    tasks: Vec<Written>,
}

/// The part that every version has.
#[derive(Deserialize)]
struct Header {
    version: Option<u32>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Written {
    name: String,
    instruction: String,
    #[serde(default, alias = "set_up", alias = "set-up")]
    setup: Lines,
    /// Opened after the set-up.
    app: Option<String>,
    #[serde(default)]
    validation: bool,
    pub check: Check,
}

impl TaskFile {
    /// Reads the text of a file, and refuses what could not run.
    pub fn parse(text: &str) -> Result<Self, Error> {
        let unreadable = |error: toml::de::Error| Error::Task(error.to_string().trim_end().to_owned());
        if let Some(version) = toml::from_str::<Header>(text).map_err(unreadable)?.version.filter(|&it| it > VERSION) {
            return Err(Error::Task(format!(
                "it has version {version}, which this release does not know; update Tapwright"
            )));
        }
        if text.lines().any(|line| line.trim() == "[task]") {
            return Err(Error::Task("each task starts with [[task]], in two pairs of brackets".to_owned()));
        }
        let file: Self = toml::from_str(text).map_err(unreadable)?;
        if file.tasks.is_empty() {
            return Err(Error::Task("it has no [[task]]".to_owned()));
        }
        let mut names = HashSet::new();
        for task in &file.tasks {
            // Saved episodes are named after it, also on disks that ignore case.
            let problem =
                if names.insert(task.name.to_lowercase()) { task.problem() } else { Some("has the name of another") };
            if let Some(problem) = problem {
                return Err(Error::Task(format!("the task \"{}\" {problem}", excerpt(&task.name))));
            }
        }
        Ok(file)
    }

    /// The tasks' names in the file's order, each with whether it is held out of training for validation.
    pub fn names(&self) -> impl Iterator<Item = (&str, bool)> {
        self.tasks.iter().map(|task| (task.name.as_str(), task.validation))
    }

    /// The name of a task that only a judge can check, if there is one.
    pub fn judged_task(&self) -> Option<&str> {
        self.tasks.iter().find(|task| task.check.judge).map(|task| task.name.as_str())
    }

    pub(super) fn get(&self, task: &Task) -> Result<&Written, Error> {
        let found = self.tasks.iter().find(|written| written.name == task.template);
        found.ok_or_else(|| Error::Task(format!("the file has no task \"{}\"", excerpt(&task.template))))
    }
}

impl Written {
    fn problem(&self) -> Option<&'static str> {
        let is_plain = |c: char| c.is_alphanumeric() || matches!(c, '.' | '_' | '-' | ' ');
        if !self.name.starts_with(char::is_alphanumeric) || !self.name.chars().all(is_plain) || self.name.len() > 200 {
            Some("needs a short name of letters, digits, spaces, `.`, `_` and `-`, since files are named after it")
        } else if self.instruction.trim().is_empty() {
            Some("has an empty instruction")
        } else {
            self.check.problem()
        }
    }

    /// Gives the instruction.
    pub fn set_up(&self, phone: &mut AdbPhone, seed: u64) -> Result<String, Error> {
        let name = &self.name;
        phone.carry_out(&Action::Home)?;
        for command in &self.setup.0 {
            let output = run(phone, "sh -e", command, seed, "")?;
            if output.code != 0 {
                let (command, code, said) = (excerpt(command), output.code, excerpt(&output.text()));
                return Err(Error::Task(format!("the set-up of {name} failed at `{command}` ({code}): {said}")));
            }
        }
        phone.forget();
        if let Some(app) = &self.app {
            phone.launch(app).map_err(|error| {
                if let Error::Task(why) = error { Error::Task(format!("{name}: {why}")) } else { error }
            })?;
        }
        // A judge has no steps to look at yet.
        match !self.check.judge && self.check.holds(phone, seed, "").map_err(|error| error_of(name, error))? {
            true => Err(Error::Task(format!("{name} is already solved at reset"))),
            false => Ok(self.instruction.trim().to_owned()),
        }
    }
}

/// A check that fails before the episode would fail after it too.
fn error_of(name: &str, error: Error) -> Error {
    if let Error::Check(why) = error { Error::Task(format!("{name}: {why}")) } else { error }
}
