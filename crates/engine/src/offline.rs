//! Offline evaluation: a policy's steps beside those of stored demonstrations. No phone is needed.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result, bail, ensure};
use pollster::block_on;
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::Serialize;
use tapwright_agent::{Action, Episode, Policy, parallel_map};
use tapwright_data::dataset::{DataSplit, Dataset, InstructionLevel, Member};
use tapwright_data::{StepEvaluation, StepOutcome, calibration_error};

use crate::episode::UnreadableReplies;
use crate::error::{CONCURRENCY, EPISODES, check_range};
use crate::hooks::Hooks;
use crate::policy::{BlankScreenshots, LoadedPolicy, PolicyConfig};

/// What [`evaluate_offline`] does.
#[derive(Clone, Debug, Default)]
pub struct OfflineConfig {
    /// The policy to evaluate.
    pub policy: PolicyConfig,
    /// A folder of demonstrations. If it has a `test` split, only that is used.
    pub data: PathBuf,
    /// Whether the policy is told the episode's goal or each step's own instruction.
    pub instructions: InstructionLevel,
    /// How many episodes to sample. If unset, all are used.
    pub episodes: Option<usize>,
    /// The seed of that sample.
    pub seed: u64,
    /// Uses the `validation` split in place of `test`.
    pub validation: bool,
    /// Shows the policy a grey image in place of each screenshot.
    pub blank_screenshots: bool,
    /// Episodes at once. If unset, one for each core, or 8 for a served model.
    pub jobs: Option<usize>,
}

/// The result of [`evaluate_offline`]. It serialises as `tapwright eval --data DIR --json` prints it.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct OfflineReport {
    /// The step accuracy, overall and for each kind of action.
    #[serde(flatten)]
    pub evaluation: StepEvaluation,
    /// Episodes that could not be read.
    pub damaged: usize,
    /// Episodes that are failures, or have no step of the kind that was asked for.
    pub left_out: usize,
    /// Steps at which the policy finished, and the demonstration did not.
    pub false_finishes: usize,
    /// Steps at which it chose Take Over, and the demonstration did not.
    pub gave_up: usize,
    /// The [`calibration_error`] of the chosen actions, if the policy gives a probability for each.
    pub calibration_error: Option<f64>,
    /// How many replies named no action.
    #[serde(flatten)]
    pub unreadable: UnreadableReplies,
    /// Every step that is in the figures.
    pub results: Vec<ScoredStep>,
}

/// The policy's action at one demonstrated step.
#[derive(Debug, Serialize)]
pub struct ScoredStep {
    /// The path of the episode's file in the set.
    pub episode: String,
    /// The template of that episode's task, if it has one.
    pub template: Option<String>,
    /// The seed of that task.
    pub seed: Option<u64>,
    /// The step's number among the episode's scored steps, from 1.
    pub step: usize,
    /// Whether the action matches the demonstrated one.
    pub success: bool,
    /// Whether it matches and, for a touch, also lands on the demonstrated element.
    pub strict_success: bool,
    /// Why it does not match.
    pub cause: Option<String>,
    /// The policy's action.
    pub action: Action,
    /// The probability that the policy gave it, if it has probabilities.
    pub probability: Option<f32>,
    /// The demonstrated action.
    pub expected: Action,
    #[serde(skip)]
    outcome: StepOutcome,
}

