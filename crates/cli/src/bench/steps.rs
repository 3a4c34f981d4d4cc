//! `tapwright bench steps`: how often a policy does what the simulator's expert does, one step at a time.

use std::io::{self, Write};

use anyhow::Result;
use rand::SeedableRng;
use rand::seq::IteratorRandom;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use serde::Serialize;
use tapwright_agent::{Action, RunSettings, Task, play};
use tapwright_sim::{Expert, Seeds, SimPhone, Split, Template};

use crate::player::Player;
use crate::policy::PolicyFlag;
use crate::progress;

/// Count how often a policy takes the expert's step, given the expert's steps before it
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tapwright bench steps --split template --policy runs/first")]
pub struct Args {
    /// `instance` (new seeds of training templates), `template` (unseen templates) or `app` (unseen apps)
    #[arg(long, default_value = "instance")]
    split: Split,
    /// How many steps, each drawn from an episode of its own
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    steps: u32,
    /// Use the validation seeds, which are for choosing settings, and not the test seeds
    #[arg(long)]
    validation: bool,
    /// Print the counts as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    policy: PolicyFlag,
}

#[derive(Serialize)]
struct Report {
    steps: usize,
    right: usize,
    /// The kind of action is the expert's, whatever its element or text.
    right_kind: usize,
    unreadable: usize,
}

pub fn run(args: &Args) -> Result<()> {
    let (player, bar) = (args.policy.load()?, progress::counting(args.steps as usize, "steps"));
    let seeds = if args.validation { Seeds::Validation } else { Seeds::Test };
    let can_be_done = |task: &Task| Template::named(&task.template).is_some_and(|it| !it.is_dead_end());
    // Tasks come template by template, so a few steps are drawn from many more tasks.
    let (count, mut dice) = (args.steps as usize, ChaCha8Rng::seed_from_u64(0));
    let many = count.max(args.split.templates().len());
    let tasks = args.split.tasks(seeds, 0).filter(can_be_done).take(many).sample(&mut dice, count);
    let pairs = tasks.par_iter().map(|task| one_step(&player, task).inspect(|_| bar.inc(1)));
    let pairs = pairs.collect::<Result<Vec<_>>>()?;
    bar.finish_and_clear();

    let count = |holds: fn(&Action, &Action) -> bool| pairs.iter().filter(|[own, shown]| holds(own, shown)).count();
    let report = Report {
        steps: pairs.len(),
        right: count(|own, shown| own.matches(shown)),
        right_kind: count(|own, shown| std::mem::discriminant(own) == std::mem::discriminant(shown)),
        unreadable: count(|own, _| matches!(own, Action::Unreadable { .. })),
    };
    let Report { steps, right, right_kind, unreadable } = report;
    let share = 100.0 * right as f64 / steps as f64;
    let line = format!(
        "{right} of {steps} steps right ({share:.1}%), {right_kind} of the right kind, {unreadable} unreadable"
    );
    Ok(writeln!(io::stdout(), "{}", if args.json { serde_json::to_string(&report)? } else { line })?)
}

/// The policy's action and the expert's.
fn one_step(player: &Player, task: &Task) -> Result<[Action; 2]> {
    let settings = RunSettings::for_policy(&player.policy_for(None)?, task.seed);
    let episode = pollster::block_on(play(&mut SimPhone::new(0), &Expert::new(task)?, task, settings))?;
    let drawn = episode.turns().choose(&mut ChaCha8Rng::seed_from_u64(task.seed));
    let (turn, shown) = drawn.expect("an episode has a step");
    Ok([player.decide(&turn, &|_| {})?.action, shown.action.clone()])
}
