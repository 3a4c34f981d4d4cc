//! Phones that a caller steps by itself, for trainers and agents outside this program.

mod env;
mod tasks;
mod transition;
mod view;

use std::sync::Arc;
use std::thread;

use anyhow::Result;
pub use env::{PhoneEnv, ResetOptions};
use tapwright_agent::Prompt;
use tapwright_screen::Format;
use tapwright_sim::Split;
use tasks::GymTasks;
pub use transition::{EpisodeEnd, EpisodeStart, Info, Transition};
pub use view::View;

use crate::episode::EpisodeConfig;
use crate::error::{IMAGE_SIDES, check_range};
use crate::hooks::Hooks;
use crate::phones::EnvironmentPool;

/// What [`Gym::open`] opens. The default is the simulator with its training templates, and no screenshots.
#[derive(Clone, Debug, Default)]
pub struct GymConfig {
    /// The phones, the tasks and the step limit. Of its policy, only the prompt is used.
    pub episode: EpisodeConfig,
    /// The split that tasks are drawn from. It is `instance` unless there are `templates` or a user's apps.
    pub split: Option<Split>,
    /// Only the templates or tasks with these names, and those of the apps with these ids.
    pub templates: Vec<String>,
    /// Draws from the validation seeds, which training never meets.
    pub validation: bool,
    /// Whether observations have a screenshot.
    pub screenshot: bool,
    /// The longer side of screenshots. If unset, it is what an evaluation with this prompt takes.
    pub image_side: Option<u32>,
    /// The format of an observation's screen. If unset, it is the list that the prompt shows.
    pub format: Option<Format>,
}

/// Makes [`PhoneEnv`]s, which share its tasks and its pool of phones. The pool stops once all of them are dropped.
///
/// ```
/// use tapwright_engine::Hooks;
/// use tapwright_engine::gym::{Gym, GymConfig, ResetOptions};
///
/// let config = GymConfig { templates: vec!["contacts.add".into()], ..GymConfig::default() };
/// let mut env = Gym::open(&config, &Hooks::default())?.env();
/// let mut now = env.reset(&ResetOptions { seed: Some(3), ..ResetOptions::default() })?;
/// while !now.is_done() {
///     let reply = env.expert_reply()?; // Or ask a model about `now.task` and `now.screen`.
///     now = env.step(&reply)?;
/// }
/// assert_eq!(now.reward, 1.0);
/// # anyhow::Ok(())
/// ```
#[derive(Clone)]
pub struct Gym(Arc<Shared>);

struct Shared {
    config: GymConfig,
    prompt: Prompt,
    tasks: GymTasks,
    pool: Option<EnvironmentPool>,
    concurrency: usize,
}

impl Gym {
    /// Checks the settings, reads the apps or tasks, and starts the pool if there is one.
    pub fn open(config: &GymConfig, hooks: &Hooks) -> Result<Self> {
        config.episode.check()?;
        check_range("image_side", config.image_side, IMAGE_SIDES)?;
        let (catalogue, plan) = (config.episode.catalogue()?, config.episode.plan(hooks)?);
        let tasks = GymTasks::new(config, catalogue, plan.as_ref().and_then(|plan| plan.task_list.clone()))?;
        let prompt = config.episode.policy.prompt.prompt()?;
        let pool = plan.map(|plan| plan.start(true, hooks)).transpose()?;
        let cores = || thread::available_parallelism().map_or(1, usize::from);
        let concurrency = pool.as_ref().map_or_else(cores, EnvironmentPool::size);
        Ok(Self(Arc::new(Shared { config: config.clone(), prompt, tasks, pool, concurrency })))
    }

    /// A phone that has no episode until it is reset.
    pub fn env(&self) -> PhoneEnv {
        PhoneEnv::new(self.clone())
    }

    /// The names of the templates or tasks that a reset draws from.
    pub fn templates(&self) -> Vec<&str> {
        self.0.tasks.names()
    }

    /// What a model is told before its first step, which lists the calls that it may reply with.
    pub fn system_prompt(&self) -> String {
        self.0.prompt.system_prompt()
    }

    /// How many episodes can be under way at once; `None` on the simulator, which has no limit.
    pub fn phones(&self) -> Option<usize> {
        self.0.pool.as_ref().map(EnvironmentPool::size)
    }

    /// How many of its phones are worth stepping at once: one for each core, or the whole pool.
    pub fn concurrency(&self) -> usize {
        self.0.concurrency
    }
}
