//! What a policy is shown, and what it is taught.

use tapwright_screen::Dump;

use crate::{Action, Decision, Rationale, Screenshot};

/// One look at a phone. The tree is unpruned: each policy chooses its own format.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Observation {
    /// The screen's elements.
    pub dump: Dump,
    /// The screen's pixels, where they could be had.
    pub screenshot: Option<Screenshot>,
    /// The name of the app in front, where it is known.
    pub app: Option<String>,
    /// What the user should know about this look, such as why the dump is blank. It is not for a policy.
    pub warnings: Vec<String>,
}

impl Observation {
    /// An observation of one screen.
    pub fn new(dump: Dump, screenshot: Option<Screenshot>) -> Self {
        Self { dump, screenshot, app: None, warnings: Vec::new() }
    }
}

/// Everything that a policy may use to choose one action.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Turn {
    /// The task, in the user's words.
    pub instruction: String,
    /// The screen now.
    pub observation: Observation,
    /// The screen that the last decision was made on, from which a policy can tell what that changed.
    pub previous: Option<Observation>,
    /// The earlier decisions of this episode, oldest first.
    pub history: Vec<Decision>,
    /// The names of the apps that `Launch` can open.
    pub apps: Vec<String>,
    /// Random bits for a policy that samples. They come from the run's seed, so a run can be repeated.
    pub chance: u64,
}

impl Turn {
    /// The first turn of a task, on a phone whose apps are unknown.
    pub fn new(instruction: impl Into<String>, observation: Observation) -> Self {
        Self {
            instruction: instruction.into(),
            observation,
            previous: None,
            history: Vec::new(),
            apps: Vec::new(),
            chance: 0,
        }
    }
}

/// A turn with its right answer.
#[derive(Clone, Debug)]
pub struct Example {
    /// What the policy is shown.
    pub turn: Turn,
    /// Why the action is right.
    pub rationale: Rationale,
    /// The right action.
    pub action: Action,
}

impl Example {
    /// The right answer as a policy would give it.
    pub fn answer(&self) -> Decision {
        Decision::reasoned(self.rationale.clone(), self.action.clone(), &self.turn.observation.dump)
    }
}
