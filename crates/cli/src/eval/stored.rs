//! `eval --data`: a policy's steps beside those of stored demonstrations. No phone is needed.

use std::fmt::Write as _;
use std::io::{self, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result, bail, ensure};
use pollster::block_on;
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::Serialize;
use tapwright_agent::{Action, Episode, Policy};
use tapwright_data::sets::{Instructions, Member, Part, Set};
use tapwright_data::{StepEvaluation, StepOutcome, StepScore};

use super::Args;
use super::report::bar;
use super::unreadable::Unreadable;
use crate::player::{Blindfolded, Player};
use crate::progress::{Logged, counting};
use crate::{note, threads};

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    evaluation: StepEvaluation,
    /// Episodes that could not be read.
    damaged: usize,
    /// Episodes that are failures, or have no step of the kind that was asked for.
    left_out: usize,
    #[serde(flatten)]
    unreadable: Unreadable,
    results: Vec<Scored>,
}

/// One step.
#[derive(Serialize)]
struct Scored {
    /// Its file's path in the set.
    episode: String,
    /// Of that episode's task, if it has one.
    template: Option<String>,
    seed: Option<u64>,
    /// From 1, among the episode's steps that are scored.
    step: usize,
    success: bool,
    strict_success: bool,
    cause: Option<String>,
    action: Action,
    expected: Action,
    #[serde(skip)]
    outcome: StepOutcome,
}

pub fn run(args: &Args, folder: &Path) -> Result<()> {
    let (members, player) = (members(args, folder)?, args.episode.player.load()?);
    let (progress, has_failed) = (Logged::new(counting(members.len(), "episodes")), AtomicBool::new(false));
    let score = |member: &Member| {
        if has_failed.load(Ordering::Relaxed) {
            return Ok(None);
        }
        let episode = member.recorded(args.instructions.unwrap_or_default());
        let episode = episode.inspect_err(|damage| progress.bar.suspend(|| note(format_args!("damaged: {damage}"))));
        let name = member.path.strip_prefix(folder).ok().filter(|it| *it != Path::new("")).unwrap_or(&member.path);
        let outcomes = episode.ok().map(|episode| outcomes(args, &player, &episode, name)).transpose();
        has_failed.fetch_or(outcomes.is_err(), Ordering::Relaxed);
        progress.inc(1);
        outcomes.with_context(|| member.path.display().to_string())
    };
    let scored = threads::side_by_side(&members, args.jobs.map_or(player.usual_jobs(), usize::from), score);
    drop(progress);

    let scored: Vec<_> = scored.into_iter().filter_map(Result::transpose).collect::<Result<_>>()?;
    let outcomes = |steps: &Vec<Scored>| steps.iter().map(|step| step.outcome).collect();
    let evaluation = StepEvaluation::of(&Vec::from_iter(scored.iter().map(outcomes)));
    let (damaged, left_out) = (members.len() - scored.len(), scored.len() - evaluation.episodes);
    let results = Vec::from_iter(scored.into_iter().flatten());
    let unreadable = Unreadable::among(results.iter().map(|step| &step.action));
    unreadable.remark().filter(|_| args.json).inspect(|remark| note(format_args!("warning: {remark}")));
    let report = Report { evaluation, damaged, left_out, unreadable, results };
    match (report.evaluation.episodes, args.instructions) {
        (0, Some(Instructions::Low)) => bail!("no step of {} has an instruction of its own", folder.display()),
        (0, _) => bail!("every episode of {} is a failure, or damaged", folder.display()),
        _ => {
            Ok(writeln!(io::stdout(), "{}", if args.json { serde_json::to_string(&report)? } else { table(&report)? })?)
        }
    }
}

/// Of a set that has parts, only the one that is for measuring.
fn members(args: &Args, folder: &Path) -> Result<Vec<Member>> {
    let (set, part) = (Set::open(folder)?, if args.validation { Part::Validation } else { Part::Test });
    let mut members = set.of(&[part]);
    ensure!(!members.is_empty() || !args.validation, "{} has no part `validation`", folder.display());
    if members.is_empty() {
        members = set.members().to_vec();
        if members.iter().any(|member| member.part == Part::Train) {
            note("warning: the set has no part `test`, so episodes for training are scored");
        }
    } else if members.len() < set.members().len() {
        note(format_args!("scoring the {} episode(s) in `{}`", members.len(), part.name()));
    }
    if let Some(count) = args.episodes {
        members.shuffle(&mut ChaCha8Rng::seed_from_u64(args.seed));
        members.truncate(count as usize);
    }
    Ok(members)
}

/// Each step is asked with the demonstrated steps before it, whatever the policy made of those.
fn outcomes(args: &Args, player: &Player, episode: &Episode, file: &Path) -> Result<Vec<Scored>> {
    let mut dice = ChaCha8Rng::seed_from_u64(args.seed);
    let policy = || player.policy_for(episode.task.as_ref());
    let mut outcomes = Vec::new();
    for ((mut turn, _), step) in episode.turns().zip(&episode.steps) {
        turn.chance = dice.next_u64();
        let decisions = match args.blank_screenshots {
            true => block_on(Blindfolded(policy()?).act(&[&turn])),
            false => block_on(policy()?.act(&[&turn])),
        };
        let decision = decisions?.pop().context("the policy gave no decision")?;
        let outcome = StepOutcome::of_decision(&decision, step);
        outcomes.push(Scored {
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
            action: decision.action,
            expected: step.decision.action.clone(),
            outcome,
        });
    }
    Ok(outcomes)
}

fn table(Report { evaluation, damaged, left_out, unreadable, .. }: &Report) -> Result<String> {
    let StepEvaluation { overall, episodes, episode_accuracy, actions, .. } = evaluation;
    let mut text = format!("{:<10}  {:>6}  {:>6}  {:>6}\n", "action", "steps", "kind", "right");
    for (name, StepScore { steps, step_accuracy, type_accuracy, .. }) in actions {
        let (kind, right) = (100.0 * type_accuracy, 100.0 * step_accuracy);
        writeln!(text, "{name:<10}  {steps:>6}  {kind:>5.1}%  {right:>5.1}%  {}", bar(*step_accuracy))?;
    }
    let StepScore { steps, step_accuracy, confidence_interval: [low, high], type_accuracy, strict_accuracy, .. } =
        *overall;
    let [right, low, high, kind, strict, flawless] =
        [step_accuracy, low, high, type_accuracy, strict_accuracy, *episode_accuracy].map(|share| 100.0 * share);
    write!(
        text,
        "\nRight in {right:.1}% of {steps} steps (95% interval {low:.1} to {high:.1}); {kind:.1}% of the right kind; \
         {strict:.1}% where touches must land on their element\nEvery step right in {flawless:.1}% of {episodes} episodes"
    )?;
    unreadable.remark().map_or(Ok(()), |remark| write!(text, "\n{remark}"))?;
    if damaged + left_out > 0 {
        write!(text, "\nNot counted: {damaged} damaged episode(s), and {left_out} that failed or have no such step")?;
    }
    Ok(text)
}
