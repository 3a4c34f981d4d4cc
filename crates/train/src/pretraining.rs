//! Supervised training on a stream of generated examples, each seen once.

use rayon::prelude::*;
use tapwright_agent::Example;
use tapwright_policy::Trainable;

use crate::error::Error;
use crate::optim::OptimizerConfig;
use crate::supervised::{LossSums, SupervisedTrainer};

const BATCH_SIZE: usize = 48;
/// The examples of this many batches are generated in parallel.
const BATCHES_PER_CHUNK: usize = 16;
const OPTIMIZER: OptimizerConfig =
    OptimizerConfig { peak_lr: 2e-3, min_lr_ratio: 0.02, weight_decay: 0.05, max_grad_norm: 1.0, uses_muon: false };

/// How far pretraining has come. The losses are means over the latest examples, before the model trained on them.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Metrics {
    /// The number of examples drawn so far.
    pub examples: usize,
    /// How many of those were skipped because the model cannot express their answer.
    pub skipped: usize,
    /// The negative log-likelihood of the target action.
    pub action_loss: f64,
    /// The negative log-likelihood of the target reasoning.
    pub reasoning_loss: f64,
}

/// Trains `model` on `example(0)`, `example(1)` and so on, `count` in all.
///
/// `on_metrics` is called every few hundred examples, and cancels the run by returning an error.
pub fn train<Model: Trainable, E: From<Error>>(
    model: &mut Model,
    example: impl Fn(usize) -> Example + Sync,
    count: usize,
    mut on_metrics: impl FnMut(&Model, &Metrics) -> Result<(), E>,
) -> Result<(), E> {
    let (mut trainer, mut metrics) = (SupervisedTrainer::new(model), Metrics::default());
    while metrics.examples < count {
        let chunk = metrics.examples..count.min(metrics.examples + BATCHES_PER_CHUNK * BATCH_SIZE);
        let examples = chunk.clone().into_par_iter().map(&example);
        let (rejected, steps): (Vec<tapwright_policy::Error>, Vec<Model::Step>) =
            examples.map(|example| model.prepare(&example.turn, &example.answer())).partition_map(Into::into);
        if let ([], [error, ..]) = (&steps[..], &rejected[..]) {
            return Err(Error::NoExamples(error.to_string()).into());
        }
        let batches = steps.chunks(BATCH_SIZE).enumerate().map(|(index, batch)| {
            let midpoint = chunk.start + index * BATCH_SIZE + BATCH_SIZE / 2;
            trainer.scheduled_step(model, batch, &OPTIMIZER, midpoint as f64 / count as f64)
        });
        let losses: LossSums = batches.sum::<Result<_, _>>()?;
        metrics = Metrics {
            examples: chunk.end,
            skipped: metrics.skipped + rejected.len(),
            action_loss: losses.mean(losses.action_nll),
            reasoning_loss: losses.mean(losses.reasoning_nll),
        };
        on_metrics(model, &metrics)?;
    }
    Ok(())
}
