//! The policy-gradient updates of one RL iteration.

use serde::{Deserialize, Serialize};
use tapwright_policy::Trainable;

use super::dataset::rehearsal_batch;
use crate::adagrpo::{Objective, StepInputs};
use crate::error::Error;
use crate::material::Material;
use crate::metrics::IterationMetrics;
use crate::optim::GradAccumulator;
use crate::rollouts::SampledStep;
use crate::run::Context;
use crate::settings::Rl;
use crate::supervised::nll_backward;

/// What the loss and the replay buffer keep of a trajectory.
#[derive(Clone, Serialize, Deserialize)]
pub struct TrainingTrajectory<Step> {
    /// The index of its group in the iteration that sampled it.
    pub group: usize,
    /// The sampling temperature. The current and the reference policy score its tokens at this temperature too.
    pub temperature: f32,
    pub steps: Vec<SampledStep<Step>>,
}

/// Takes an optimizer step on each mini-batch of `batch`, which pairs advantages with trajectories, and fills in the
/// rest of `metrics`. A batch with no positive advantage gives no step.
pub fn update_policy<Model: Trainable>(
    context: &mut Context<Model>,
    material: &impl Material,
    reference: &Model::Network,
    batch: &[(f64, TrainingTrajectory<Model::Step>)],
    metrics: &mut IterationMetrics,
) -> Result<(), Error> {
    let (rl, reasoning_weight) = (&context.settings.rl, context.settings.reason.reasoning_weight);
    let progress = (metrics.iteration as f64 - 0.5) / rl.iterations as f64;
    metrics.learning_rate = rl.optimizer().lr_at(progress);
    if metrics.no_positive {
        return Ok(());
    }
    let mut stats = Vec::new();
    for update in 0..rl.updates {
        // A group stays in one mini-batch, where the gradients of the steps that its trajectories share cancel out.
        let mini_batch: Vec<_> = batch.iter().filter(|(_, it)| it.group % rl.updates == update).collect();
        if mini_batch.is_empty() {
            continue;
        }
        let mut grads = context.zero_grad();
        let [kl, clip_fraction] = policy_loss_backward(&mut grads, &context.model, reference, mini_batch, rl);
        let rehearsal = rehearsal_batch(context, material, rl.rehearsal, [metrics.iteration as u64, update as u64]);
        nll_backward(&mut grads, &context.model, &Vec::from_iter(&rehearsal), rl.rehearsal_weight, reasoning_weight);
        match context.optimizer_step(&grads, &rl.optimizer(), progress)? {
            Some(grad_norm) => stats.push([kl, clip_fraction, grad_norm]),
            None => metrics.skipped_updates += 1,
        }
    }
    let mean = |i: usize| (!stats.is_empty()).then(|| stats.iter().map(|it| it[i]).sum::<f64>() / stats.len() as f64);
    [metrics.kl, metrics.clip_fraction, metrics.gradient_norm] = std::array::from_fn(mean);
    Ok(())
}

/// Accumulates the objective's gradient, and returns the KL estimate and the clip fraction.
fn policy_loss_backward<Model: Trainable>(
    grads: &mut GradAccumulator,
    model: &Model,
    reference: &Model::Network,
    mut mini_batch: Vec<&(f64, TrainingTrajectory<Model::Step>)>,
    settings: &Rl,
) -> [f64; 2] {
    let objective = Objective { clip_ratio: settings.clip as f32, kl_coef: settings.kl as f32 };
    mini_batch.sort_by(|a, b| a.1.temperature.total_cmp(&b.1.temperature));
    let mut stats = Vec::new();
    for trajectories in mini_batch.chunk_by(|a, b| a.1.temperature == b.1.temperature) {
        let items = trajectories.iter().flat_map(|&&(advantage, TrainingTrajectory { ref steps, .. })| {
            let (advantage, weight) = (advantage as f32, 1.0 / (mini_batch.len() * steps.len()) as f32);
            steps.iter().map(move |it| (&it.step, StepInputs { advantage, weight, old_log_probs: &it.log_probs }))
        });
        let temperature = trajectories[0].1.temperature;
        let loss = |micro_batch: &[&(&Model::Step, StepInputs)], log_probs| {
            let (steps, inputs): (Vec<&Model::Step>, Vec<StepInputs>) = micro_batch.iter().copied().copied().unzip();
            let loss = objective.loss(&inputs, log_probs, Model::log_probabilities(reference, &steps, temperature));
            (loss.total, [loss.kl, loss.clip_fraction])
        };
        stats.extend(grads.accumulate(model, &Vec::from_iter(items), |(step, _)| *step, temperature, loss));
    }
    [0, 1].map(|i| stats.iter().map(|it| f64::from(it[i])).sum())
}
