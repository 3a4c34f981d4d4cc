//! The lines of `metrics.jsonl`. The manual lists their fields.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::adagrpo::TaskStatus;
use crate::stage::Stage;

#[derive(Serialize, Deserialize)]
pub struct Record {
    pub stage: Stage,
    /// Since the run started, without the time for which it was stopped.
    pub seconds: f64,
    #[serde(flatten)]
    pub event: Event,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Event {
    Examples { steps: usize, inexpressible: usize },
    Candidates { round: usize, steps: usize, candidates: usize, kept: usize, steps_with_one: usize },
    Updates { update: usize, learning_rate: f64, action_loss: f64, reasoning_loss: f64, skipped_updates: usize },
    HeldOut { epoch: usize, update: usize, action_loss: f64, action_probability: f64 },
    Iteration(IterationMetrics),
    Epoch { epoch: usize, tasks: BTreeMap<String, TaskMetrics> },
    Validation { iteration: usize, episodes: usize, success: f64, mean_steps: f64, tasks: BTreeMap<String, f64> },
    PoolEmpty { iteration: usize },
    Finished,
}

#[derive(Default, Serialize, Deserialize)]
pub struct IterationMetrics {
    pub iteration: usize,
    pub epoch: usize,
    pub episodes: usize,
    pub success: f64,
    pub mean_steps: f64,
    pub entropy: f64,
    /// These three are `None` where no update was made.
    pub kl: Option<f64>,
    #[serde(rename = "clipped")]
    pub clip_fraction: Option<f64>,
    pub gradient_norm: Option<f64>,
    pub learning_rate: f64,
    pub positives: usize,
    pub negatives: usize,
    pub replayed: usize,
    pub pruned: usize,
    pub buffer: usize,
    #[serde(rename = "equal_groups")]
    pub zero_variance_groups: usize,
    pub no_positive: bool,
    pub skipped_updates: usize,
    pub faults: usize,
}

#[derive(Serialize, Deserialize)]
pub struct TaskMetrics {
    /// `None` if it was not played.
    pub success: Option<f64>,
    #[serde(rename = "state")]
    pub status: TaskStatus,
    pub weight: f64,
}

impl Event {
    /// A line for the log, for the events that deserve one.
    pub fn summary(&self) -> Option<impl fmt::Display> {
        Some(match self {
            Self::Examples { steps, inexpressible: 0 } => format!("{steps} steps to learn from"),
            Self::Examples { steps, inexpressible } => {
                format!("{steps} steps to learn from; {inexpressible} more have answers that the model cannot give")
            }
            Self::Candidates { round, steps, candidates, kept, steps_with_one } => format!(
                "round {round} ({}): kept {kept} of {candidates} candidates, for {steps_with_one} of {steps} steps",
                if *round == 0 { "the teacher" } else { "the model" }
            ),
            Self::HeldOut { epoch, action_loss, .. } => format!("epoch {epoch}: held-out loss {action_loss:.3}"),
            Self::Epoch { epoch, tasks } => {
                let count = |status| tasks.values().filter(|task| task.status == status).count();
                let [active, cooling, removed] =
                    [TaskStatus::Active, TaskStatus::Cooldown, TaskStatus::Removed].map(count);
                format!("tasks after epoch {epoch}: {active} active, {cooling} in cooldown, {removed} removed")
            }
            Self::Validation { episodes, success, mean_steps, .. } => {
                format!("validation: {:.1}% success in {episodes} episodes of {mean_steps:.1} steps", 100.0 * success)
            }
            Self::PoolEmpty { iteration } => {
                format!("the curriculum has removed every task, so the stage ends after {iteration} iterations")
            }
            Self::Updates { .. } | Self::Iteration(_) | Self::Finished => return None,
        })
    }
}
