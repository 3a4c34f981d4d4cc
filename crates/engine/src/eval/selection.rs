//! Which tasks an evaluation plays.

use std::collections::HashSet;

use anyhow::{Result, bail, ensure};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use tapwright_agent::Task;
use tapwright_pool::TaskList;
use tapwright_sim::{Seeds, Split, Template};

use super::config::EvalConfig;
use crate::catalogue::Catalogue;
use crate::error::UsageError;
use crate::phones::draw_task;

const DEFAULT_EPISODES_PER_TEMPLATE: usize = 10;

pub struct Selection {
    pub tasks: Vec<Task>,
    /// The names that are left without a task.
    pub left_out: Vec<String>,
    /// Whether there are so many templates that figures are given for each app.
    pub is_by_app: bool,
}

impl Selection {
    /// From the simulator's templates, unless there is a `list`.
    pub fn new(config: &EvalConfig, catalogue: &Catalogue, list: Option<&TaskList>) -> Result<Self> {
        let seeds = if config.validation { Seeds::Validation } else { Seeds::Test };
        list.map_or_else(|| Self::of_simulator(config, catalogue, seeds), |list| Self::of_list(config, seeds, list))
    }

    fn of_simulator(config: &EvalConfig, catalogue: &Catalogue, seeds: Seeds) -> Result<Self> {
        let mut templates = catalogue.select(config.split, &config.templates)?;
        ensure!(
            config.split.is_some() || !templates.is_empty(),
            UsageError::new("give --tasks FILE, or --split, --template or --apps for the simulator's tasks")
        );
        let is_asked_for = |template: &&Template| config.templates.iter().any(|name| name == template.name());
        if let Some(template) = templates.iter().filter(is_asked_for).find(|template| template.is_dead_end()) {
            bail!("{} is a dead end, which no policy can do; only `run` and training play it", template.name());
        }
        templates.retain(|template| !template.is_dead_end() && (template.needs_pixels() || !config.needs_pixels));
        ensure!(!templates.is_empty(), "none of the chosen templates needs pixels");

        let is_described = matches!(config.split, Some(Split::Described | Split::DescribedApp));
        let each = if is_described && config.templates.is_empty() { 1 } else { DEFAULT_EPISODES_PER_TEMPLATE };
        let tasks = rounds(&templates, seeds, config.seed).take(config.episodes.unwrap_or(each * templates.len()));
        let tasks = tasks.map(|task| task.in_language(config.episode.language)).collect();
        let is_by_app = config.templates.is_empty() && (is_described || catalogue.apps.len() > 1);
        Ok(Self { is_by_app, ..Self::of(tasks, &Vec::from_iter(templates.iter().map(Template::name))) })
    }

    fn of_list(config: &EvalConfig, seeds: Seeds, list: &TaskList) -> Result<Self> {
        let suite = config.episode.phones.phone.suite();
        let owner = suite.map_or("--tasks", |suite| suite.title);
        for (flag, is_unset) in [
            ("--split", config.split.is_none()),
            ("--template", config.templates.is_empty() || suite.is_some()),
            ("--needs-pixels", !config.needs_pixels),
        ] {
            ensure!(is_unset, UsageError::new(format!("{flag} is for the simulator's tasks, and {owner} has its own")));
        }
        let mut names = if config.validation { &list.validation } else { &list.all }.clone();
        if let Some(unknown) = config.templates.iter().find(|name| !names.contains(name)) {
            bail!(UsageError::new(format!("{owner} has no task {unknown}; there are {}", names.join(", "))));
        }
        names.retain(|name| config.templates.is_empty() || config.templates.contains(name));
        ensure!(!names.is_empty(), "no task has `validation = true`");
        let round = |round| names.iter().map(move |name| draw_task(list, name, seeds, config.seed.wrapping_add(round)));
        Ok(Self::of((0..).flat_map(round).take(config.episodes.unwrap_or(names.len())).collect(), &names))
    }

    fn of(tasks: Vec<Task>, names: &[impl AsRef<str>]) -> Self {
        let played: HashSet<&str> = tasks.iter().map(|task| task.template.as_str()).collect();
        let left_out =
            names.iter().map(AsRef::as_ref).filter(|name| !played.contains(name)).map(str::to_owned).collect();
        Self { tasks, left_out, is_by_app: false }
    }
}

/// One task of each template, again and again. A template's tasks are those that its whole split would have, so a part
/// of an evaluation can be repeated and compared with it.
fn rounds(templates: &[Template], seeds: Seeds, seed: u64) -> impl Iterator<Item = Task> {
    let of_split = |split: &Split| {
        let names: HashSet<&str> = templates.iter().filter(|it| it.split() == *split).map(Template::name).collect();
        let count = Some(names.len()).filter(|&count| count > 0)?;
        Some((count, split.tasks(seeds, seed).filter(move |task| names.contains(task.template.as_str()))))
    };
    let mut splits = Vec::from_iter(Split::ALL.iter().filter_map(of_split));
    // Shuffled like a split's, so that a few episodes are not all of the first app.
    let mut own = Vec::from_iter(templates.iter().filter(|template| template.split() == Split::Custom));
    own.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
    (0..).flat_map(move |round| {
        let own = own.iter().map(|template| seeds.task(template, seed.rotate_left(32) ^ round));
        Vec::from_iter(splits.iter_mut().flat_map(|(count, tasks)| tasks.take(*count)).chain(own))
    })
}
