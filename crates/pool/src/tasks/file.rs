//! Tasks that users write, in TOML.

use std::collections::HashSet;

use serde::Deserialize;
use tapwright_agent::{Action, Task};

use super::check::{Check, Lines, run};
use super::suite::{Judge, TaskList, TaskSuite};
use crate::error::{Error, excerpt};
use crate::phone::AdbPhone;

const VERSION: u32 = 1;

/// A file of tasks.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TaskFile {
    /// Read by [`Header`].
    #[serde(default, rename = "version")]
    _version: u32,
    #[serde(default, rename = "task")]
    tasks: Vec<TaskDefinition>,
}

/// The part that every version has.
#[derive(Deserialize)]
struct Header {
    version: Option<u32>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct TaskDefinition {
    name: String,
    instruction: String,
    #[serde(default)]
    setup: Lines,
    /// Opened after the set-up.
    app: Option<String>,
    #[serde(default)]
    validation: bool,
    check: Check,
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

    /// The same names, by what they are used for.
    pub fn task_list(&self) -> TaskList {
        let names =
            |is_wanted: fn(bool) -> bool| self.names().filter(|it| is_wanted(it.1)).map(|it| it.0.to_owned()).collect();
        let (training, validation) = (names(|held_out| !held_out), names(|held_out| held_out));
        TaskList { all: names(|_| true), training, validation, first_test_seed: 0 }
    }

    /// The name of a task that only a judge can check, if there is one.
    pub fn judged_task(&self) -> Option<&str> {
        self.tasks.iter().find(|task| task.check.judge).map(|task| task.name.as_str())
    }

    fn get(&self, task: &Task) -> Result<&TaskDefinition, Error> {
        let found = self.tasks.iter().find(|definition| definition.name == task.template);
        found.ok_or_else(|| Error::Task(format!("the file has no task \"{}\"", excerpt(&task.template))))
    }
}

pub struct FileSuite {
    pub file: TaskFile,
    pub judge: Option<Judge>,
}

impl TaskSuite for FileSuite {
    fn task_list(&self) -> Result<Option<TaskList>, Error> {
        Ok(Some(self.file.task_list()))
    }

    fn set_up(&self, phone: &mut AdbPhone, task: &Task) -> Result<String, Error> {
        let definition = self.file.get(task)?;
        if definition.check.judge && self.judge.is_none() {
            return Err(Error::Task(format!("{} needs a judge", task.template)));
        }
        definition.set_up(phone, task.seed)
    }

    fn score(&self, phone: &mut AdbPhone, task: &Task, answer: Option<&str>) -> Result<f32, Error> {
        Ok(self.verdict(phone, task, answer)?.0)
    }

    fn verdict(&self, phone: &mut AdbPhone, task: &Task, answer: Option<&str>) -> Result<(f32, Option<String>), Error> {
        let failure = self.file.get(task)?.check.failure(phone, task.seed, answer.unwrap_or_default())?;
        Ok((failure.is_none().into(), failure))
    }

    fn judge(&self, task: &Task) -> Option<&Judge> {
        self.judge.as_ref().filter(|_| self.file.get(task).is_ok_and(|definition| definition.check.judge))
    }
}

impl TaskDefinition {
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

    /// Returns the instruction.
    fn set_up(&self, phone: &mut AdbPhone, seed: u64) -> Result<String, Error> {
        let name = &self.name;
        phone.perform(&Action::Home)?;
        for command in &self.setup.0 {
            let output = run(phone, "sh -e", command, seed, "")?;
            if output.code != 0 {
                let (command, code, printed) = (excerpt(command), output.code, excerpt(&output.text()));
                return Err(Error::Task(format!("the set-up of {name} failed at `{command}` ({code}): {printed}")));
            }
        }
        phone.forget();
        if let Some(app) = &self.app {
            phone.launch(app).map_err(|error| {
                if let Error::Task(why) = error { Error::Task(format!("{name}: {why}")) } else { error }
            })?;
        }
        // A judge has no steps to look at yet.
        match !self.check.judge
            && self.check.holds_from_the_start(phone, seed).map_err(|error| as_setup_error(name, error))?
        {
            true => Err(Error::Task(format!("{name} is already solved at reset"))),
            false => Ok(self.instruction.trim().to_owned()),
        }
    }
}

/// A check that fails before the episode would fail after it too.
fn as_setup_error(name: &str, error: Error) -> Error {
    if let Error::Check(why) = error { Error::Task(format!("{name}: {why}")) } else { error }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_misspelt_setup_key_is_refused_with_the_right_one() {
        let parse = |key: &str| {
            TaskFile::parse(&format!("[[task]]\nname = 'a'\ninstruction = 'b'\n{key} = 'true'\ncheck.answer = 'c'"))
        };
        assert_eq!(parse("setup").unwrap().tasks[0].setup.0, ["true"]);
        for key in ["set_up", "set-up"] {
            let message = parse(key).unwrap_err().to_string();
            assert!(message.contains(&format!("unknown field `{key}`")) && message.contains("`setup`"), "{message}");
        }
    }
}
