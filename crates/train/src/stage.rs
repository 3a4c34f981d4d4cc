use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// A stage of training. Stages compare in the order in which they run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    /// Supervised fine-tuning on the actions of demonstrations.
    Sft,
    /// Supervised fine-tuning on reasoning that leads to those actions.
    Reason,
    /// Reinforcement learning with AdaGRPO.
    Rl,
}

impl Stage {
    /// All stages, in order.
    pub const ALL: [Self; 3] = [Self::Sft, Self::Reason, Self::Rl];
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["sft", "reason", "rl"][*self as usize])
    }
}

impl FromStr for Stage {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::ALL.into_iter().find(|stage| stage.to_string() == name).ok_or("the stages are sft, reason and rl")
    }
}
