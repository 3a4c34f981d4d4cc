//! The two traits through which a trainer reaches environments.

use tapwright_agent::{Environment, Fault, Task};
use tapwright_policy::Trainable;

use super::order::{Order, Purpose};
use super::trajectory::Group;

/// The number of distinct turns in one call of [`Trainable::sample`].
pub const SAMPLING_BATCH_SIZE: usize = 16;

/// A rollout backend: it plays groups of episodes with a model.
pub trait Rollouts<Model: Trainable> {
    /// The names of the split's tasks. Each task has any number of start states.
    fn tasks(&self, purpose: Purpose) -> Vec<String>;

    /// Plays one group for each of `orders`, and returns them in the same sequence. `policy_version` identifies
    /// `model`'s weights.
    ///
    /// An episode that a device fault cuts short is retried or left out. It never counts as a failure.
    fn play(&self, model: &Model, policy_version: u64, orders: &[Order]) -> Result<Vec<Group<Model::Step>>, Fault>;
}

/// An environment factory, with the tasks that its environments can run.
pub trait Phones: Sync {
    /// The environment.
    type Phone: Environment + Send;

    /// Whether the task and the actions determine every observation. If so, episodes that have taken the same actions
    /// share one phone's work.
    const IS_DETERMINISTIC: bool;

    /// An environment in any state; it is reset before use.
    fn phone(&self) -> Self::Phone;

    /// See [`Rollouts::tasks`].
    fn tasks(&self, purpose: Purpose) -> Vec<String>;

    /// The start state of the task `name` for `seed`.
    fn task(&self, name: &str, purpose: Purpose, seed: u64) -> Result<Task, Fault>;
}

pub fn resolve_tasks(phones: &impl Phones, orders: &[Order]) -> Result<Vec<Task>, Fault> {
    orders.iter().map(|order| phones.task(&order.task, order.purpose, order.seed)).collect()
}
