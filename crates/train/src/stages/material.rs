//! What the supervised stages learn from.

use rand::Rng;
use rayon::prelude::*;
use serde::Serialize;
use tapwright_agent::{Decision, Episode, Example, Fault, Policy};
use tapwright_policy::Trainable;

use crate::dice::{Use, dice};
use crate::{BoxError, Error, Purpose, Trainer};

/// Episodes for each core between two pauses. Their screenshots are most of the memory that reading takes.
const EPISODES_AT_ONCE: usize = 16;

/// Demonstrations, a teacher and single-step examples. The same arguments must always give the same result.
pub trait Material: Sync {
    /// How many demonstrations there are.
    fn count(&self, purpose: Purpose) -> usize;

    /// One of them.
    fn demonstration(&self, purpose: Purpose, index: usize) -> Result<Episode, BoxError>;

    /// The policy that proposes reasoning for the steps of `demonstration`.
    fn teacher(&self, demonstration: &Episode) -> Result<impl Policy, Fault>;

    /// An example of what the model knew before the run, and should not forget.
    fn rehearsal(&self, seed: u64) -> Example;
}

/// `work` on every demonstration, given the model and its index. `state` is what a pause meanwhile saves.
pub fn read_all<Model: Trainable, T: Send>(
    trainer: &mut Trainer<Model>,
    (material, purpose): (&impl Material, Purpose),
    activity: &str,
    state: &impl Serialize,
    work: impl Fn(&Model, usize, &Episode) -> Result<T, Error> + Sync,
) -> Result<Vec<T>, Error> {
    let (count, mut results) = (material.count(purpose), Vec::new());
    while results.len() < count {
        trainer.show(activity, results.len(), count);
        let (model, end) = (&trainer.model, count.min(results.len() + EPISODES_AT_ONCE * rayon::current_num_threads()));
        let read = |index| work(model, index, &material.demonstration(purpose, index).map_err(Error::Material)?);
        results.extend((results.len()..end).into_par_iter().with_max_len(1).map(read).collect::<Result<Vec<_>, _>>()?);
        trainer.pause(state)?;
    }
    Ok(results)
}

/// Steps to learn from, or to measure with.
pub struct Examples<Step> {
    pub steps: Vec<Step>,
    /// Why each of the others is left out.
    pub refusals: Vec<tapwright_policy::Error>,
}

/// The demonstrations' steps. `answers` gives those for one, given the index of its episode, its own index in that,
/// and what was demonstrated without its reasoning.
pub fn examples<Model: Trainable>(
    trainer: &mut Trainer<Model>,
    source: (&impl Material, Purpose),
    state: &impl Serialize,
    answers: impl Fn(usize, usize, Decision) -> Vec<Decision> + Sync,
) -> Result<Examples<Model::Step>, Error> {
    let prepared = read_all(trainer, source, "reading demonstrations", state, |model, index, episode| {
        let mut prepared = Vec::new();
        for (step, (turn, shown)) in episode.turns().enumerate() {
            let plain = Decision::new("", shown.action.clone(), &turn.observation.dump);
            prepared.extend(answers(index, step, plain).iter().map(|answer| model.prepare(&turn, answer)));
        }
        Ok(prepared)
    })?;
    let mut examples = Examples { steps: Vec::new(), refusals: Vec::new() };
    for step in prepared.into_iter().flatten() {
        step.map_or_else(|why| examples.refusals.push(why), |step| examples.steps.push(step));
    }
    Ok(examples)
}

/// `count` single-step examples for the update that `counts` names.
pub fn rehearsal<Model: Trainable>(
    trainer: &Trainer<Model>,
    material: &impl Material,
    count: usize,
    counts: [u64; 2],
) -> Vec<Model::Step> {
    let (model, mut dice) = (&trainer.model, dice(trainer.settings.seed, trainer.stage, Use::Rehearsal, counts));
    let seeds: Vec<u64> = (0..count).map(|_| dice.next_u64()).collect();
    let examples = seeds.into_par_iter().map(|seed| material.rehearsal(seed));
    examples.filter_map(|example| model.prepare(&example.turn, &example.answer()).ok()).collect()
}
