//! The supervised loss: the negative log-likelihood (NLL) of an answer's reasoning and action.

use std::iter::{Sum, repeat_n};

use burn::tensor::{Tensor, TensorData};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use tapwright_policy::Trainable;

use crate::error::Error;
use crate::optim::{AdamW, GradAccumulator, OptimizerConfig, micro_batches};
use crate::settings::Settings;

/// Sums over `steps` steps.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct LossSums {
    pub steps: usize,
    #[serde(rename = "reasoning")]
    pub reasoning_nll: f64,
    /// Given the reasoning.
    #[serde(rename = "action")]
    pub action_nll: f64,
    #[serde(rename = "right")]
    pub action_prob: f64,
}

impl LossSums {
    fn from_log_probs<Model: Trainable>(steps: &[&Model::Step], log_probs: Tensor<1>) -> Self {
        let log_probs = log_probs.into_data();
        let mut log_probs = log_probs.iter::<f32>().map(f64::from);
        let per_step = steps.iter().map(|step| Model::token_counts(step)).map(|counts| {
            let [reasoning_nll, action_nll] = [counts.reasoning_tokens, counts.action_tokens]
                .map(|count| -log_probs.by_ref().take(count).sum::<f64>());
            Self { steps: 1, reasoning_nll, action_nll, action_prob: (-action_nll).exp() }
        });
        per_step.sum()
    }

    pub fn mean(&self, sum: f64) -> f64 {
        sum / self.steps.max(1) as f64
    }
}

impl Sum for LossSums {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), |a, b| Self {
            steps: a.steps + b.steps,
            reasoning_nll: a.reasoning_nll + b.reasoning_nll,
            action_nll: a.action_nll + b.action_nll,
            action_prob: a.action_prob + b.action_prob,
        })
    }
}

/// Accumulates the gradient of `weight` times the mean loss of `steps`.
pub fn nll_backward<Model: Trainable>(
    grads: &mut GradAccumulator,
    model: &Model,
    steps: &[&Model::Step],
    weight: f64,
    reasoning_weight: f64,
) -> LossSums {
    let [reasoning_coef, action_coef] = [reasoning_weight, 1.0].map(|it| (-it * weight / steps.len() as f64) as f32);
    let loss = |micro_batch: &[&&Model::Step], log_probs: Tensor<1>| {
        let steps: Vec<&Model::Step> = micro_batch.iter().map(|step| **step).collect();
        let coefs = steps.iter().map(|step| Model::token_counts(step)).flat_map(|counts| {
            repeat_n(reasoning_coef, counts.reasoning_tokens).chain(repeat_n(action_coef, counts.action_tokens))
        });
        let coefs = Tensor::from_data(TensorData::new(coefs.collect(), log_probs.dims()), &log_probs.device());
        ((log_probs.clone() * coefs).sum(), LossSums::from_log_probs::<Model>(&steps, log_probs))
    };
    grads.accumulate(model, steps, |step| *step, 1.0, loss).into_iter().sum()
}

/// The losses of `steps`, without gradients.
pub fn evaluate_nll<Model: Trainable>(model: &Model, steps: &[Model::Step], micro_batch_tokens: usize) -> LossSums {
    let forward = |steps: &Vec<&Model::Step>| {
        LossSums::from_log_probs::<Model>(steps, Model::log_probabilities(model.network(), steps, 1.0))
    };
    micro_batches(steps, Model::token_counts, micro_batch_tokens)
        .par_iter()
        .map(forward)
        .collect::<Vec<_>>()
        .into_iter()
        .sum()
}

/// Supervised optimizer steps with the default settings, and without a run folder or checkpoints.
pub struct SupervisedTrainer {
    optimizer: AdamW,
    settings: Settings,
}

impl SupervisedTrainer {
    /// Starts from `model`'s weights, with a fresh optimizer state.
    pub fn new(model: &impl Trainable) -> Self {
        Self { optimizer: AdamW::for_model(model), settings: Settings::default() }
    }

    /// Takes one optimizer step on `batch`, and returns the mean loss before it.
    pub fn step<Model: Trainable>(&mut self, model: &mut Model, batch: &[Model::Step]) -> Result<f64, Error> {
        let losses = self.scheduled_step(model, batch, &self.settings.sft.optimizer(), 1.0)?;
        Ok(losses.mean(losses.action_nll + self.settings.reason.reasoning_weight * losses.reasoning_nll))
    }

    pub(crate) fn scheduled_step<Model: Trainable>(
        &mut self,
        model: &mut Model,
        batch: &[Model::Step],
        config: &OptimizerConfig,
        progress: f64,
    ) -> Result<LossSums, Error> {
        let mut grads = GradAccumulator::zeros(self.optimizer.parameters.len(), self.settings.run.shard_tokens);
        let losses =
            nll_backward(&mut grads, model, &Vec::from_iter(batch), 1.0, self.settings.reason.reasoning_weight);
        self.optimizer.step(model, &grads.sum, config, progress)?;
        Ok(losses)
    }

    /// The mean log-probability of the answers in `batch`, without gradients.
    pub fn mean_log_prob<Model: Trainable>(model: &Model, batch: &[Model::Step]) -> f64 {
        let losses = evaluate_nll(model, batch, Settings::default().run.shard_tokens);
        -losses.mean(losses.action_nll + losses.reasoning_nll)
    }
}
