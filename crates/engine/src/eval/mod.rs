//! A policy's success rate on a set of tasks.

mod comparison;
mod config;
mod evaluator;
mod folder;
mod page;
mod report;
mod selection;

use anyhow::{Result, ensure};
pub use comparison::{ChangedEpisode, Comparison, compare};
pub use config::EvalConfig;
use evaluator::Evaluator;
use folder::EvalFolder;
pub use report::{EvalReport, ScoredEpisode, UnscoredEpisode};
use selection::Selection;
use tapwright_pool::TaskList;
use tapwright_queue::{DispatchConfig, RunStats};

use crate::catalogue::Catalogue;
use crate::episode::EpisodeConfig;
use crate::error::{CONCURRENCY, EPISODES, UsageError, check_range};
use crate::hooks::{Event, Hooks};
use crate::phones::read_tasks;
use crate::policy::{PolicySpec, served};
use crate::remote::{QueueConfig, RunSpec, TaskSpec};

/// Plays a set of tasks and scores the policy on them.
///
/// An evaluation that is cancelled, or that loses episodes to faults, still gives its report. Call
/// [`EvalReport::ensure_complete`] before you quote its figures.
pub fn evaluate(config: &EvalConfig, hooks: &Hooks) -> Result<EvalReport> {
    check_range("episodes", config.episodes, EPISODES)?;
    check_range("jobs", config.jobs, CONCURRENCY)?;
    config.episode.check()?;
    ensure!(
        config.episode.judge.is_none() || config.episode.tasks.is_some(),
        UsageError::new("--judge is for the tasks of a file; give --tasks")
    );
    let catalogue = config.episode.catalogue()?;
    if config.episode.has_suite() && !config.episode.uses_step_budget {
        hooks.warn("--max-steps replaces each task's own step budget, so the figures are not the benchmark's");
    }
    match &config.queue {
        None => locally(config, &catalogue, hooks),
        Some(queue) => on_workers(config, &catalogue, queue, hooks),
    }
}

/// Nothing is loaded or started before it is sure that there is something to play, and that it can be saved.
fn locally(config: &EvalConfig, catalogue: &Catalogue, hooks: &Hooks) -> Result<EvalReport> {
    let EpisodeConfig { tasks: file, judge, policy, phones, .. } = &config.episode;
    let phones_have_tasks = phones.phone.suite().is_some();
    let early_plan = if phones_have_tasks { config.episode.plan(hooks)? } else { None };
    let list = match (&early_plan, file) {
        (Some(plan), _) => plan.task_list.clone(),
        (None, Some(file)) => Some(read_tasks(file, judge.is_some())?.0.task_list()),
        (None, None) => None,
    };
    let (selection, folder) = prepare(config, catalogue, list.as_ref(), hooks)?;
    let evaluator = Evaluator::new(config, &selection, folder.as_ref(), hooks);
    if evaluator.is_done() {
        return Ok(evaluator.report());
    }
    let (policy, plan) =
        (policy.open(hooks)?, if phones_have_tasks { early_plan } else { config.episode.plan(hooks)? });
    policy.for_episode(selection.tasks.first())?;
    let pool = plan.map(|plan| plan.start(true, hooks)).transpose()?;
    hooks.emit(Event::Cancellable("Stopping once the episodes under way have ended."));
    Ok(evaluator.play_locally(&policy, pool.as_ref()))
}

fn on_workers(config: &EvalConfig, catalogue: &Catalogue, queue: &QueueConfig, hooks: &Hooks) -> Result<EvalReport> {
    let EpisodeConfig { tasks, judge, policy, phones, .. } = &config.episode;
    phones.source()?;
    let ((spec, weights), tasks) = (policy.spec(hooks)?, TaskSpec::new(tasks.as_deref(), judge.as_deref(), hooks)?);
    if let PolicySpec::Served { address, .. } = &spec {
        served::ensure_fit_for_queue(address)?;
    }
    let run = DispatchConfig::new(format!("eval of {}", policy.public_name()), tasks.kind());
    let mut early = matches!(tasks, TaskSpec::Suite(_)).then(|| queue.dispatch(run.clone(), hooks)).transpose()?;
    let list = early.as_mut().map_or_else(|| tasks.own_list(), |dispatcher| tasks.list(dispatcher))?;
    let (selection, folder) = prepare(config, catalogue, list.as_ref(), hooks)?;
    let evaluator = Evaluator::new(config, &selection, folder.as_ref(), hooks);
    let (report, counts) = if evaluator.is_done() {
        (evaluator.report(), RunStats::default())
    } else {
        let mut dispatcher = early.map_or_else(|| queue.dispatch(run, hooks), Ok)?;
        hooks.emit(Event::Cancellable("Stopping."));
        let report = evaluator.play_on_workers(&mut dispatcher, &RunSpec { tasks, policy: spec }.with_files(weights));
        (report, dispatcher.stats())
    };
    hooks.info(format_args!("queue: {counts}"));
    Ok(report)
}

fn prepare(
    config: &EvalConfig,
    catalogue: &Catalogue,
    list: Option<&TaskList>,
    hooks: &Hooks,
) -> Result<(Selection, Option<EvalFolder>)> {
    let selection = Selection::new(config, catalogue, list)?;
    let folder = config
        .out
        .as_deref()
        .map(|path| EvalFolder::open(path, config, catalogue, &selection.tasks, hooks))
        .transpose()?;
    Ok((selection, folder))
}