/// Compares a policy's action with the demonstrated one at every step of stored episodes.
pub fn evaluate_offline(config: &OfflineConfig, hooks: &Hooks) -> Result<OfflineReport> {
    check_range("episodes", config.episodes, EPISODES)?;
    check_range("jobs", config.jobs, CONCURRENCY)?;
    let (folder, members, policy) = (&config.data, members(config, hooks)?, config.policy.open(hooks)?);
    let (progress, has_failed) = (hooks.counter("episodes", members.len()), AtomicBool::new(false));
    let score = |member: &Member| {
        hooks.cancel.check()?;
        if has_failed.load(Ordering::Relaxed) {
            return Ok(None);
        }
        let episode = member.recorded(config.instructions);
        let episode = episode.inspect_err(|damage| hooks.info(format_args!("damaged: {damage}")));
        let name = member.path.strip_prefix(folder).ok().filter(|it| *it != Path::new("")).unwrap_or(&member.path);
        let steps = episode.ok().map(|episode| score_steps(config, &policy, &episode, name)).transpose();
        if steps.is_err() {
            // A cancelled wait for a served model comes back as a fault.
            hooks.cancel.check()?;
            has_failed.store(true, Ordering::Relaxed);
        }
        progress.add(1);
        steps.with_context(|| member.path.display().to_string())
    };
    let scored = parallel_map(&members, config.jobs.unwrap_or(policy.default_concurrency()), score);

    let scored: Vec<_> = scored.into_iter().filter_map(Result::transpose).collect::<Result<_>>()?;
    let outcomes = |steps: &Vec<ScoredStep>| steps.iter().map(|step| step.outcome).collect();
    let evaluation = StepEvaluation::of(&Vec::from_iter(scored.iter().map(outcomes)));
    let (damaged, left_out) = (members.len() - scored.len(), scored.len() - evaluation.episodes);
    let results = Vec::from_iter(scored.into_iter().flatten());
    let unreadable = UnreadableReplies::among(results.iter().map(|step| &step.action));
    let only_by_policy =
        |is_it: fn(&Action) -> bool| results.iter().filter(|it| is_it(&it.action) && !is_it(&it.expected)).count();
    let false_finishes = only_by_policy(|action| matches!(action, Action::Finish { .. }));
    let gave_up = only_by_policy(|action| matches!(action, Action::TakeOver { .. }));
    let choices: Option<Vec<_>> = results.iter().map(|step| Some((step.probability?, step.success))).collect();
    let calibration_error = choices.and_then(|choices| calibration_error(&choices));
    match (evaluation.episodes, config.instructions) {
        (0, InstructionLevel::Low) => bail!("no step of {} has an instruction of its own", folder.display()),
        (0, _) => bail!("every episode of {} is a failure, or damaged", folder.display()),
        _ => Ok(OfflineReport {
            evaluation,
            damaged,
            left_out,
            false_finishes,
            gave_up,
            calibration_error,
            unreadable,
            results,
        }),
    }
}

/// Of a set that has parts, only the one that is for measuring.
fn members(config: &OfflineConfig, hooks: &Hooks) -> Result<Vec<Member>> {
    let folder = &config.data;
    let (set, part) = (Dataset::open(folder)?, if config.validation { DataSplit::Validation } else { DataSplit::Test });
    let mut members = set.in_splits(&[part]);
    ensure!(!members.is_empty() || !config.validation, "{} has no part `validation`", folder.display());
    if members.is_empty() {
        members = set.members().to_vec();
        if members.iter().any(|member| member.split == DataSplit::Train) {
            hooks.warn("the set has no part `test`, so episodes for training are scored");
        }
    } else if members.len() < set.members().len() {
        hooks.info(format_args!("scoring the {} episode(s) in `{}`", members.len(), part.name()));
    }
    if let Some(count) = config.episodes {
        members.shuffle(&mut ChaCha8Rng::seed_from_u64(config.seed));
        members.truncate(count);
    }
    Ok(members)
}

/// Teacher forcing: each step is asked with the demonstrated steps before it, whatever the policy made of those.
fn score_steps(
    config: &OfflineConfig,
    policy: &LoadedPolicy,
    episode: &Episode,
    file: &Path,
) -> Result<Vec<ScoredStep>> {
    let mut rng = ChaCha8Rng::seed_from_u64(config.seed);
    let policy = || policy.for_episode(episode.task.as_ref());
    let mut outcomes = Vec::new();
    for ((mut turn, _), step) in episode.turns().zip(&episode.steps) {
        turn.seed = rng.next_u64();
        let decisions = match config.blank_screenshots {
            true => block_on(BlankScreenshots(policy()?).act(&[&turn])),
            false => block_on(policy()?.act(&[&turn])),
        };
        let decision = decisions?.pop().context("the policy gave no decision")?;
        let outcome = StepOutcome::of_decision(&decision, step);
        outcomes.push(ScoredStep {
            episode: file.to_string_lossy().into_owned(),
            template: episode.task.as_ref().map(|task| task.template.clone()),
            seed: episode.task.as_ref().map(|task| task.seed),
            step: outcomes.len() + 1,
            success: outcome.is_right(),
            strict_success: outcome.is_strictly_right(),
            cause: match &decision.action {
                Action::Unreadable { cause } => Some(format!("the reply is unreadable: {cause}")),
                _ => outcome.cause().map(str::to_owned),
            },
            probability: decision.choices.first().map(|choice| choice.probability),
            action: decision.action,
            expected: step.decision.action.clone(),
            outcome,
        });
    }
    Ok(outcomes)
}
