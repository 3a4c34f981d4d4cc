//! Turns demonstrations and rehearsal examples into the model's steps.

use rand::seq::index;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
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

/// With a limit on the demonstrations for training, this many times fewer give the held-out loss.
const TRAINING_PER_VALIDATION: usize = 10;

/// The indices of a split's demonstrations: all of them, or with a `limit` a fixed sample.
pub fn sample_of(material: &impl Material, split: Purpose, limit: Option<usize>) -> Vec<usize> {
    let limit = limit.map(|it| if split == Purpose::Training { it } else { it.div_ceil(TRAINING_PER_VALIDATION) });
    let count = material.count(split);
    match limit.filter(|&limit| limit < count) {
        // A stride could meet the same few templates again and again.
        Some(limit) => index::sample(&mut ChaCha8Rng::seed_from_u64(0), count, limit).into_vec(),
        None => (0..count).collect(),
    }
}

/// Calls `map` in parallel for the demonstrations of the split that `indices` name, with the model, the position among
/// `indices` and the episode. A checkpoint that is saved meanwhile stores `stage_state`.
pub fn map_demonstrations<Model: Trainable, T: Send>(
    context: &mut Context<Model>,
    (material, split, indices): (&impl Material, Purpose, &[usize]),
    activity: &str,
    stage_state: &impl Serialize,
    map: impl Fn(&Model, usize, &Episode) -> Result<T, Error> + Sync,
) -> Result<Vec<T>, Error> {
    let (count, mut results) = (indices.len(), Vec::new());
    while results.len() < count {
        context.progress(activity, results.len(), count);
        let (model, end) =
            (&context.model, count.min(results.len() + EPISODES_PER_CORE * rayon::current_num_threads()));
        let load = |at: usize| map(model, at, &material.demonstration(split, indices[at]).map_err(Error::Material)?);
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

impl<Step> Dataset<Step> {
    pub fn extend(&mut self, encoded: impl IntoIterator<Item = Result<Step, tapwright_policy::Error>>) {
        for step in encoded {
            step.map_or_else(|error| self.rejected.push(error), |step| self.steps.push(step));
        }
    }
}

/// Encodes demonstrations. `targets` gives the answers to train on for one step, from the position of its episode,
/// its index in that episode, and the demonstrated action without reasoning.
pub fn load_dataset<Model: Trainable>(
    context: &mut Context<Model>,
    source: (&impl Material, Purpose, &[usize]),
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
    dataset.extend(encoded.into_iter().flatten());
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
