//! The three stages. Each keeps all that it must remember in one state, and pauses where that is enough to go on.

mod material;
mod reason;
mod rl;
mod rl_update;
mod sft;
mod tuning;
mod validation;

use std::fmt;
use std::str::FromStr;

pub use material::Material;
use serde::{Deserialize, Serialize};
use tapwright_policy::Trainable;

use crate::{Error, Rollouts, Trainer};

/// A stage of training. They are ordered as they run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    /// Supervised training on the actions of demonstrations.
    Sft,
    /// Supervised training on reasoning that leads to those actions.
    Reason,
    /// AdaGRPO.
    Rl,
}

impl Stage {
    /// In their order.
    pub const ALL: [Self; 3] = [Self::Sft, Self::Reason, Self::Rl];
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["sft", "reason", "rl"][*self as usize])
    }
}

impl FromStr for Stage {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::ALL.into_iter().find(|stage| stage.to_string() == name).ok_or("the stages are sft, reason and rl")
    }
}

/// Runs the trainer's stage to its end.
pub fn run<Model: Trainable>(
    trainer: &mut Trainer<Model>,
    material: &impl Material,
    rollouts: &impl Rollouts<Model>,
) -> Result<(), Error> {
    let iterations = match trainer.stage {
        Stage::Sft => sft::run(trainer, material).map(|()| 0),
        Stage::Reason => reason::run(trainer, material).map(|()| 0),
        Stage::Rl => rl::run(trainer, material, rollouts),
    }?;
    validation::run(trainer, rollouts, iterations)
}
