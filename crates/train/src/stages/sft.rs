//! Reasoning-free SFT: behaviour cloning of the demonstrated actions.

use tapwright_policy::Trainable;

use super::dataset::load_dataset;
use super::sft_loop::{LoopState, SftLoop};
use crate::error::Error;
use crate::material::Material;
use crate::rollouts::Purpose;
use crate::run::Context;

pub fn run<Model: Trainable>(context: &mut Context<Model>, material: &impl Material) -> Result<(), Error> {
    let (state, settings) = (context.take_stage_state::<LoopState>()?.unwrap_or_default(), &context.settings.sft);
    let mut load = |split| load_dataset(context, (material, split), &state, |_, _, demonstrated| vec![demonstrated]);
    let sft_loop = SftLoop {
        train_set: load(Purpose::Training)?,
        validation_set: load(Purpose::Validation)?,
        epochs: settings.epochs,
        optimizer: settings.optimizer(),
        round: 0,
        error_if_empty: "the demonstrations have no steps",
    };
    sft_loop.run(context, material, state, |state| state)
}
