//! `tapwright bench steps`: how often a policy does what the simulator's expert does, one step at a time.

use anyhow::Result;
use rand::SeedableRng;
use rand::seq::IteratorRandom;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use serde::Serialize;
use tapwright_agent::{Action, RunSettings, Task, play};
use tapwright_engine::{Hooks, LoadedPolicy};
use tapwright_sim::{Expert, Seeds, SimPhone, Split, Template};

use crate::figures::Figures;

#[derive(Serialize)]
struct Report {
    steps: usize,
    right: usize,
    /// The kind of action is the expert's, whatever its element or text.
    right_kind: usize,
    unreadable: usize,
}

/// Scores `count` steps, each drawn from an episode of its own.
pub fn run(policy: &LoadedPolicy, split: Split, seeds: Seeds, count: usize, hooks: &Hooks) -> Result<Figures> {
    let progress = hooks.counter("steps", count);
    let can_be_done = |task: &Task| Template::named(&task.template).is_some_and(|it| !it.is_dead_end());
    // Tasks come template by template, so a few steps are drawn from many more tasks.
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    let many = count.max(split.templates().len());
    let tasks = split.tasks(seeds, 0).filter(can_be_done).take(many).sample(&mut rng, count);
    let pairs = tasks.par_iter().map(|task| one_step(policy, task).inspect(|_| progress.add(1)));
    let pairs = pairs.collect::<Result<Vec<_>>>()?;

    let count = |holds: fn(&Action, &Action) -> bool| pairs.iter().filter(|[own, shown]| holds(own, shown)).count();
    let report = Report {
        steps: pairs.len(),
        right: count(|own, shown| own.matches(shown)),
        right_kind: count(|own, shown| std::mem::discriminant(own) == std::mem::discriminant(shown)),
        unreadable: count(|own, _| matches!(own, Action::Unreadable { .. })),
    };
    Figures::new(&report, table)
}

fn table(&Report { steps, right, right_kind, unreadable }: &Report) -> String {
    let share = 100.0 * right as f64 / steps as f64;
    format!("{right} of {steps} steps right ({share:.1}%), {right_kind} of the right kind, {unreadable} unreadable")
}

/// The policy's action and the expert's.
fn one_step(policy: &LoadedPolicy, task: &Task) -> Result<[Action; 2]> {
    let settings = RunSettings::for_policy(&policy.for_episode(None)?, task.seed);
    let episode = pollster::block_on(play(&mut SimPhone::new(0), &Expert::new(task)?, task, settings))?;
    let drawn = episode.turns().choose(&mut ChaCha8Rng::seed_from_u64(task.seed));
    let (turn, shown) = drawn.expect("an episode has a step");
    Ok([policy.decide(&turn, &Hooks::default())?.action, shown.action.clone()])
}
