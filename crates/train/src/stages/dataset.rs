//! Turns demonstrations and rehearsal examples into the model's steps.

use rand::Rng;
use rayon::prelude::*;
use serde::Serialize;
use tapwright_agent::{Decision, Episode};
use tapwright_policy::Trainable;

use crate::error::Error;
use crate::material::Material;
use crate::rng::{Stream, derive_rng};
use crate::rollouts::Purpose;
use crate::run::Context;

/// Demonstrations that each core loads between two chances to checkpoint. Their screenshots take most of the memory.
const EPISODES_PER_CORE: usize = 16;

/// Calls `map` in parallel with the model, the index and the episode of every demonstration in the split. A checkpoint
/// that is saved meanwhile stores `stage_state`.
pub fn map_demonstrations<Model: Trainable, T: Send>(
    context: &mut Context<Model>,
    (material, split): (&impl Material, Purpose),
    activity: &str,
    stage_state: &impl Serialize,
    map: impl Fn(&Model, usize, &Episode) -> Result<T, Error> + Sync,
) -> Result<Vec<T>, Error> {
    let (count, mut results) = (material.count(split), Vec::new());
    while results.len() < count {
        context.progress(activity, results.len(), count);
        let (model, end) =
            (&context.model, count.min(results.len() + EPISODES_PER_CORE * rayon::current_num_threads()));
        let load = |index| map(model, index, &material.demonstration(split, index).map_err(Error::Material)?);
        results.extend((results.len()..end).into_par_iter().with_max_len(1).map(load).collect::<Result<Vec<_>, _>>()?);
        context.maybe_checkpoint(stage_state)?;
    }
    Ok(results)
}

pub struct Dataset<Step> {
    pub steps: Vec<Step>,
    /// The error for each target that the model cannot express.
    pub rejected: Vec<tapwright_policy::Error>,
}

/// Encodes a split. `targets` gives the answers to train on for one demonstrated step, from the index of its episode,
/// its index in that episode, and the demonstrated action without reasoning.
pub fn load_dataset<Model: Trainable>(
    context: &mut Context<Model>,
    source: (&impl Material, Purpose),
    stage_state: &impl Serialize,
    targets: impl Fn(usize, usize, Decision) -> Vec<Decision> + Sync,
) -> Result<Dataset<Model::Step>, Error> {
    let encoded =
        map_demonstrations(context, source, "reading demonstrations", stage_state, |model, index, episode| {
            let mut encoded = Vec::new();
            for (step, (turn, demonstrated)) in episode.turns().enumerate() {
                let action_only = Decision::new("", demonstrated.action.clone(), &turn.observation.dump);
                encoded.extend(targets(index, step, action_only).iter().map(|target| model.prepare(&turn, target)));
            }
            Ok(encoded)
        })?;
    let mut dataset = Dataset { steps: Vec::new(), rejected: Vec::new() };
    for step in encoded.into_iter().flatten() {
        step.map_or_else(|error| dataset.rejected.push(error), |step| dataset.steps.push(step));
    }
    Ok(dataset)
}

/// `count` rehearsal examples for the update that `counters` identify.
pub fn rehearsal_batch<Model: Trainable>(
    context: &Context<Model>,
    material: &impl Material,
    count: usize,
    counters: [u64; 2],
) -> Vec<Model::Step> {
    let model = &context.model;
    let mut rng = derive_rng(context.settings.seed, context.stage, Stream::Rehearsal, counters);
    let seeds: Vec<u64> = (0..count).map(|_| rng.next_u64()).collect();
    let examples = seeds.into_par_iter().map(|seed| material.rehearsal(seed));
    examples.filter_map(|example| model.prepare(&example.turn, &example.answer()).ok()).collect()
}
