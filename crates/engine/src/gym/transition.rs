//! What a reset or a step gives back.

use serde::Serialize;
use tapwright_agent::{CauseKind, Ending, Episode, Language, Screenshot};

/// The observation after a reset or a step, with the reward, as Gymnasium has them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Transition {
    /// The instruction.
    pub task: String,
    /// The pruned screen.
    pub screen: String,
    /// Only where screenshots are asked for.
    pub screenshot: Option<Screenshot>,
    /// The episode's score at its last step, and 0 before.
    pub reward: f32,
    /// The episode is over, because of what the agent did.
    pub terminated: bool,
    /// The episode is over, because it has reached the step limit.
    pub truncated: bool,
    /// All else.
    pub info: Info,
}

/// It serialises as one flat object, without what is absent.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Info {
    /// The name of the app in front, where it is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub app: Option<String>,
    /// Why the step's action did nothing, where that is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub no_effect: Option<String>,
    /// Why the step's reply names no action.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unreadable: Option<String>,
    /// After a reset.
    #[serde(flatten)]
    pub start: Option<EpisodeStart>,
    /// After the last step.
    #[serde(flatten)]
    pub end: Option<EpisodeEnd>,
}

/// What was set up.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct EpisodeStart {
    /// The name of the template or task.
    pub template: String,
    /// The task's own seed, as reports and saved episodes have it.
    pub seed: u64,
    /// The language of the instruction.
    pub language: Language,
    /// The apps that `Launch` can open.
    pub apps: Vec<String>,
}

/// How an episode came out, in the words of `run --json`. It may give an answer away, so it is not for a policy.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct EpisodeEnd {
    /// Whether it got the full score.
    pub success: bool,
    /// How it ended.
    pub ended: Ending,
    /// How many steps it took.
    pub steps: usize,
    /// Why it failed, where that is known.
    pub cause: Option<String>,
    /// The category of the failure.
    pub cause_kind: Option<CauseKind>,
    /// Each change to the phone's data. Only the simulator knows them.
    pub changes: Vec<String>,
    /// Whether it changed data that its task leaves alone.
    pub damage: bool,
}

impl Transition {
    /// Whether the episode is over.
    pub fn is_done(&self) -> bool {
        self.terminated || self.truncated
    }
}

impl EpisodeEnd {
    pub(super) fn of(episode: &Episode) -> Option<Self> {
        Some(Self {
            success: episode.success?,
            ended: episode.ended?,
            steps: episode.steps.len(),
            cause: episode.cause.clone(),
            cause_kind: episode.cause_kind,
            changes: episode.changes.clone(),
            damage: episode.has_damage,
        })
    }
}
