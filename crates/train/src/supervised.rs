//! Supervised training on an endless source of examples, each seen once.

use std::f64::consts::PI;

use burn::optim::AdamWConfig;
use rayon::prelude::*;
use tapwright_agent::Example;
use tapwright_policy::Trainable;

use crate::gradient;

/// Updates whose examples are made together, and sorted by length into shards with little padding.
const UPDATES_PER_ROUND: usize = 16;
const SHARDS_PER_UPDATE: usize = 4;
const EXAMPLES_PER_SHARD: usize = 12;

/// How many examples one update learns from.
pub const BATCH: usize = SHARDS_PER_UPDATE * EXAMPLES_PER_SHARD;

/// How to train.
#[derive(Clone, Debug)]
pub struct Settings {
    /// How many examples to learn from.
    pub examples: usize,
    /// The peak of a schedule that warms up and then falls along a cosine.
    pub learning_rate: f64,
    /// AdamW's decoupled decay.
    pub weight_decay: f32,
    /// The largest norm that a gradient keeps.
    pub gradient_limit: f32,
    /// How much the rationale counts in the loss, where the action counts 1.
    pub rationale_weight: f32,
}

/// The state of a run. Losses are means over the latest examples, taken before learning from them.
#[derive(Clone, Debug, Default)]
pub struct Report {
    /// Examples drawn so far.
    pub examples: usize,
    /// Of those, the ones left out because the model cannot express their answer.
    pub skipped: usize,
    /// The negative log-probability of the right action.
    pub action_loss: f32,
    /// The negative log-probability of the right rationale.
    pub rationale_loss: f32,
}

/// Why a run stopped early.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Nothing is left to learn from.
    #[error("the model can express none of the examples: {0}")]
    NoExamples(tapwright_policy::Error),
    /// The model keeps the weights from before this update.
    #[error("the gradient is not finite after {0} examples; lower the learning rate")]
    Diverged(usize),
}

/// Trains `model`, whose device must have autodiff, on `example(0)`, `example(1)` and so on.
///
/// `on_report` is called every few hundred examples; its error stops the run.
pub fn train<Model: Trainable, Stop: From<Error>>(
    model: &mut Model,
    example: impl Fn(usize) -> Example + Sync,
    settings: &Settings,
    mut on_report: impl FnMut(&Model, &Report) -> Result<(), Stop>,
) -> Result<(), Stop> {
    let mut optimiser =
        AdamWConfig::new().with_beta_2(0.99).with_epsilon(1e-8).with_weight_decay(settings.weight_decay).init();
    let mut report = Report::default();
    while report.examples < settings.examples {
        let round = report.examples..settings.examples.min(report.examples + UPDATES_PER_ROUND * BATCH);
        let prepared: Vec<_> = round.clone().into_par_iter().map(|index| model.prepare(&example(index))).collect();
        let mut refusal = None;
        let mut steps: Vec<_> =
            prepared.into_iter().filter_map(|step| step.map_err(|why| refusal = Some(why)).ok()).collect();
        if let (true, Some(why)) = (steps.is_empty(), refusal) {
            return Err(Error::NoExamples(why).into());
        }
        steps.sort_by_key(Model::length);
        let shards: Vec<&[Model::Step]> = steps.chunks(EXAMPLES_PER_SHARD).collect();

        let updates = shards.len().div_ceil(SHARDS_PER_UPDATE);
        let (mut action_loss, mut rationale_loss) = (0.0, 0.0);
        for update in 0..updates {
            // Every update gets shards from the whole range of lengths.
            let batch: Vec<_> = shards.iter().copied().skip(update).step_by(updates).collect();
            let (mut gradients, losses) = gradient::of_shards(model.network(), &batch, |network, shard| {
                let taken = Model::log_probabilities(network, shard);
                let [action, rationale] = [-taken.action.sum(), -taken.rationale.sum()];
                let losses = [&action, &rationale].map(|loss| loss.clone().into_scalar::<f32>());
                ((action + rationale * settings.rationale_weight) / BATCH as f32, losses)
            });
            let seen = round.start + update * BATCH;
            if !gradient::clip(model.network(), &mut gradients, settings.gradient_limit).is_finite() {
                return Err(Error::Diverged(seen).into());
            }
            let rate = settings.learning_rate * schedule(seen + BATCH / 2, settings.examples);
            model.set_network(optimiser.step(rate, model.network().clone(), gradients));
            for [action, rationale] in losses {
                action_loss += action / steps.len() as f32;
                rationale_loss += rationale / steps.len() as f32;
            }
        }
        let skipped = report.skipped + round.len() - steps.len();
        report = Report { examples: round.end, skipped, action_loss, rationale_loss };
        on_report(model, &report)?;
    }
    Ok(())
}

/// The share of the peak learning rate after `seen` of `total` examples.
fn schedule(seen: usize, total: usize) -> f64 {
    const WARM_UP: f64 = 0.03;
    const FLOOR: f64 = 0.02;
    let done = (seen as f64 / total as f64).min(1.0);
    if done < WARM_UP {
        return done / WARM_UP;
    }
    let fallen = (done - WARM_UP) / (1.0 - WARM_UP);
    FLOOR + (1.0 - FLOOR) * (1.0 + (PI * fallen).cos()) / 2.0
}

#[cfg(test)]
mod tests {
    use super::schedule;

    #[test]
    fn the_rate_warms_up_and_then_falls_to_its_floor() {
        for (seen, expected) in [(0, 0.0), (15, 0.5), (30, 1.0), (515, 0.51), (1000, 0.02)] {
            assert!((schedule(seen, 1000) - expected).abs() < 1e-9, "after {seen}");
        }
    }
}
