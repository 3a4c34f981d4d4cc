//! All that a trainer asks of phones.

mod local;
mod player;
mod threaded;
mod twin;

pub use local::LocalRollouts;
use rand::Rng;
use serde::{Deserialize, Serialize};
use tapwright_agent::{Environment, Episode, Fault, LOOP_ROUNDS, RunSettings, Task};
use tapwright_policy::Trainable;
pub use threaded::ThreadedRollouts;

use crate::Stage;
use crate::dice::{Use, dice};

/// How many different turns one core takes at a time.
const TURNS_PER_BATCH: usize = 16;

/// Plays groups of episodes with a model.
pub trait Rollouts<Model: Trainable> {
    /// The names of the tasks. Each has any number of start states.
    fn tasks(&self, purpose: Purpose) -> Vec<String>;

    /// One group for each order, in their order, played by `model`, whose weights are those of `version`.
    ///
    /// An episode that a phone's fault cut short is played again or left out; it is never a failure.
    fn play(&self, model: &Model, policy_version: u64, orders: &[Order]) -> Result<Vec<Group<Model::Step>>, Fault>;
}

/// A source of phones and of their tasks.
pub trait Phones: Sync {
    /// The kind of phone.
    type Phone: Environment + Send;

    /// Whether a task and the actions decide everything, so that episodes which agree so far can share a phone.
    const IS_DETERMINISTIC: bool;

    /// A phone in any state.
    fn phone(&self) -> Self::Phone;

    /// See [`Rollouts::tasks`].
    fn tasks(&self, purpose: Purpose) -> Vec<String>;

    /// The start state of the task `name` that `seed` draws.
    fn task(&self, name: &str, purpose: Purpose, seed: u64) -> Result<Task, Fault>;
}

fn tasks_of(phones: &impl Phones, orders: &[Order]) -> Result<Vec<Task>, Fault> {
    orders.iter().map(|order| phones.task(&order.task, order.purpose, order.seed)).collect()
}

/// What episodes are for. The two have no start state in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Purpose {
    /// To learn from.
    Training,
    /// To measure with.
    Validation,
}

/// A wish for one group.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Order {
    /// One of [`Rollouts::tasks`].
    pub task: String,
    /// Which start states to draw from.
    pub purpose: Purpose,
    /// Decides the start state, and the random choices of each episode.
    pub seed: u64,
    /// How many episodes.
    pub episodes: usize,
    /// See [`Trainable::sample`].
    pub temperature: f32,
    /// An episode that has not finished by then has failed.
    pub max_steps: usize,
    /// So has one that has gone round a cycle this often; see [`tapwright_agent::is_loop`].
    pub max_repeats: usize,
    /// Whether [`Trajectory::episode`] is wanted.
    pub keeps_episodes: bool,
}

impl Order {
    /// One episode with the likeliest tokens, played to the paper's horizon.
    pub fn new(task: impl Into<String>, purpose: Purpose, seed: u64) -> Self {
        let (max_steps, max_repeats) = (Episode::MAX_STEPS, LOOP_ROUNDS);
        Self {
            task: task.into(),
            purpose,
            seed,
            episodes: 1,
            temperature: 0.0,
            max_steps,
            max_repeats,
            keeps_episodes: false,
        }
    }

    /// For the episode in this place of the group.
    fn settings(&self, seat: usize, picture_side: Option<u32>) -> RunSettings {
        let mut settings = RunSettings::default();
        settings.seed = dice(self.seed, Stage::Rl, Use::Episode, [seat as u64, 0]).next_u64();
        (settings.max_steps, settings.picture_side) = (self.max_steps, picture_side);
        (settings.loop_rounds, settings.keeps_screenshots) = (self.max_repeats, self.keeps_episodes);
        settings
    }
}

/// Episodes from one start state.
pub struct Group<Step> {
    /// Of the weights that played them.
    pub policy_version: u64,
    /// Fewer than were ordered where faults kept coming.
    pub trajectories: Vec<Trajectory<Step>>,
    /// Each attempt that a phone's fault cut short.
    pub faults: Vec<Fault>,
}

/// An episode as a trainer needs it.
pub struct Trajectory<Step> {
    /// Oldest first.
    pub steps: Vec<SampledStep<Step>>,
    /// The environment's score, from 0 to 1.
    pub score: f32,
    /// Whether the score is full.
    pub success: bool,
    /// Its screens and replies, where the order asked for them.
    pub episode: Option<Episode>,
}

/// A step as it was sampled.
#[derive(Clone, Serialize, Deserialize)]
pub struct SampledStep<Step> {
    /// The turn and the answer.
    pub step: Step,
    /// Of each token of the answer.
    #[serde(rename = "log_probabilities")]
    pub log_probs: Vec<f32>,
    /// The mean over those tokens, in nats.
    pub entropy: f32,
}
