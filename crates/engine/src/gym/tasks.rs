//! Which task a reset sets up.

use std::borrow::Cow;

use anyhow::{Result, ensure};
use rand::Rng;
use rand::seq::IndexedRandom;
use tapwright_agent::Task;
use tapwright_pool::TaskList;
use tapwright_sim::{Seeds, Split, Template};

use super::{GymConfig, ResetOptions};
use crate::catalogue::Catalogue;
use crate::error::UsageError;
use crate::phones::draw_task;

/// `drawn` is what a reset chooses from unless it names a template. It is never empty.
pub enum GymTasks {
    Simulator { catalogue: Catalogue, drawn: Vec<Template> },
    Listed { list: TaskList, drawn: Vec<String> },
}

impl GymTasks {
    /// The simulator's templates, unless there is a `list`.
    pub fn new(config: &GymConfig, catalogue: Catalogue, list: Option<TaskList>) -> Result<Self> {
        let Some(list) = list else {
            let is_unset = config.templates.is_empty() && catalogue.apps.is_empty();
            let drawn = select(&catalogue, config.split.or(is_unset.then_some(Split::Instance)), &config.templates)?;
            return Ok(Self::Simulator { catalogue, drawn });
        };
        ensure!(config.split.is_none(), only_for_simulator("split"));
        config.templates.iter().try_for_each(|name| check_listed(&list, name))?;
        let drawn = match (config.templates.is_empty(), config.validation) {
            (false, _) => config.templates.clone(),
            (true, false) => list.training.clone(),
            (true, true) => list.validation.clone(),
        };
        let purpose = if config.validation { "validation" } else { "training" };
        ensure!(!drawn.is_empty(), UsageError::new(format!("no task is for {purpose}; name one as the template")));
        Ok(Self::Listed { list, drawn })
    }

    pub fn names(&self) -> Vec<&str> {
        match self {
            Self::Simulator { drawn, .. } => drawn.iter().map(Template::name).collect(),
            Self::Listed { drawn, .. } => drawn.iter().map(String::as_str).collect(),
        }
    }

    /// `rng` chooses the template. On the simulator, its task for `seed` is the one that `run` sets up.
    pub fn draw(&self, config: &GymConfig, options: &ResetOptions, seed: u64, rng: &mut impl Rng) -> Result<Task> {
        let ResetOptions { template: name, split, language, .. } = options;
        match self {
            Self::Simulator { catalogue, drawn } => {
                let known = name.as_ref().and_then(|name| drawn.iter().position(|it| it.name() == name));
                let choices = match (known, name, split) {
                    (Some(at), _, None) => Cow::from(&drawn[at..=at]),
                    (_, None, None) => drawn.into(),
                    _ => select(catalogue, *split, name.as_slice())?.into(),
                };
                let template = choices.choose(rng).expect("a selection is not empty");
                let task = if config.validation { Seeds::Validation.task(template, seed) } else { template.task(seed) };
                Ok(task.in_language(language.unwrap_or(config.episode.language)))
            }
            Self::Listed { list, drawn } => {
                ensure!(split.is_none(), only_for_simulator("split"));
                ensure!(language.is_none_or(|it| it.is_english()), only_for_simulator("language"));
                let name = name.as_ref().or(drawn.choose(rng)).expect("a selection is not empty");
                check_listed(list, name)?;
                Ok(draw_task(list, name, if config.validation { Seeds::Validation } else { Seeds::Training }, seed))
            }
        }
    }
}

/// A dead end, which no policy can do, is only drawn where it is named.
fn select(catalogue: &Catalogue, split: Option<Split>, names: &[String]) -> Result<Vec<Template>, UsageError> {
    let mut templates = catalogue.select(split, names).map_err(|error| UsageError::new(error.to_string()))?;
    templates.retain(|template| !template.is_dead_end() || names.iter().any(|name| name == template.name()));
    if templates.is_empty() { Err(UsageError::new("no template is left to draw from")) } else { Ok(templates) }
}

fn check_listed(list: &TaskList, name: &String) -> Result<(), UsageError> {
    let unknown = || UsageError::new(format!("there is no task {name:?}; there are {}", list.all.join(", ")));
    if list.all.contains(name) { Ok(()) } else { Err(unknown()) }
}

fn only_for_simulator(setting: &str) -> UsageError {
    UsageError::new(format!("`{setting}` is for the simulator's tasks, and not for those of a file or a suite"))
}
