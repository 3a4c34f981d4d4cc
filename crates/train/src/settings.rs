//! The hyperparameters. Each struct is a section of the settings file, and each field is a key. The defaults are the
//! paper's, where those carry over to a model of `nano`'s size.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use tapwright_agent::{Episode, LOOP_ROUNDS};

use crate::error::Error;
use crate::optim::OptimizerConfig;

/// All settings of a [`Trainer`](crate::Trainer).
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Settings {
    /// Seeds every random choice of the run.
    pub seed: u64,
    /// What all stages share.
    pub run: Run,
    /// Reasoning-free SFT.
    pub sft: Sft,
    /// Reasoning SFT.
    pub reason: Reason,
    /// AdaGRPO.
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
            /// Fails with the first of its own fields that is out of range.
            pub fn check(&self) -> Result<(), Error> {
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
        /// The minimum time between two checkpoints.
        checkpoint_seconds: f64 = 30.0, if it => it >= 0.0, "0 or more";
        /// The micro-batch size in prompt tokens, for gradient accumulation. It suits one core; raise it for a GPU.
        shard_tokens: usize = 800, if it => it > 0, "1 or more";
        /// Episodes in each validation, which runs at the end of each stage and during RL.
        validation_episodes: usize = 210, if it => it <= 100_000, "at most 100000";
    }
}

section! {
    /// Reasoning-free supervised fine-tuning.
    Sft at "sft" {
        /// Passes over the demonstrations.
        epochs: usize = 2, if it => (1..=10_000).contains(&it), "from 1 to 10000";
        /// The most demonstrations in memory. Each epoch is then read and learned in chunks. The default is all.
        #[serde(skip_serializing_if = "Option::is_none")]
        chunk_episodes: Option<usize> = None, if it => it != Some(0), "1 or more";
        /// Episodes that the model plays before each chunk. The teacher corrects their steps, which join the chunk.
        corrections: usize = 0, if it => it <= 100_000, "at most 100000";
        /// The batch size, in demonstrated steps.
        batch: usize = 32, if it => it > 0, "1 or more";
        /// Single-step examples added to each batch, against catastrophic forgetting.
        rehearsal: usize = 12, if it => it <= 10_000, "at most 10000";
        /// The peak learning rate, between a linear warm-up of 3% and a cosine decay.
        learning_rate: f64 = 1e-3, if it => is_positive_fraction(it), "above 0 and at most 1";
        /// The final learning rate, as a fraction of `learning_rate`.
        final_rate: f64 = 0.1, if it => is_fraction(it), "from 0 to 1";
        /// Whether Muon takes AdamW's place for the larger weight matrices.
        muon: bool = false;
        /// AdamW's decoupled weight decay.
        weight_decay: f64 = 0.05, if it => is_fraction(it), "from 0 to 1";
        /// Gradients are clipped to this global norm.
        gradient_limit: f64 = 1.0, if it => it > 0.0, "above 0";
    }
}

section! {
    /// Reasoning SFT by rejection sampling. The batch size, weight decay and gradient clipping are those of [`Sft`].
    Reason at "reason" {
        /// The most demonstrations that this stage uses, since it holds the reasoning for all of them in memory. The
        /// default is all.
        #[serde(skip_serializing_if = "Option::is_none")]
        episodes: Option<usize> = None, if it => it != Some(0), "1 or more";
        /// Episodes that the model plays before each chunk. The teacher corrects their steps, and gives its reasoning.
        corrections: usize = 0, if it => it <= 100_000, "at most 100000";
        /// Answers sampled for each step, by the teacher or by the model.
        candidates: usize = 4, if it => (1..=256).contains(&it), "from 1 to 256";
        /// Rounds in which the model samples, after the teacher's.
        rounds: usize = 1, if it => it <= 100, "at most 100";
        /// The model's sampling temperature.
        temperature: f64 = 1.0, if it => is_temperature(it), "from 0.01 to 100";
        /// Passes over each round's steps.
        epochs: usize = 2, if it => (1..=10_000).contains(&it), "from 1 to 10000";
        /// The peak learning rate of each round's schedule.
        learning_rate: f64 = 5e-4, if it => is_positive_fraction(it), "above 0 and at most 1";
        /// The loss weight of reasoning tokens. That of action tokens is 1.
        reasoning_weight: f64 = 0.3, if it => it > 0.0 && it.is_finite(), "above 0";
    }
}

