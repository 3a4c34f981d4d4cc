//! Which tasks an evaluation plays.

use std::collections::HashSet;

use anyhow::{Result, ensure};
use tapwright_agent::Task;
use tapwright_pool::TaskList;
use tapwright_sim::Seeds;

use super::config::EvalConfig;
use crate::error::UsageError;
use crate::phones::draw_task;

const DEFAULT_EPISODES_PER_TEMPLATE: usize = 10;

pub struct Selection {
    pub tasks: Vec<Task>,
    /// The names that are left without a task.
    pub left_out: Vec<String>,
}

impl Selection {
    /// From the simulator's templates, unless there is a `list`.
    pub fn new(config: &EvalConfig, list: Option<&TaskList>) -> Result<Self> {
        let seeds = if config.validation { Seeds::Validation } else { Seeds::Test };
        list.map_or_else(|| Self::of_simulator(config, seeds), |list| Self::of_list(config, seeds, list))
    }

    fn of_simulator(config: &EvalConfig, seeds: Seeds) -> Result<Self> {
        let split = config.split.ok_or(UsageError::new("give --tasks FILE, or --split for the simulator's tasks"))?;
        let templates = split.templates().into_iter().filter(|it| it.needs_pixels() || !config.needs_pixels);
        let names: Vec<&str> = templates.map(|template| template.name()).collect();
        ensure!(!names.is_empty(), "no template of the split `{split}` needs pixels");
        let count = config.episodes.unwrap_or(DEFAULT_EPISODES_PER_TEMPLATE * names.len());
        let tasks = split.tasks(seeds, config.seed).filter(|task| names.contains(&task.template.as_str()));
        Ok(Self::of(tasks.take(count).collect(), &names))
    }

    fn of_list(config: &EvalConfig, seeds: Seeds, list: &TaskList) -> Result<Self> {
        let owner = config.episode.phones.phone.suite().map_or("--tasks", |suite| suite.title);
        ensure!(
            config.split.is_none(),
            UsageError::new(format!("--split is for the simulator's tasks, and {owner} has its own"))
        );
        let names = if config.validation { &list.validation } else { &list.all };
        ensure!(!names.is_empty(), "no task has `validation = true`");
        let round = |round| names.iter().map(move |name| draw_task(list, name, seeds, config.seed.wrapping_add(round)));
        Ok(Self::of((0..).flat_map(round).take(config.episodes.unwrap_or(names.len())).collect(), names))
    }

    fn of(tasks: Vec<Task>, names: &[impl AsRef<str>]) -> Self {
        let played: HashSet<&str> = tasks.iter().map(|task| task.template.as_str()).collect();
        let left_out =
            names.iter().map(AsRef::as_ref).filter(|name| !played.contains(name)).map(str::to_owned).collect();
        Self { tasks, left_out }
    }
}
