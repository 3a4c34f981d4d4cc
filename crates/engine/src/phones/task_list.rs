//! The names of tasks that are not the simulator's, and their seeds.

use std::path::Path;

use anyhow::{Context, Result, bail};
use tapwright_agent::Task;
use tapwright_pool::TaskFile;
use tapwright_sim::Seeds;

use crate::files::read_text;

/// Stands for its tasks, where a file of tasks could be named.
pub const ANDROID_WORLD: &str = "androidworld";
/// The seed with which MobileRL measured AndroidWorld.
const ANDROID_WORLD_TEST_SEED: u64 = 30;

/// The tasks of a file or of a suite.
#[derive(Clone)]
pub struct TaskList {
    pub all: Vec<String>,
    pub training: Vec<String>,
    pub validation: Vec<String>,
    first_test_seed: u64,
}

/// With the file's text.
pub fn read_tasks(path: &Path, has_judge: bool) -> Result<(TaskFile, String)> {
    let text = read_text(path)?;
    let file = TaskFile::parse(&text).with_context(|| path.display().to_string())?;
    if let Some(name) = file.judged_task().filter(|_| !has_judge) {
        bail!("{}: {name} is checked by a judge; give --judge openai:URL#MODEL", path.display());
    }
    Ok((file, text))
}

impl TaskList {
    pub fn of_file(file: &TaskFile) -> Self {
        let names =
            |is_wanted: fn(bool) -> bool| file.names().filter(|it| is_wanted(it.1)).map(|it| it.0.to_owned()).collect();
        let (training, validation) = (names(|held_out| !held_out), names(|held_out| held_out));
        Self { all: names(|_| true), training, validation, first_test_seed: 0 }
    }

    pub fn of_android_world(all: Vec<String>) -> Self {
        Self { training: all.clone(), validation: all.clone(), all, first_test_seed: ANDROID_WORLD_TEST_SEED }
    }

    /// The instance of `name` that `number` draws. The sets share no seed, and all fit a phone's 32-bit shell.
    pub fn task(&self, name: &str, seeds: Seeds, number: u64) -> Task {
        const SET_SIZE: u64 = 1 << 29;
        let (set, number) = match seeds {
            Seeds::Test => (0, number.wrapping_add(self.first_test_seed)),
            Seeds::Validation => (1, number),
            Seeds::Training => (2, number),
        };
        Task::new(name, set * SET_SIZE + number % SET_SIZE)
    }
}