section! {
    /// AdaGRPO.
    Rl at "rl" {
        /// Iterations, each of which rolls out one batch and trains on it.
        iterations: usize = 150, if it => it > 0, "1 or more";
        /// The maximum number of groups in a batch. Each epoch is split into batches of similar size.
        groups: usize = 16, if it => (1..=4096).contains(&it), "from 1 to 4096";
        /// Rollouts in a group, which all have the same start state.
        group_size: usize = 16, if it => (2..=256).contains(&it), "from 2 to 256";
        /// Groups for each task in an epoch.
        draws_per_epoch: usize = 4, if it => (1..=10_000).contains(&it), "from 1 to 10000";
        /// The horizon of training rollouts. Validation allows 50 steps, as `eval` does.
        max_steps: usize = Episode::MAX_STEPS, if it => (1..=500).contains(&it), "from 1 to 500";
        /// An episode fails once it has repeated the same cycle of screens and actions this often.
        max_repeats: usize = LOOP_ROUNDS, if it => it >= 2, "2 or more";
        /// The sampling temperature.
        temperature: f64 = 1.0, if it => is_temperature(it), "from 0.01 to 100";
        /// The temperature for a task whose latest group had no success, for more exploration. The default is
        /// `temperature`.
        #[serde(skip_serializing_if = "Option::is_none")]
        stuck_temperature: Option<f64> = None, if it => it.is_none_or(is_temperature), "from 0.01 to 100";
        /// Mini-batches in a batch. Each gives one update, and each trajectory is in one of them.
        updates: usize = 2, if it => (1..=4096).contains(&it), "from 1 to 4096";
        /// PPO's clip ratio, epsilon.
        clip: f64 = 0.2, if it => it > 0.0 && it < 1.0, "between 0 and 1";
        /// The KL coefficient, beta. The reference policy has the weights that the stage started with; for a pretrained
        /// model, `lora.reference` chooses it.
        kl: f64 = 0.001, if it => it >= 0.0 && it.is_finite(), "0 or more";
        /// The peak learning rate, between a linear warm-up of 3% and a cosine decay.
        learning_rate: f64 = 2e-4, if it => is_positive_fraction(it), "above 0 and at most 1";
        /// The final learning rate, as a fraction of `learning_rate`.
        final_rate: f64 = 0.3, if it => is_fraction(it), "from 0 to 1";
        /// Gradients are clipped to this global norm.
        gradient_limit: f64 = 1.0, if it => it > 0.0, "above 0";
        /// Single-step examples added to each mini-batch, against catastrophic forgetting.
        rehearsal: usize = 24, if it => it <= 10_000, "at most 10000";
        /// The weight of their mean supervised loss.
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
        alpha: f64 = 1.0, if it => is_positive_fraction(it), "above 0 and at most 1";
    }
}

section! {
    /// Difficulty-adaptive positive replay, and the pruning of negatives.
    Adapr at "rl.adapr" {
        /// Whether they are used.
        enabled: bool = true;
        /// The replay buffer's capacity, in trajectories. A full buffer evicts its oldest.
        capacity: usize = 256, if it => it <= 100_000, "at most 100000";
        /// The fraction of a batch's fresh trajectories that may enter the buffer.
        kappa: f64 = 0.25, if it => is_fraction(it), "from 0 to 1";
        /// The most trajectories that a batch replays, for each one that it may add to the buffer.
        gamma: f64 = 1.0, if it => it >= 0.0 && it.is_finite(), "0 or more";
        /// A trajectory leaves the buffer once it has been replayed this often.
        replays: usize = 2, if it => it > 0, "1 or more";
        /// The maximum ratio of negative to positive advantages in a batch.
        negatives_per_positive: f64 = 2.0, if it => it >= 0.0, "0 or more";
    }
}

section! {
    /// Failure curriculum filtering: tasks that keep failing are sampled less, and then removed.
    Fcf at "rl.fcf" {
        /// Whether it is used.
        enabled: bool = true;
        /// Failed epochs in a row that start a task's cooldown. The default is half of the run's epochs, and at
        /// least the paper's 2: a small model first solves many tasks only after it has learned others.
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
    /// Fails with the first setting that is out of range.
    pub fn check(&self) -> Result<(), Error> {
        let Self { run, sft, reason, rl, .. } = self;
        [run.check(), sft.check(), reason.check(), rl.check(), rl.spa.check(), rl.adapr.check(), rl.fcf.check()]
            .into_iter()
            .collect()
    }
}

impl Sft {
    pub(crate) fn optimizer(&self) -> OptimizerConfig {
        let Self { learning_rate: peak_lr, final_rate: min_lr_ratio, weight_decay, gradient_limit, .. } = *self;
        OptimizerConfig { peak_lr, min_lr_ratio, weight_decay, max_grad_norm: gradient_limit, uses_muon: self.muon }
    }
}

impl Rl {
    /// [`Fcf::failures`], or its default for a run with this many tasks.
    pub(crate) fn fcf_patience(&self, tasks: usize) -> u32 {
        let iterations_per_epoch = (tasks * self.draws_per_epoch).div_ceil(self.groups).max(1);
        let half = self.iterations.div_ceil(2 * iterations_per_epoch);
        self.fcf.failures.unwrap_or(half.clamp(2, u32::MAX as usize) as u32)
    }

    pub(crate) fn optimizer(&self) -> OptimizerConfig {
        let Self { learning_rate: peak_lr, final_rate: min_lr_ratio, gradient_limit: max_grad_norm, .. } = *self;
        OptimizerConfig { peak_lr, min_lr_ratio, weight_decay: 0.0, max_grad_norm, uses_muon: false }
    }
}

fn require(holds: bool, key: &str, requirement: &str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::Setting { key: key.to_owned(), requirement: requirement.to_owned() }) }
}

fn is_fraction(value: f64) -> bool {
    (0.0..=1.0).contains(&value)
}

fn is_positive_fraction(value: f64) -> bool {
    value > 0.0 && value <= 1.0
}

fn is_temperature(value: f64) -> bool {
    (0.01..=100.0).contains(&value)
}
