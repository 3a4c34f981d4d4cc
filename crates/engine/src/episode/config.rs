//! Who plays an episode, where, and for how long.

use std::path::PathBuf;

use anyhow::Result;
use tapwright_agent::{Episode, Policy, RunSettings};

use crate::hooks::Hooks;
use crate::phones::{PhoneConfig, PoolPlan};
use crate::policy::PolicyConfig;

/// The longer side of saved screenshots, where the policy reads none. Small text is still legible.
const SAVED_IMAGE_SIDE: u32 = 1280;

/// What [`run`](crate::run) and [`evaluate`](crate::evaluate) share. The default is `nano` on the simulator.
#[derive(Clone)]
pub struct EpisodeConfig {
    /// Who plays.
    pub policy: PolicyConfig,
    /// On which phones.
    pub phones: PhoneConfig,
    /// A TOML file of tasks, each with its set-up and its check. With a queue, also the name of the workers' task suite.
    pub tasks: Option<PathBuf>,
    /// A served model, as `openai:URL#MODEL`, that gives the verdict where no other check does.
    pub judge: Option<String>,
    /// An episode that has not finished by then has failed.
    pub max_steps: usize,
    /// Lets saved episodes replace files that exist.
    pub overwrite: bool,
}

impl Default for EpisodeConfig {
    fn default() -> Self {
        let (policy, phones) = Default::default();
        Self { policy, phones, tasks: None, judge: None, max_steps: Episode::MAX_STEPS, overwrite: false }
    }
}

impl EpisodeConfig {
    /// `None` for the simulator in this process.
    pub(crate) fn plan(&self, hooks: &Hooks) -> Result<Option<PoolPlan>> {
        PoolPlan::new(&self.phones, self.tasks.as_deref(), self.judge.as_deref(), hooks)
    }
}

/// A saved episode has the very screenshots that its policy saw.
pub fn run_settings(policy: &impl Policy, seed: u64, max_steps: usize, is_saved: bool) -> RunSettings {
    let mut settings = RunSettings::for_policy(policy, seed);
    settings.max_steps = max_steps;
    settings.picture_side = settings.picture_side.or(is_saved.then_some(SAVED_IMAGE_SIDE));
    settings
}
