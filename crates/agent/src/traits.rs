//! What the episode loop asks of a phone and of a policy.
//!
//! The methods are `async` without a `Send` bound, because WebGPU can only be read asynchronously and a browser has
//! one thread.

#![expect(async_fn_in_trait, reason = "the futures are meant to have no `Send` bound")]

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Action, Decision, Language, Observation, Turn};

/// A failure of the machinery. It is never a score: the agent did nothing wrong.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// The phone could not be read or driven.
    #[error("the phone failed: {0}")]
    Phone(String),
    /// The policy gave no decision.
    #[error("the policy failed: {0}")]
    Policy(String),
    /// The environment cannot set this task up.
    #[error("cannot set the task up: {0}")]
    Task(String),
    /// Nothing tells whether the task was fulfilled.
    #[error("there is no verdict: {0}")]
    Verdict(String),
    /// Other machines were to play the episode, and did not.
    #[error("no worker played it: {0}")]
    Workers(String),
}

impl Fault {
    /// How often an episode is started before it is left out.
    pub const MAX_ATTEMPTS: usize = 6;

    /// Repeats `attempt` while its faults are transient: those of a phone or of a verdict. `on_fault` sees each one.
    pub fn retry<T>(mut attempt: impl FnMut() -> Result<T, Self>, mut on_fault: impl FnMut(&Self)) -> Result<T, Self> {
        for _ in 1..Self::MAX_ATTEMPTS {
            match attempt().inspect_err(&mut on_fault) {
                Err(Self::Phone(_) | Self::Verdict(_)) => {}
                result => return result,
            }
        }
        attempt().inspect_err(on_fault)
    }
}

/// Something that shows a screen and takes actions.
pub trait Phone {
    /// Looks at the screen. A screenshot is only wanted with `image_side`, and need not be larger than that.
    async fn observe(&mut self, image_side: Option<u32>) -> Result<Observation, Fault>;

    /// Carries out `action`. One that does nothing is no fault: the next look says so in [`Observation::no_effect`].
    async fn act(&mut self, action: &Action) -> Result<(), Fault>;

    /// The names of the apps that `Launch` can open.
    async fn apps(&mut self) -> Result<Vec<String>, Fault>;
}

/// One instance of a task: all that an [`Environment`] needs to set it up again.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Task {
    /// The kind of task, such as `contacts.add`.
    pub template: String,
    /// Decides the phone, the parameters and the wording.
    pub seed: u64,
    /// A user's own wording, which then gives the parameters.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// Of the instruction, and of the interface where the app has one in it.
    #[serde(default, skip_serializing_if = "Language::is_english")]
    pub language: Language,
    /// The TOML that describes the template's app, if that is a user's own and so not built into the simulator.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub app_file: Option<Arc<str>>,
    /// Whether the simulator varies it further than it does for evaluation: in its words, its goal and what the phone
    /// tells. This is for training.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_varied: bool,
}

impl Task {
    /// The instance of `template` that `seed` draws.
    pub fn new(template: impl Into<String>, seed: u64) -> Self {
        Self { template: template.into(), seed, text: None, language: Language::En, app_file: None, is_varied: false }
    }

    /// The same task in another language.
    #[must_use]
    pub fn in_language(self, language: Language) -> Self {
        Self { language, ..self }
    }
}

/// The rules that a published benchmark sets for one of its tasks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Benchmark {
    /// Such as `AndroidWorld`.
    pub name: &'static str,
    /// The step budget. Nothing else cuts an episode short: neither a loop nor unreadable replies.
    pub max_steps: usize,
}

impl Benchmark {
    /// A task of the benchmark `name`, with this step budget.
    pub fn new(name: &'static str, max_steps: usize) -> Self {
        Self { name, max_steps }
    }
}

/// A phone that sets tasks up and judges them.
pub trait Environment: Phone {
    /// Puts the phone into the task's first state, and gives its instruction.
    async fn reset(&mut self, task: &Task) -> Result<String, Fault>;

    /// The rules for the task that was last set up, if it is a benchmark's.
    fn benchmark(&self) -> Option<Benchmark> {
        None
    }

    /// How far the phone's state now fulfils the task, from 0 to 1. Only 1 is a success; a score in between is
    /// partial credit.
    async fn score(&mut self) -> Result<f32, Fault>;

    /// The score of an agent that has ended with `Take Over`. It is 0 unless the task cannot be done.
    async fn score_giving_up(&mut self) -> Result<f32, Fault> {
        Ok(0.0)
    }

    /// Which part of the task's check kept the last [score](Environment::score) below 1, if it knows that.
    fn failed_check(&self) -> Option<String> {
        None
    }
}

/// Something that chooses actions.
pub trait Policy {
    /// The longer side of the largest screenshot that it reads; `None` if it reads none.
    fn image_side(&self) -> Option<u32>;

    /// How many of the latest screenshots it reads, with that of the screen now. A turn always has two.
    fn screenshots(&self) -> usize {
        2
    }

    /// One decision for each turn, in their order.
    async fn act(&self, turns: &[&Turn]) -> Result<Vec<Decision>, Fault>;
}
