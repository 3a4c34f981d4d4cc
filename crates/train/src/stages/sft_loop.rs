//! The epoch loop that both supervised stages use.

use std::ops::Range;

use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};
use tapwright_policy::Trainable;

use super::dataset::{Dataset, rehearsal_batch};
use crate::error::Error;
use crate::material::Material;
use crate::metrics::Event;
use crate::optim::OptimizerConfig;
use crate::rng::{Stream, derive_rng};
use crate::run::Context;
use crate::supervised::{LossSums, evaluate_nll, nll_backward};

/// In updates.
const LOG_INTERVAL: usize = 20;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct LoopState {
    /// The number of updates so far, over all epochs.
    update: usize,
    /// The chunks that are finished, and the updates that they took. `update` leaves those out.
    #[serde(default)]
    pub chunks: usize,
    #[serde(default)]
    earlier_updates: usize,
    /// This and `skipped` count since the last log record.
    losses: LossSums,
    skipped: usize,
}

impl LoopState {
    pub fn is_at_start_of_chunk(&self) -> bool {
        self.update == 0
    }
}

/// How a stage's data is divided, where one loop runs over only a part of it.
#[derive(Clone, Copy)]
pub struct Chunk {
    pub per_epoch: usize,
    pub total: usize,
}

impl Chunk {
    /// For `epochs` passes over `count` demonstrations, with the number of passes that each chunk then gets. Data that
    /// fits in memory and `is_constant` is read once for all of them.
    pub fn plan(count: usize, size: Option<usize>, epochs: usize, is_constant: bool) -> (Self, usize) {
        let per_epoch = size.map_or(1, |size| count.div_ceil(size).max(1));
        let passes = if per_epoch == 1 && is_constant { epochs } else { 1 };
        (Self { per_epoch, total: per_epoch * epochs / passes }, passes)
    }

    /// Which of an epoch's `count` demonstrations the next chunk has.
    pub fn span(self, state: &LoopState, count: usize) -> Range<usize> {
        let part = state.chunks % self.per_epoch;
        part * count / self.per_epoch..(part + 1) * count / self.per_epoch
    }
}

pub struct SftLoop<'a, Step> {
    pub train_set: Dataset<Step>,
    pub validation_set: &'a Dataset<Step>,
    pub chunk: Chunk,
    pub epochs: usize,
    pub optimizer: OptimizerConfig,
    /// Gives each round of a stage its own random numbers.
    pub round: usize,
    pub error_if_empty: &'static str,
}

impl<Step: Sync> SftLoop<'_, Step> {
    /// Trains from `state` to the end, and gives the state that the next chunk starts with. `stage_state`
    /// wraps the loop's state in the stage's, for a checkpoint.
    pub fn run<Model: Trainable<Step = Step>, StageState: Serialize>(
        &self,
        context: &mut Context<Model>,
        material: &impl Material,
        mut state: LoopState,
        stage_state: impl Fn(LoopState) -> StageState,
    ) -> Result<LoopState, Error> {
        let (Dataset { steps, rejected }, settings) = (&self.train_set, context.settings);
        let next =
            LoopState { chunks: state.chunks + 1, earlier_updates: state.earlier_updates, ..LoopState::default() };
        // A chunk may hold nothing but failed episodes.
        if steps.is_empty() && (state.earlier_updates > 0 || next.chunks < self.chunk.per_epoch) {
            return Ok(next);
        }
        if steps.is_empty() {
            let cause = rejected.first().map_or(self.error_if_empty.to_owned(), ToString::to_string);
            return Err(Error::NoExamples(cause));
        }
        if state.update == 0 {
            context.log(Event::Examples { steps: steps.len(), inexpressible: rejected.len() })?;
        }
        if state.update + state.earlier_updates == 0 {
            self.log_validation_loss(context, 0, 0)?;
        }
        let updates_per_epoch = steps.len().div_ceil(settings.sft.batch);
        let total_updates = updates_per_epoch * self.epochs;
        for epoch in state.update / updates_per_epoch..self.epochs {
            let (mut shuffled, counters) = (Vec::from_iter(steps), [self.round as u64, epoch as u64]);
            shuffled.shuffle(&mut derive_rng(settings.seed, context.stage, Stream::Shuffle, counters));
            for batch in shuffled.chunks(settings.sft.batch).skip(state.update % updates_per_epoch) {
                let expected = state.earlier_updates + (self.chunk.total - state.chunks) * total_updates;
                context.progress("tuning", state.earlier_updates + state.update, expected);
                self.update(context, material, batch, &mut state, total_updates)?;
                if state.update.is_multiple_of(updates_per_epoch) {
                    let epoch = state.chunks / self.chunk.per_epoch + epoch + 1;
                    self.log_validation_loss(context, epoch, state.earlier_updates + state.update)?;
                }
                context.maybe_checkpoint(&stage_state(state))?;
            }
        }
        Ok(LoopState { earlier_updates: state.earlier_updates + state.update, ..next })
    }

    fn update<Model: Trainable<Step = Step>>(
        &self,
        context: &mut Context<Model>,
        material: &impl Material,
        batch: &[&Step],
        state: &mut LoopState,
        total_updates: usize,
    ) -> Result<(), Error> {
        let (settings, counters) = (context.settings, [self.round as u64, state.update as u64]);
        let rehearsal = rehearsal_batch(context, material, settings.sft.rehearsal, counters);
        let batch: Vec<&Step> = batch.iter().copied().chain(&rehearsal).collect();
        let mut grads = context.zero_grad();
        let losses = nll_backward(&mut grads, &context.model, &batch, 1.0, settings.reason.reasoning_weight);
        let progress =
            (state.chunks as f64 + (state.update as f64 + 0.5) / total_updates as f64) / self.chunk.total as f64;
        match context.optimizer_step(&grads, &self.optimizer, progress)? {
            Some(_) => state.losses = [state.losses, losses].into_iter().sum(),
            None => state.skipped += 1,
        }
        state.update += 1;
        if state.update.is_multiple_of(LOG_INTERVAL) || state.update == total_updates {
            let losses = std::mem::take(&mut state.losses);
            context.log(Event::Updates {
                update: state.earlier_updates + state.update,
                learning_rate: self.optimizer.lr_at(progress),
                action_loss: losses.mean(losses.action_nll),
                reasoning_loss: losses.mean(losses.reasoning_nll),
                skipped_updates: std::mem::take(&mut state.skipped),
            })?;
        }
        Ok(())
    }

    fn log_validation_loss<Model: Trainable<Step = Step>>(
        &self,
        context: &mut Context<Model>,
        epoch: usize,
        update: usize,
    ) -> Result<(), Error> {
        context.progress("measuring the held-out loss", 0, 1);
        let losses = evaluate_nll(&context.model, &self.validation_set.steps, context.settings.run.shard_tokens);
        if losses.steps == 0 {
            return Ok(());
        }
        let (action_loss, action_probability) = (losses.mean(losses.action_nll), losses.mean(losses.action_prob));
        context.log(Event::HeldOut { epoch, update, action_loss, action_probability })
    }
}
