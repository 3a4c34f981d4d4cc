//! DAgger: the model plays, and the teacher says what it should have done at each step.
//!
//! Demonstrations never show a mistake, so only this teaches the way back from one.

use rand::Rng;
use rand::seq::IndexedRandom;
use rayon::prelude::*;
use serde::Serialize;
use tapwright_agent::{Choice, Decision, Episode, Policy, Turn};
use tapwright_policy::Trainable;

use super::dataset::Dataset;
use super::reason::reasoning_of;
use super::sft_loop::LoopState;
use crate::error::Error;
use crate::material::Material;
use crate::optim::with_parameters;
use crate::rng::{Stream, derive_rng};
use crate::rollouts::{Order, Purpose, Rollouts};
use crate::run::Context;
use crate::settings::Settings;
use crate::stage::Stage;

/// Their screenshots are held until they are corrected.
const EPISODES_PER_BATCH: usize = 64;
/// An episode that has gone wrong soon has nothing new to show.
const MAX_STEPS: usize = 20;
const MAX_REPEATS: usize = 2;

/// Adds the corrected steps of the model's own episodes to a chunk. `version` counts the stage's chunks. `stage_state`
/// wraps the loop's state in the stage's, for a checkpoint.
pub fn add_corrections<Model: Trainable, StageState: Serialize>(
    context: &mut Context<Model>,
    material: &impl Material,
    rollouts: &impl Rollouts<Model>,
    version: u64,
    state: LoopState,
    stage_state: impl Fn(LoopState) -> StageState,
    dataset: &mut Dataset<Model::Step>,
) -> Result<(), Error> {
    let Settings { sft, reason, .. } = context.settings;
    let count = if context.stage == Stage::Reason { reason.corrections } else { sft.corrections };
    if count == 0 {
        return Ok(());
    }
    // A run that resumes within a chunk must play with the weights that the chunk began with.
    if state.is_at_start_of_chunk() {
        context.checkpoint.reference.clone_from(&context.checkpoint.optimizer.parameters);
    }
    let player = with_parameters(context.model.network(), &context.checkpoint.reference);
    let tasks = rollouts.tasks(Purpose::Training);
    let mut rng = derive_rng(context.settings.seed, context.stage, Stream::Corrections, [version, 0]);
    let orders = (0..count).filter_map(|_| {
        let order = Order::new(tasks.choose(&mut rng)?, Purpose::Training, rng.next_u64());
        Some(Order { temperature: 1.0, max_steps: MAX_STEPS, max_repeats: MAX_REPEATS, keeps_episodes: true, ..order })
    });
    for (index, orders) in Vec::from_iter(orders).chunks(EPISODES_PER_BATCH).enumerate() {
        context.progress("correcting its own episodes", index * EPISODES_PER_BATCH, count);
        let learner = context.model.network().clone();
        context.model.set_network(player.clone());
        let groups = rollouts.play(&context.model, version, orders);
        context.model.set_network(learner);
        let episodes = groups?.into_iter().flat_map(|group| group.trajectories).filter_map(|it| it.episode);
        let (model, stage) = (&context.model, context.stage);
        let corrected =
            Vec::from_iter(episodes).into_par_iter().map(|episode| correct(model, material, &episode, stage));
        dataset.extend(corrected.collect::<Result<Vec<_>, _>>()?.into_iter().flatten());
        context.maybe_checkpoint(&stage_state(state))?;
    }
    Ok(())
}

fn correct<Model: Trainable>(
    model: &Model,
    material: &impl Material,
    episode: &Episode,
    stage: Stage,
) -> Result<Vec<Result<Model::Step, tapwright_policy::Error>>, Error> {
    let (turns, played): (Vec<_>, Vec<_>) = episode.turns().unzip();
    let taught = pollster::block_on(material.teacher(episode)?.act(&Vec::from_iter(&turns)))?;
    let encode = |((turn, played), taught): ((&Turn, &Decision), Decision)| {
        if stage == Stage::Reason {
            return reasoning_of(&taught).map(|_| model.prepare(turn, &taught));
        }
        // Where several actions are right, the model need not give up its own for the teacher's first.
        let is_as_good = |choice: &&Choice| choice.probability >= taught.choices[0].probability;
        let own = taught.choices.iter().filter(is_as_good).find(|choice| played.action.matches(&choice.action));
        let action = own.map_or(&taught.action, |choice| &choice.action).clone();
        Some(model.prepare(turn, &Decision::new("", action, &turn.observation.dump)))
    };
    Ok(turns.iter().zip(played).zip(taught).filter_map(encode).collect())
}
