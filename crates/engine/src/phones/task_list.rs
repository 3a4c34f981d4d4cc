//! Files of tasks, and the seeds of tasks that are not the simulator's.

use std::path::Path;

use anyhow::{Context, Result, bail};
use tapwright_agent::Task;
use tapwright_pool::{TaskFile, TaskList};
use tapwright_sim::Seeds;

use crate::files::read_text;

/// With the file's text.
pub fn read_tasks(path: &Path, has_judge: bool) -> Result<(TaskFile, String)> {
    let text = read_text(path)?;
    let file = TaskFile::parse(&text).with_context(|| path.display().to_string())?;
    if let Some(name) = file.judged_task().filter(|_| !has_judge) {
        bail!("{}: {name} is checked by a judge; give --judge openai:URL#MODEL", path.display());
    }
    Ok((file, text))
}

/// The instance of `name` that `number` draws. The splits share no seed, and all fit a phone's 32-bit shell.
pub fn draw_task(list: &TaskList, name: &str, seeds: Seeds, number: u64) -> Task {
    const SPLIT_SIZE: u64 = 1 << 29;
    let (split, number) = match seeds {
        Seeds::Test => (0, number.wrapping_add(list.first_test_seed)),
        Seeds::Validation => (1, number),
        Seeds::Training => (2, number),
    };
    Task::new(name, split * SPLIT_SIZE + number % SPLIT_SIZE)
}
