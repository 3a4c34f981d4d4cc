//! Reasoning-free SFT: behaviour cloning of the demonstrated actions.

use rand::seq::SliceRandom;
use tapwright_policy::Trainable;

use super::corrections::add_corrections;
use super::dataset::{load_dataset, sample_of};
use super::sft_loop::{Chunk, LoopState, SftLoop};
use crate::error::Error;
use crate::material::Material;
use crate::rng::{Stream, derive_rng};
use crate::rollouts::{Purpose, Rollouts};
use crate::run::Context;
use crate::stage::Stage;

pub fn run<Model: Trainable>(
    context: &mut Context<Model>,
    material: &impl Material,
    rollouts: &impl Rollouts<Model>,
) -> Result<(), Error> {
    let (mut state, settings) = (context.take_stage_state::<LoopState>()?.unwrap_or_default(), &context.settings.sft);
    let (count, seed) = (material.count(Purpose::Training), context.settings.seed);
    let (chunk, epochs) = Chunk::plan(count, settings.chunk_episodes, settings.epochs, settings.corrections == 0);
    let load = |context: &mut Context<Model>, split, indices: &[usize], state: &LoopState| {
        load_dataset(context, (material, split, indices), state, |_, _, demonstrated| vec![demonstrated])
    };
    let held_out = sample_of(material, Purpose::Validation, settings.chunk_episodes);
    let validation_set = load(context, Purpose::Validation, &held_out, &state)?;
    for epoch in state.chunks / chunk.per_epoch..chunk.total / chunk.per_epoch {
        let mut indices = Vec::from_iter(0..count);
        if chunk.per_epoch > 1 {
            indices.shuffle(&mut derive_rng(seed, Stage::Sft, Stream::Chunks, [epoch as u64, 0]));
        }
        while state.chunks / chunk.per_epoch == epoch {
            let mut train_set = load(context, Purpose::Training, &indices[chunk.span(&state, count)], &state)?;
            add_corrections(context, material, rollouts, state.chunks as u64, state, |state| state, &mut train_set)?;
            let sft_loop = SftLoop {
                train_set,
                validation_set: &validation_set,
                chunk,
                epochs,
                optimizer: settings.optimizer(),
                round: state.chunks,
                error_if_empty: "the demonstrations have no steps",
            };
            state = sft_loop.run(context, material, state, |state| state)?;
        }
    }
    Ok(())
}
