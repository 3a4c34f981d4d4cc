//! What a trainer requests of a rollout backend.

use rand::Rng;
use serde::{Deserialize, Serialize};
use tapwright_agent::{Episode, LOOP_ROUNDS, RunSettings};

use crate::rng::{Stream, derive_rng};
use crate::stage::Stage;

/// A data split. The two splits have no start state in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Purpose {
    /// The training split.
    Training,
    /// The validation split.
    Validation,
}

/// A rollout request: one group of episodes from one start state.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Order {
    /// One of [`Rollouts::tasks`](crate::Rollouts::tasks).
    pub task: String,
    /// The split that the start state comes from.
    pub purpose: Purpose,
    /// Seeds the start state and the sampling of each episode.
    pub seed: u64,
    /// The group size.
    pub episodes: usize,
    /// The sampling temperature; 0 is greedy decoding.
    pub temperature: f32,
    /// The horizon. An episode that has not finished after this many steps fails.
    pub max_steps: usize,
    /// An episode fails once it has repeated a cycle of steps this often; see [`tapwright_agent::is_loop`].
    pub max_repeats: usize,
    /// Whether to fill in [`Trajectory::episode`](crate::Trajectory::episode).
    pub keeps_episodes: bool,
}

impl Order {
    /// Requests one greedy episode with the paper's horizon.
    pub fn new(task: impl Into<String>, purpose: Purpose, seed: u64) -> Self {
        Self {
            task: task.into(),
            purpose,
            seed,
            episodes: 1,
            temperature: 0.0,
            max_steps: Episode::MAX_STEPS,
            max_repeats: LOOP_ROUNDS,
            keeps_episodes: false,
        }
    }

    /// The settings of the group's episode number `index`, from those that give the model its screenshots.
    pub(super) fn episode_settings(&self, index: usize, for_model: RunSettings) -> RunSettings {
        let mut settings = for_model;
        settings.seed = derive_rng(self.seed, Stage::Rl, Stream::Episode, [index as u64, 0]).next_u64();
        settings.max_steps = self.max_steps;
        (settings.loop_rounds, settings.keeps_screens) = (self.max_repeats, self.keeps_episodes);
        settings
    }
}
