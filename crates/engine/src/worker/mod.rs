//! Plays what a queue hands out, on this machine's phones.

mod config;
mod jobs;
mod keys;
mod loaded;

use anyhow::Result;
pub use config::WorkerConfig;
use jobs::{JobPhones, episode, group};
pub use keys::TrustedServer;
use loaded::LoadedRun;
use pollster::block_on;
use tapwright_agent::{Environment, Phone, Task};
use tapwright_policy::Device;
use tapwright_pool::Likeness;
use tapwright_pool::queue::{self, Files, Outfit, Played, Shift, Work, checksum};
use tapwright_sim::{SimPhone, Template};

use crate::hooks::{Event, Hooks};
use crate::phones::{EnvironmentPool, PoolPlan};
use crate::policy::LoadedPolicy;
use crate::remote::{Request, TaskSpec};

struct Worker<'a> {
    config: &'a WorkerConfig,
    hooks: &'a Hooks,
    device: Device,
    /// `None` for the simulator in this process.
    pool: Option<EnvironmentPool>,
}

/// Plays the rollouts of [`train`](crate::train) and the episodes of [`evaluate`](crate::evaluate) that come over a
/// queue, until it is cancelled.
pub fn work(config: &WorkerConfig, hooks: &Hooks) -> Result<()> {
    let (device, plan) = (config.device.open()?, PoolPlan::new(&config.phones, None, None, hooks)?);
    let server = config.queue.connect(hooks)?;
    let own_tasks = plan.as_ref().and_then(|plan| plan.task_list.clone());
    let pool = plan.map(|plan| plan.start(true, hooks)).transpose()?;
    let outfit = match (pool.as_ref().map(EnvironmentPool::likeness).transpose()?, own_tasks) {
        (None, _) => Outfit::new(&[TaskSpec::SIMULATOR], simulator_likeness()?),
        (Some(likeness), Some(list)) => {
            let mut outfit = Outfit::new(&[TaskSpec::ANDROID_WORLD], likeness);
            outfit.tasks = list.all;
            outfit
        }
        (Some(it), None) if it.is_simulated() => Outfit::new(&[TaskSpec::SIMULATOR, TaskSpec::FILE], it),
        (Some(likeness), None) => Outfit::new(&[TaskSpec::FILE], likeness),
    };
    hooks.emit(Event::Cancellable("Leaving once the groups under way have ended."));
    Ok(queue::serve(&server, outfit, &Worker { config, hooks, device, pool }, hooks.cancel.flag())?)
}

/// Two builds with one version number may still differ, so the first screen of every task is looked at.
fn simulator_likeness() -> Result<Likeness> {
    let (mut phone, mut seen) = (SimPhone::new(0), String::new());
    for template in Template::all() {
        seen += &block_on(phone.reset(&Task::new(template.name(), 0)))?;
        seen += block_on(phone.observe(None))?.dump.xml();
    }
    Ok(Likeness::simulated(format!("Tapwright's simulator {:.12}", checksum(seen.as_bytes()))))
}

impl Work for Worker<'_> {
    type Kit = LoadedRun;
    type Job = Request;

    fn phones(&self) -> usize {
        // One computes while the other is on its way.
        let on_the_simulator = self.config.jobs.unwrap_or(2 * rayon::current_num_threads());
        self.pool.as_ref().map_or(on_the_simulator, EnvironmentPool::usable)
    }

    /// On the simulator, the episodes of a group move in step on one core.
    fn seats(&self, episodes: usize) -> usize {
        if self.pool.is_some() { episodes } else { 1 }
    }

    fn equip(&self, files: &Files, earlier: Option<&LoadedRun>) -> Result<LoadedRun, String> {
        LoadedRun::new(files, earlier, self.config, &self.device, self.hooks)
            .map_err(|error| format!("{error:#}"))
    }

    fn play(&self, run: &LoadedRun, request: Request, shift: &Shift) -> Result<Played, String> {
        let phones = self.pool.as_ref().map(|pool| JobPhones { pool, tasks: run.tasks.as_ref(), shift });
        let played = match (request, &run.policy) {
            (Request::Episode(request), _) => episode(&request, run, phones, shift, &self.hooks.cancel),
            (Request::Group { task, order }, LoadedPolicy::Nano(model)) => group(&**model, task, order, phones),
            (Request::Group { task, order }, LoadedPolicy::Pretrained(model)) => group(&**model, task, order, phones),
            (Request::Group { .. }, _) => return Err("the run's policy cannot be trained".to_owned()),
        };
        played.map_err(|error| format!("{error:#}"))
    }
}
