//! Who plays an episode, where, and for how long.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use tapwright_agent::{Episode, Language, Policy, RunSettings};
use tapwright_pool::SuiteInfo;

use crate::catalogue::{AppsConfig, Catalogue};
use crate::error::{UsageError, check_range};
use crate::hooks::Hooks;
use crate::phones::{PhoneConfig, PoolPlan};
use crate::policy::PolicyConfig;
use crate::redact::impl_debug;

/// The longer side of saved screenshots, where the policy reads none. Small text is still legible.
pub const SAVED_IMAGE_SIDE: u32 = 1280;

/// What [`run`](crate::run) and [`evaluate`](crate::evaluate) share. The default is `nano` on the simulator.
#[derive(Clone)]
pub struct EpisodeConfig {
    /// The policy that acts.
    pub policy: PolicyConfig,
    /// The phones that it acts on.
    pub phones: PhoneConfig,
    /// A TOML file of tasks, each with its set-up and its check. With a queue, also the name of the workers' task suite.
    pub tasks: Option<PathBuf>,
    /// A user's own apps, for the simulator. Phones behind adb must have been served with the same.
    pub apps: AppsConfig,
    /// The language of the simulator's instructions, and of the apps that are translated into it.
    pub language: Language,
    /// A served model, as `openai:URL#MODEL`, that gives the verdict where no other check does.
    pub judge: Option<String>,
    /// The step limit, from 1 to 500. An episode that reaches it without finishing has failed.
    pub max_steps: usize,
    /// Whether a task that has its own step budget, as AndroidWorld's have, gets that in place of `max_steps`. True by
    /// default.
    pub uses_step_budget: bool,
    /// Lets saved episodes replace files that exist.
    pub overwrite: bool,
}

impl_debug!(EpisodeConfig, redacted: [judge], plain: [policy, phones, tasks, apps, language, max_steps, uses_step_budget, overwrite]);

impl Default for EpisodeConfig {
    fn default() -> Self {
        let (policy, phones, apps, language) = Default::default();
        Self {
            policy,
            phones,
            tasks: None,
            apps,
            language,
            judge: None,
            max_steps: Episode::MAX_STEPS,
            uses_step_budget: true,
            overwrite: false,
        }
    }
}

impl EpisodeConfig {
    pub(crate) fn check(&self) -> Result<(), UsageError> {
        check_range("max_steps", Some(self.max_steps), 1..=500)
    }

    /// Whether the tasks are a named suite's, here or on workers.
    pub(crate) fn has_suite(&self) -> bool {
        self.phones.phone.suite().or_else(|| SuiteInfo::named(self.tasks.as_deref()?)).is_some()
    }

    /// The simulator's templates with those of `apps`, unless the phones or the tasks are not for them.
    pub(crate) fn catalogue(&self) -> Result<Catalogue> {
        let has_own_tasks = self.tasks.is_some() || self.phones.phone.suite().is_some();
        ensure!(
            !has_own_tasks || (self.language.is_english() && self.apps.paths.is_empty()),
            UsageError::new(
                "--language and --apps are for the simulator's tasks, and not for those of a file or a suite"
            )
        );
        self.apps.load()
    }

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
