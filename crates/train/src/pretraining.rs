//! Supervised training on an endless source of examples, each seen once.

use rayon::prelude::*;
use tapwright_agent::Example;
use tapwright_policy::Trainable;

use crate::Error;
use crate::learning::{Descent, Gradient, Learner, Losses, imitate};
use crate::settings::{Reason, Run};

const BATCH: usize = 48;
/// Updates whose examples are made together.
const UPDATES_PER_ROUND: usize = 16;
const DESCENT: Descent = Descent { learning_rate: 2e-3, final_rate: 0.02, weight_decay: 0.05, gradient_limit: 1.0 };

/// The state of a run. Losses are means over the latest examples, taken before learning from them.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Metrics {
    /// Examples drawn so far.
    pub examples: usize,
    /// Of those, the ones left out because the model cannot express their answer.
    pub skipped: usize,
    /// The negative log-probability of the right action.
    pub action_loss: f64,
    /// The negative log-probability of the right rationale.
    pub reasoning_loss: f64,
}

/// Trains `model` on `example(0)`, `example(1)` and so on, `count` in all.
///
/// `on_report` is called every few hundred examples; its error stops the run.
pub fn train<Model: Trainable, Stop: From<Error>>(
    model: &mut Model,
    example: impl Fn(usize) -> Example + Sync,
    count: usize,
    mut on_report: impl FnMut(&Model, &Metrics) -> Result<(), Stop>,
) -> Result<(), Stop> {
    let (mut learner, mut report) = (Learner::new(model), Metrics::default());
    while report.examples < count {
        let round = report.examples..count.min(report.examples + UPDATES_PER_ROUND * BATCH);
        let examples = round.clone().into_par_iter().map(&example);
        let prepared: Vec<_> = examples.map(|example| model.prepare(&example.turn, &example.answer())).collect();
        let steps: Vec<&Model::Step> = prepared.iter().flatten().collect();
        if let (true, Some(Err(why))) = (steps.is_empty(), prepared.first()) {
            return Err(Error::NoExamples(why.to_string()).into());
        }
        let mut losses = Vec::new();
        for (update, batch) in steps.chunks(BATCH).enumerate() {
            let mut gradient = Gradient::zeros(learner.parameters.len(), Run::default().shard_tokens);
            losses.push(imitate(&mut gradient, model, batch, 1.0, Reason::default().reasoning_weight));
            let seen = round.start + update * BATCH + BATCH / 2;
            learner.update(model, &gradient.values, &DESCENT, seen as f64 / count as f64)?;
        }
        let losses: Losses = losses.into_iter().sum();
        report = Metrics {
            examples: round.end,
            skipped: report.skipped + round.len() - steps.len(),
            action_loss: losses.mean(losses.action),
            reasoning_loss: losses.mean(losses.reasoning),
        };
        on_report(model, &report)?;
    }
    Ok(())
}
