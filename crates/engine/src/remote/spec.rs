//! What workers are told of a run: its tasks and its policy. It goes out as one more file beside the weights.

use std::path::Path;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use tapwright_pool::{SuiteInfo, TaskFile, TaskList};
use tapwright_queue::{Dispatcher, Files};

use crate::hooks::Hooks;
use crate::phones::read_tasks;
use crate::policy::{NamedFiles, PolicySpec, served};

const FILE: &str = "brief.json";

/// A run, as far as a worker needs to know it.
#[derive(Serialize, Deserialize)]
pub struct RunSpec {
    /// Where its tasks come from.
    pub tasks: TaskSpec,
    /// Who plays them.
    pub policy: PolicySpec,
}

/// Where a run's tasks come from.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TaskSpec {
    /// The simulator's templates.
    Simulator,
    /// A file of tasks.
    File {
        /// The file's contents.
        text: String,
        /// The judge's address. A worker decides whether that gets its key.
        judge: Option<String>,
    },
    /// The suite that comes with the workers' phones.
    #[serde(untagged)]
    Suite(&'static SuiteInfo),
}

impl RunSpec {
    /// All that goes out to workers: the weights and this spec.
    pub fn with_files(&self, weights: NamedFiles) -> Files {
        let own = serde_json::to_vec(self).expect("a spec is plain data");
        weights.into_iter().chain([(FILE, own)]).map(|(name, bytes)| (name.to_owned(), bytes.into())).collect()
    }

    pub(crate) fn read(files: &Files) -> Result<Self> {
        serde_json::from_slice(files.get(FILE).map_or(&[], |bytes| bytes)).context("the run's spec cannot be read")
    }
}

impl TaskSpec {
    pub(crate) const SIMULATOR: &str = "the simulator's tasks";
    pub(crate) const FILE: &str = "the tasks of a file";

    /// `tasks` is a file, or a suite's name.
    pub(crate) fn new(tasks: Option<&Path>, judge: Option<&str>, hooks: &Hooks) -> Result<Self> {
        Ok(match tasks {
            None => Self::Simulator,
            Some(name) if let Some(suite) = SuiteInfo::named(name) => Self::Suite(suite),
            Some(path) => {
                let (_, text) = read_tasks(path, judge.is_some())?;
                judge.map(|name| served::judge(name, hooks)).transpose()?;
                judge.map(served::ensure_fit_for_queue).transpose()?;
                Self::File { text, judge: judge.map(str::to_owned) }
            }
        })
    }

    pub(crate) fn kind(&self) -> &'static str {
        match self {
            Self::Simulator => Self::SIMULATOR,
            Self::File { .. } => Self::FILE,
            Self::Suite(suite) => suite.task_kind,
        }
    }

    /// `None` for the simulator's templates. A suite's tasks are only known once a worker has come.
    pub(crate) fn list(&self, dispatcher: &mut Dispatcher) -> Result<Option<TaskList>> {
        match self {
            Self::Suite(suite) => Ok(Some(suite.task_list(dispatcher.capabilities()?.task_names))),
            _ => self.own_list(),
        }
    }

    /// `None` unless they are the tasks of a file.
    pub(crate) fn own_list(&self) -> Result<Option<TaskList>> {
        let Self::File { text, .. } = self else { return Ok(None) };
        Ok(Some(TaskFile::parse(text)?.task_list()))
    }
}
