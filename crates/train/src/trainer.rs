use tapwright_policy::Trainable;

use crate::error::Error;
use crate::material::Material;
use crate::rollouts::Rollouts;
use crate::run::{Context, ProgressEvent, RunFolder};
use crate::settings::Settings;
use crate::stage::Stage;
use crate::stages::{reason, rl, sft, validation};

/// Trains one model through the stages of a [`RunFolder`].
pub struct Trainer<'a, Model>(Context<'a, Model>);

impl<'a, Model: Trainable> Trainer<'a, Model> {
    /// Resumes from the folder's checkpoint if it has one, and otherwise starts from `model`'s weights.
    ///
    /// `is_cancelled` is polled between updates. Once it returns true, the run saves a checkpoint and ends with
    /// [`Error::Cancelled`].
    pub fn new(
        model: Model,
        settings: &'a Settings,
        folder: RunFolder,
        is_cancelled: &'a dyn Fn() -> bool,
        on_event: &'a dyn Fn(ProgressEvent),
    ) -> Result<Self, Error> {
        settings.check()?;
        Context::open(model, settings, folder, is_cancelled, on_event).map(Self)
    }

    /// Runs the folder's unfinished stages up to and including `last`, and returns the trained model.
    pub fn run(self, last: Stage, material: &impl Material, rollouts: &impl Rollouts<Model>) -> Result<Model, Error> {
        let Self(mut context) = self;
        context.ensure_checkpoint()?;
        let stages = context.unfinished_stages(last);
        if stages.is_empty() {
            context.message("That has finished already. To train on, start a new run with it as the --policy.");
        }
        for stage in stages {
            context.stage = stage;
            let iterations = match stage {
                Stage::Sft => sft::run(&mut context, material, rollouts).map(|()| 0),
                Stage::Reason => reason::run(&mut context, material, rollouts).map(|()| 0),
                Stage::Rl => rl::run(&mut context, material, rollouts),
            }?;
            validation::run(&mut context, rollouts, iterations)?;
            context.finish_stage()?;
        }
        Ok(context.model)
    }
}
