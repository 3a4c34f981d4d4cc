//! Learns from one batch of trajectories.

use serde::{Deserialize, Serialize};
use tapwright_policy::Trainable;

use super::material::rehearsal;
use crate::adagrpo::{Objective, Term};
use crate::learning::{Gradient, imitate};
use crate::run::metrics::Iteration;
use crate::settings::Rl;
use crate::{Error, Material, SampledStep, Trainer};

/// A trajectory to learn from.
#[derive(Clone, Serialize, Deserialize)]
pub struct Lesson<Step> {
    /// Its group's place in the batch that it was played for.
    pub group: usize,
    /// That of its sampling, which its probabilities under any weights are taken at too.
    pub temperature: f32,
    pub steps: Vec<SampledStep<Step>>,
}

/// Makes the iteration's updates, and adds their figures to `figures`. A batch with no positive gives none.
pub fn learn<Model: Trainable>(
    trainer: &mut Trainer<Model>,
    material: &impl Material,
    reference: &Model::Network,
    batch: &[(f64, Lesson<Model::Step>)],
    figures: &mut Iteration,
) -> Result<(), Error> {
    let (settings, rl) = (trainer.settings, &trainer.settings.rl);
    let done = (figures.iteration as f64 - 0.5) / rl.iterations as f64;
    figures.learning_rate = rl.descent().rate(done);
    let mut made = Vec::new();
    for update in (0..rl.updates).filter(|_| !figures.no_positive) {
        // A group stays in one update, where the gradients of the steps that its trajectories share cancel out.
        let part: Vec<_> = batch.iter().filter(|(_, lesson)| lesson.group % rl.updates == update).collect();
        if part.is_empty() {
            continue;
        }
        let mut gradient = trainer.zero_gradient();
        let [kl, clipped] = reinforce(&mut gradient, &trainer.model, reference, &part, rl);
        let rehearsed = rehearsal(trainer, material, rl.rehearsal, [figures.iteration as u64, update as u64]);
        let rehearsed: Vec<_> = rehearsed.iter().collect();
        imitate(&mut gradient, &trainer.model, &rehearsed, rl.rehearsal_weight, settings.reason.reasoning_weight);
        match trainer.state.learner.update(&mut trainer.model, &gradient.values, &rl.descent(), done)? {
            Some(norm) => made.push([kl, clipped, norm]),
            None => figures.skipped_updates += 1,
        }
    }
    let mean = |at: usize| (!made.is_empty()).then(|| made.iter().map(|it| it[at]).sum::<f64>() / made.len() as f64);
    [figures.kl, figures.clipped, figures.gradient_norm] = std::array::from_fn(mean);
    Ok(())
}

/// Adds the objective's gradient, and gives the KL estimate and the share of tokens that were clipped.
fn reinforce<Model: Trainable>(
    gradient: &mut Gradient,
    model: &Model,
    reference: &Model::Network,
    lessons: &[&(f64, Lesson<Model::Step>)],
    settings: &Rl,
) -> [f64; 2] {
    let objective = Objective { clip: settings.clip as f32, kl: settings.kl as f32 };
    let mut sorted = lessons.to_vec();
    sorted.sort_by(|a, b| a.1.temperature.total_cmp(&b.1.temperature));
    let mut figures = Vec::new();
    for alike in sorted.chunk_by(|a, b| a.1.temperature == b.1.temperature) {
        let terms = alike.iter().flat_map(|&&(advantage, Lesson { ref steps, .. })| {
            let (advantage, share) = (advantage as f32, 1.0 / (lessons.len() * steps.len()) as f32);
            steps.iter().map(move |it| (&it.step, Term { advantage, share, sampled: &it.log_probs }))
        });
        let temperature = alike[0].1.temperature;
        let loss = |shard: &[&(&Model::Step, Term)], current| {
            let (steps, terms): (Vec<&Model::Step>, Vec<Term>) = shard.iter().copied().copied().unzip();
            let loss = objective.loss(&terms, current, Model::log_probabilities(reference, &steps, temperature));
            (loss.total, [loss.kl, loss.clipped])
        };
        figures.extend(gradient.add(model, &terms.collect::<Vec<_>>(), |(step, _)| *step, temperature, loss));
    }
    [0, 1].map(|at| figures.iter().map(|of_shard| f64::from(of_shard[at])).sum())
}
