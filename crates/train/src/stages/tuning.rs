//! Supervised epochs over a set of steps, as both of the first two stages make them.

use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};
use tapwright_policy::Trainable;

use super::material::{Examples, rehearsal};
use crate::dice::{Use, dice};
use crate::learning::{Descent, Losses, imitate, losses};
use crate::run::metrics::Event;
use crate::{Error, Material, Trainer};

const UPDATES_PER_RECORD: usize = 20;

/// How far the epochs have come.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Position {
    update: usize,
    /// Since the last record.
    losses: Losses,
    skipped: usize,
}

pub struct Tuning<Step> {
    pub training: Examples<Step>,
    pub held_out: Examples<Step>,
    pub epochs: usize,
    pub descent: Descent,
    /// Tells this from the stage's other tunings.
    pub round: usize,
    /// What it means if `training` has no steps.
    pub why_empty: &'static str,
}

impl<Step: Sync> Tuning<Step> {
    /// Goes on from `at` to the end. `state` makes the stage's state of a position.
    pub fn run<Model: Trainable<Step = Step>, State: Serialize>(
        &self,
        trainer: &mut Trainer<Model>,
        material: &impl Material,
        mut at: Position,
        state: impl Fn(Position) -> State,
    ) -> Result<(), Error> {
        let (Examples { steps, refusals }, settings) = (&self.training, trainer.settings);
        if steps.is_empty() {
            return Err(Error::NoExamples(refusals.first().map_or(self.why_empty.to_owned(), ToString::to_string)));
        }
        if at.update == 0 {
            trainer.log(Event::Examples { steps: steps.len(), inexpressible: refusals.len() })?;
            self.measure(trainer, 0, 0)?;
        }
        let per_epoch = steps.len().div_ceil(settings.sft.batch);
        let total = per_epoch * self.epochs;
        for epoch in at.update / per_epoch..self.epochs {
            let mut order: Vec<&Step> = steps.iter().collect();
            order.shuffle(&mut dice(settings.seed, trainer.stage, Use::Shuffle, [self.round as u64, epoch as u64]));
            for batch in order.chunks(settings.sft.batch).skip(at.update % per_epoch) {
                trainer.show("tuning", at.update, total);
                self.update(trainer, material, batch, &mut at, total)?;
                if at.update.is_multiple_of(per_epoch) {
                    self.measure(trainer, epoch + 1, at.update)?;
                }
                trainer.pause(&state(at))?;
            }
        }
        Ok(())
    }

    fn update<Model: Trainable<Step = Step>>(
        &self,
        trainer: &mut Trainer<Model>,
        material: &impl Material,
        batch: &[&Step],
        at: &mut Position,
        total: usize,
    ) -> Result<(), Error> {
        let settings = trainer.settings;
        let rehearsed = rehearsal(trainer, material, settings.sft.rehearsal, [self.round as u64, at.update as u64]);
        let batch: Vec<&Step> = batch.iter().copied().chain(&rehearsed).collect();
        let mut gradient = trainer.zero_gradient();
        let losses = imitate(&mut gradient, &trainer.model, &batch, 1.0, settings.reason.reasoning_weight);
        let done = (at.update as f64 + 0.5) / total as f64;
        match trainer.state.learner.update(&mut trainer.model, &gradient.values, &self.descent, done)? {
            Some(_) => at.losses = [at.losses, losses].into_iter().sum(),
            None => at.skipped += 1,
        }
        at.update += 1;
        if at.update.is_multiple_of(UPDATES_PER_RECORD) || at.update == total {
            let Position { update, losses, skipped } =
                std::mem::replace(at, Position { update: at.update, ..Position::default() });
            trainer.log(Event::Updates {
                update,
                learning_rate: self.descent.rate(done),
                action_loss: losses.mean(losses.action),
                reasoning_loss: losses.mean(losses.reasoning),
                skipped_updates: skipped,
            })?;
        }
        Ok(())
    }

    fn measure<Model: Trainable<Step = Step>>(
        &self,
        trainer: &mut Trainer<Model>,
        epoch: usize,
        update: usize,
    ) -> Result<(), Error> {
        trainer.show("measuring the held-out loss", 0, 1);
        let losses = losses(&trainer.model, &self.held_out.steps, trainer.settings.run.shard_tokens);
        if losses.steps == 0 {
            return Ok(());
        }
        trainer.log(Event::HeldOut {
            epoch,
            update,
            action_loss: losses.mean(losses.action),
            action_probability: losses.mean(losses.right),
        })
    }
}
