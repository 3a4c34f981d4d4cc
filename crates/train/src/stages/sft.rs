//! Reasoning-free supervised training: the demonstrated actions, and nothing before them.

use tapwright_policy::Trainable;

use super::material::examples;
use super::tuning::{Position, Tuning};
use crate::{Error, Material, Purpose, Trainer};

pub fn run<Model: Trainable>(trainer: &mut Trainer<Model>, material: &impl Material) -> Result<(), Error> {
    let (at, settings) = (trainer.resume::<Position>()?.unwrap_or_default(), &trainer.settings.sft);
    let mut read = |purpose| examples(trainer, (material, purpose), &at, |_, _, demonstrated| vec![demonstrated]);
    let (training, held_out) = (read(Purpose::Training)?, read(Purpose::Validation)?);
    let why_empty = "the demonstrations have no steps";
    let tuning =
        Tuning { training, held_out, epochs: settings.epochs, descent: settings.descent(), round: 0, why_empty };
    tuning.run(trainer, material, at, |at| at)
}
