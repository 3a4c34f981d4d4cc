//! The supervised loss.

use std::iter::{Sum, repeat_n};

use burn::tensor::{Tensor, TensorData};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use tapwright_policy::Trainable;

use super::gradient::shards;
use super::{Descent, Gradient, Learner};
use crate::Error;
use crate::settings::{Reason, Run, Sft};

/// Sums over some steps.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Losses {
    pub steps: usize,
    /// Of the negative log-probability of the reasoning.
    pub reasoning: f64,
    /// Of that of the action, given the reasoning.
    pub action: f64,
    /// Of the action's probability.
    pub right: f64,
}

impl Losses {
    /// `tokens` are the log-probabilities of the tokens of `steps`.
    fn of<Model: Trainable>(steps: &[&Model::Step], tokens: Tensor<1>) -> Self {
        let tokens = tokens.into_data();
        let mut tokens = tokens.iter::<f32>().map(f64::from);
        let of_step = |step: &&Model::Step| {
            let shape = Model::shape(step);
            let [reasoning, action] =
                [shape.reasoning_tokens, shape.action_tokens].map(|count| -tokens.by_ref().take(count).sum::<f64>());
            Self { steps: 1, reasoning, action, right: (-action).exp() }
        };
        steps.iter().map(of_step).sum()
    }

    pub fn mean(&self, sum: f64) -> f64 {
        sum / self.steps.max(1) as f64
    }
}

impl Sum for Losses {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), |a, b| Self {
            steps: a.steps + b.steps,
            reasoning: a.reasoning + b.reasoning,
            action: a.action + b.action,
            right: a.right + b.right,
        })
    }
}

/// Adds the gradient of `weight` times the mean loss of `steps`.
pub fn imitate<Model: Trainable>(
    gradient: &mut Gradient,
    model: &Model,
    steps: &[&Model::Step],
    weight: f64,
    reasoning_weight: f64,
) -> Losses {
    let [of_reasoning, of_action] = [reasoning_weight, 1.0].map(|it| (-it * weight / steps.len() as f64) as f32);
    let loss = |shard: &[&&Model::Step], tokens: Tensor<1>| {
        let shard: Vec<&Model::Step> = shard.iter().map(|step| **step).collect();
        let weights = shard.iter().map(|step| Model::shape(step)).flat_map(|shape| {
            repeat_n(of_reasoning, shape.reasoning_tokens).chain(repeat_n(of_action, shape.action_tokens))
        });
        let weights = Tensor::from_data(TensorData::new(weights.collect(), tokens.dims()), &tokens.device());
        ((tokens.clone() * weights).sum(), Losses::of::<Model>(&shard, tokens))
    };
    gradient.add(model, steps, |step| *step, 1.0, loss).into_iter().sum()
}

/// The losses of `steps`, with no gradient.
pub fn losses<Model: Trainable>(model: &Model, steps: &[Model::Step], shard_tokens: usize) -> Losses {
    let of_shard =
        |shard: &Vec<&Model::Step>| Losses::of::<Model>(shard, Model::log_probabilities(model.network(), shard, 1.0));
    shards(steps, Model::shape, shard_tokens).par_iter().map(of_shard).collect::<Vec<_>>().into_iter().sum()
}

/// Supervised updates with the default settings and no run around them, as a benchmark wants.
pub struct SupervisedTrainer {
    learner: Learner,
    descent: Descent,
}

impl SupervisedTrainer {
    /// An optimiser that has seen nothing.
    pub fn new(model: &impl Trainable) -> Self {
        Self { learner: Learner::new(model), descent: Sft::default().descent() }
    }

    /// Learns from `steps` in one update, and gives their mean loss before it.
    pub fn step<Model: Trainable>(&mut self, model: &mut Model, steps: &[Model::Step]) -> Result<f64, Error> {
        let mut gradient = Gradient::zeros(self.learner.parameters.len(), Run::default().shard_tokens);
        let weight = Reason::default().reasoning_weight;
        let losses = imitate(&mut gradient, model, &steps.iter().collect::<Vec<_>>(), 1.0, weight);
        self.learner.update(model, &gradient.values, &self.descent, 1.0)?;
        Ok(losses.mean(losses.action + weight * losses.reasoning))
    }

    /// The mean log-probability of the answers of `steps`, with no gradient.
    pub fn mean_log_prob<Model: Trainable>(model: &Model, steps: &[Model::Step]) -> f64 {
        let losses = losses(model, steps, Run::default().shard_tokens);
        -losses.mean(losses.action + losses.reasoning)
    }
}
