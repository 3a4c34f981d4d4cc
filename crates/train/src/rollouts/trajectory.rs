//! What a rollout backend returns.

use serde::{Deserialize, Serialize};
use tapwright_agent::{Episode, Fault};

/// Trajectories from one start state. GRPO computes advantages within a group.
pub struct Group<Step> {
    /// Identifies the weights that sampled them.
    pub policy_version: u64,
    /// Fewer than requested if faults used up an episode's retries.
    pub trajectories: Vec<Trajectory<Step>>,
    /// The fault of each attempt that was cut short.
    pub faults: Vec<Fault>,
}

/// One rollout: the sampled steps of an episode, and its result.
pub struct Trajectory<Step> {
    /// In the order in which they were taken.
    pub steps: Vec<SampledStep<Step>>,
    /// The environment's score, from 0 to 1. The reward is computed from it.
    pub score: f32,
    /// Whether the score is 1. Success rates and the curriculum count this.
    pub success: bool,
    /// The observations and replies, if [`Order::keeps_episodes`](crate::Order::keeps_episodes) is set.
    pub episode: Option<Episode>,
}

/// A step with the statistics of the policy that sampled it.
#[derive(Clone, Serialize, Deserialize)]
pub struct SampledStep<Step> {
    /// The model's encoding of the prompt and the answer.
    pub step: Step,
    /// The log-probability of each token of the answer, at sampling time.
    #[serde(rename = "log_probabilities")]
    pub log_probs: Vec<f32>,
    /// The mean entropy of those tokens, in nats.
    pub entropy: f32,
}
