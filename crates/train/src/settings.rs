//! How to train. Each struct is a section of the settings file; its defaults are the paper's values, where those
//! carry over to a model of `nano`'s size.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use tapwright_agent::{Episode, LOOP_ROUNDS};

use crate::Error;
use crate::learning::Descent;

/// All that the trainer itself reads.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Settings {
    /// Decides every random choice of the run.
    pub seed: u64,
    /// What all stages share.
    pub run: Run,
    /// The first stage.
    pub sft: Sft,
    /// The second.
    pub reason: Reason,
    /// The third.
    pub rl: Rl,
}

/// Declares a section: each field with its default, and with the values that it may take.
macro_rules! section {
    ($(#[$about:meta])* $name:ident at $prefix:literal {
        $($(#[$doc:meta])* $field:ident: $kind:ty = $default:expr $(, if $value:ident => $test:expr, $requirement:literal)?;)*
    }) => {
        $(#[$about])*
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        #[non_exhaustive]
        pub struct $name {
            $($(#[$doc])* pub $field: $kind,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }

        impl $name {
            fn check(&self) -> Result<(), Error> {
                $($(
                    let $value = self.$field;
                    require($test, concat!($prefix, ".", stringify!($field)), $requirement)?;
                )?)*
                Ok(())
            }
        }
    };
}

section! {
    /// What all stages share.
    Run at "run" {
        /// The least time between two checkpoints.
        checkpoint_seconds: f64 = 30.0, if it => it >= 0.0, "0 or more";
        /// How many prompt tokens one core takes at a time. A GPU wants many more.
        shard_tokens: usize = 800, if it => it > 0, "1 or more";
        /// How many episodes measure success on the validation seeds, at the end of each stage and during the last.
        validation_episodes: usize = 210, if it => it <= 100_000, "at most 100000";
    }
}

section! {
    /// Reasoning-free supervised training.
    Sft at "sft" {
        /// Passes over the demonstrations.
        epochs: usize = 2, if it => (1..=10_000).contains(&it), "from 1 to 10000";
        /// Demonstrated steps in one update.
        batch: usize = 32, if it => it > 0, "1 or more";
        /// Single-step examples added to each update, so that what the model knew at the start is not lost.
        rehearsal: usize = 12, if it => it <= 10_000, "at most 10000";
        /// Where the cosine schedule starts, after a short warm-up.
        learning_rate: f64 = 1e-3, if it => is_rate(it), "above 0 and at most 1";
        /// Where it ends, as a share of `learning_rate`.
        final_rate: f64 = 0.1, if it => is_share(it), "from 0 to 1";
        /// AdamW's decoupled decay.
        weight_decay: f64 = 0.05, if it => is_share(it), "from 0 to 1";
        /// The largest norm that a gradient keeps.
        gradient_limit: f64 = 1.0, if it => it > 0.0, "above 0";
    }
}

section! {
    /// Supervised training with reasoning. Batches, decay and clipping are those of [`Sft`].
    Reason at "reason" {
        /// Answers drawn for each step, by the teacher or by the model.
        candidates: usize = 4, if it => (1..=256).contains(&it), "from 1 to 256";
        /// Rounds in which the model samples, after the teacher's.
        rounds: usize = 1, if it => it <= 100, "at most 100";
        /// Of the model's sampling.
        temperature: f64 = 1.0, if it => is_temperature(it), "from 0.01 to 100";
        /// Passes over each round's steps.
        epochs: usize = 2, if it => (1..=10_000).contains(&it), "from 1 to 10000";
        /// Where each round's schedule starts.
        learning_rate: f64 = 5e-4, if it => is_rate(it), "above 0 and at most 1";
        /// How much the reasoning counts in the loss, where the action counts 1.
        reasoning_weight: f64 = 0.3, if it => it > 0.0 && it.is_finite(), "above 0";
    }
}

section! {
    /// AdaGRPO.
    Rl at "rl" {
        /// How many batches are played and learned from.
        iterations: usize = 150, if it => it > 0, "1 or more";
        /// The most start states in a batch. An epoch's are split into batches of like size, and no batch spans two.
        groups: usize = 16, if it => (1..=4096).contains(&it), "from 1 to 4096";
        /// Episodes from each start state.
        group_size: usize = 16, if it => (2..=256).contains(&it), "from 2 to 256";
        /// Start states drawn from each task in an epoch.
        draws_per_epoch: usize = 4, if it => (1..=10_000).contains(&it), "from 1 to 10000";
        /// The horizon of the episodes that are learned from. Validation allows 50 steps, as `eval` does.
        max_steps: usize = Episode::MAX_STEPS, if it => (1..=500).contains(&it), "from 1 to 500";
        /// An episode fails once it has gone round the same cycle of screens and actions this often.
        max_repeats: usize = LOOP_ROUNDS, if it => it >= 2, "2 or more";
        /// Of sampling.
        temperature: f64 = 1.0, if it => is_temperature(it), "from 0.01 to 100";
        /// Takes its place for a task whose latest group had no success, so that other ways get tried. Left out, it
        /// is `temperature`.
        #[serde(skip_serializing_if = "Option::is_none")]
        stuck_temperature: Option<f64> = None, if it => it.is_none_or(is_temperature), "from 0.01 to 100";
        /// A batch is split into this many updates, and each trajectory is in one of them.
        updates: usize = 2, if it => (1..=4096).contains(&it), "from 1 to 4096";
        /// Epsilon: how far a token's probability may move from that of its sampling, as a ratio.
        clip: f64 = 0.2, if it => it > 0.0 && it < 1.0, "between 0 and 1";
        /// Beta: the weight of the KL divergence from the weights that the stage started with, or for a pretrained
        /// model from what `lora.reference` names.
        kl: f64 = 0.001, if it => it >= 0.0 && it.is_finite(), "0 or more";
        /// Where the cosine schedule starts, after a short warm-up.
        learning_rate: f64 = 2e-4, if it => is_rate(it), "above 0 and at most 1";
        /// Where it ends, as a share of `learning_rate`.
        final_rate: f64 = 0.3, if it => is_share(it), "from 0 to 1";
        /// The largest norm that a gradient keeps.
        gradient_limit: f64 = 1.0, if it => it > 0.0, "above 0";
        /// Single-step examples added to each update.
        rehearsal: usize = 24, if it => it <= 10_000, "at most 10000";
        /// How much their mean loss counts.
        rehearsal_weight: f64 = 0.01, if it => it >= 0.0 && it.is_finite(), "0 or more";
        /// Iterations between two validations.
        validate_every: usize = 50, if it => it > 0, "1 or more";
        /// Shortest-path reward adjustment.
        spa: Spa = Spa::default();
        /// Difficulty-adaptive positive replay.
        adapr: Adapr = Adapr::default();
        /// Failure curriculum filtering.
        fcf: Fcf = Fcf::default();
    }
}

section! {
    /// Shortest-path reward adjustment: a success earns less, the longer it is than its group's shortest.
    Spa at "rl.spa" {
        /// Whether it is used.
        enabled: bool = true;
        /// At 1, a success earns the shortest length divided by its own.
        alpha: f64 = 1.0, if it => is_rate(it), "above 0 and at most 1";
    }
}

section! {
    /// Difficulty-adaptive positive replay, and the pruning of negatives.
    Adapr at "rl.adapr" {
        /// Whether they are used.
        enabled: bool = true;
        /// The most trajectories that the buffer holds. A full one loses its oldest.
        capacity: usize = 256, if it => it <= 100_000, "at most 100000";
        /// The share of a batch's fresh trajectories that may enter the buffer.
        kappa: f64 = 0.25, if it => is_share(it), "from 0 to 1";
        /// The most trajectories that a batch replays, for each one that it may add to the buffer.
        gamma: f64 = 1.0, if it => it >= 0.0 && it.is_finite(), "0 or more";
        /// A trajectory leaves the buffer once it has been replayed this often.
        replays: usize = 2, if it => it > 0, "1 or more";
        /// The most negatives in a batch, for each positive.
        negatives_per_positive: f64 = 2.0, if it => it >= 0.0, "0 or more";
    }
}

section! {
    /// Failure curriculum filtering: tasks that keep failing are drawn less, and then no more.
    Fcf at "rl.fcf" {
        /// Whether it is used.
        enabled: bool = true;
        /// Failed epochs in a row that start a task's cooldown. Left out, it is half of the run's epochs, and at least
        /// the paper's 2: a small model first solves many tasks only after it has learned others.
        #[serde(skip_serializing_if = "Option::is_none")]
        failures: Option<u32> = None, if it => it != Some(0), "1 or more";
        /// Epochs of cooldown, after which a task with no success is removed.
        cooldown: u32 = 3;
        /// An earlier run's folder, whose history of failures this run starts with.
        #[serde(skip_serializing_if = "Option::is_none")]
        history: Option<PathBuf> = None;
    }
}

impl Settings {
    /// Finds the first value that cannot work.
    pub fn check(&self) -> Result<(), Error> {
        let Self { run, sft, reason, rl, .. } = self;
        [run.check(), sft.check(), reason.check(), rl.check(), rl.spa.check(), rl.adapr.check(), rl.fcf.check()]
            .into_iter()
            .collect()
    }
}

impl Sft {
    pub(crate) fn descent(&self) -> Descent {
        let Self { learning_rate, final_rate, weight_decay, gradient_limit, .. } = *self;
        Descent { learning_rate, final_rate, weight_decay, gradient_limit }
    }
}

impl Rl {
    /// [`Fcf::failures`], for a run that plays so many tasks.
    pub(crate) fn failures(&self, tasks: usize) -> u32 {
        let iterations_per_epoch = (tasks * self.draws_per_epoch).div_ceil(self.groups).max(1);
        let half = self.iterations.div_ceil(2 * iterations_per_epoch);
        self.fcf.failures.unwrap_or(half.clamp(2, u32::MAX as usize) as u32)
    }

    pub(crate) fn descent(&self) -> Descent {
        let Self { learning_rate, final_rate, gradient_limit, .. } = *self;
        Descent { learning_rate, final_rate, weight_decay: 0.0, gradient_limit }
    }
}

fn require(holds: bool, key: &str, requirement: &str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::Setting { key: key.to_owned(), requirement: requirement.to_owned() }) }
}

fn is_share(value: f64) -> bool {
    (0.0..=1.0).contains(&value)
}

fn is_rate(value: f64) -> bool {
    value > 0.0 && value <= 1.0
}

fn is_temperature(value: f64) -> bool {
    (0.01..=100.0).contains(&value)
}
