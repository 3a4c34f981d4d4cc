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
use tapwright_agent::{Environment, Language, Phone};
use tapwright_policy::Device;
use tapwright_pool::DeviceFingerprint;
use tapwright_queue::{Capabilities, Files, JobHandler, JobOutput, Reservation, checksum, run_worker};
use tapwright_sim::{DescribedApp, SimPhone, Template};

use crate::error::{CONCURRENCY, check_range};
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
    check_range("jobs", config.jobs, CONCURRENCY)?;
    let (device, plan) = (config.device.open()?, PoolPlan::new(&config.phones, None, None, hooks)?);
    let server = config.queue.connect(hooks)?;
    let suite = config.phones.phone.suite().zip(plan.as_ref().and_then(|plan| plan.task_list.clone()));
    let pool = plan.map(|plan| plan.start(true, hooks)).transpose()?;
    let capabilities = match (pool.as_ref().map(EnvironmentPool::fingerprint).transpose()?, suite) {
        (None, _) => Capabilities::new(&[TaskSpec::SIMULATOR], simulator_fingerprint()?),
        (Some(fingerprint), Some((suite, list))) => {
            let mut capabilities = Capabilities::new(&[suite.task_kind], fingerprint);
            capabilities.task_names = list.all;
            capabilities
        }
        (Some(it), None) if it.is_simulated() => Capabilities::new(&[TaskSpec::SIMULATOR, TaskSpec::FILE], it),
        (Some(fingerprint), None) => Capabilities::new(&[TaskSpec::FILE], fingerprint),
    };
    hooks.emit(Event::Cancellable("Leaving once the jobs under way have ended."));
    Ok(run_worker(&server, capabilities, &Worker { config, hooks, device, pool }, hooks.cancel.flag())?)
}

/// Two builds with one version number may still differ, so first screens are looked at: of every coded
/// template, and of a few described ones in each language.
fn simulator_fingerprint() -> Result<DeviceFingerprint> {
    const EVERY_NTH_APP: usize = 10;
    let (mut phone, mut seen) = (SimPhone::new(0), String::new());
    let described = DescribedApp::built_in().step_by(EVERY_NTH_APP).filter_map(|app| app.templates().last());
    let described = described.flat_map(|template| Language::ALL.map(|language| template.task(0).in_language(language)));
    seen.extend(Template::all().map(|template| template.name()));
    for task in Template::coded().map(|template| template.task(0)).chain(described) {
        seen += &block_on(phone.reset(&task))?;
        seen += block_on(phone.observe(None))?.dump.xml();
    }
    Ok(DeviceFingerprint::simulated(format!("Tapwright's simulator {:.12}", checksum(seen.as_bytes()))))
}

impl JobHandler for Worker<'_> {
    type Policy = LoadedRun;
    type Job = Request;

    fn phones(&self) -> usize {
        // One computes while the other is on its way.
        let on_the_simulator = self.config.jobs.unwrap_or(2 * rayon::current_num_threads());
        self.pool.as_ref().map_or(on_the_simulator, EnvironmentPool::usable)
    }

    /// On the simulator, the episodes of a group move in step on one core.
    fn slots(&self, episodes: usize) -> usize {
        if self.pool.is_some() { episodes } else { 1 }
    }

    fn load(&self, files: &Files, earlier: Option<&LoadedRun>) -> Result<LoadedRun, String> {
        LoadedRun::new(files, earlier, self.config, &self.device, self.hooks).map_err(|error| format!("{error:#}"))
    }

    fn run(&self, run: &LoadedRun, request: Request, reservation: &Reservation) -> Result<JobOutput, String> {
        let phones = self.pool.as_ref().map(|pool| JobPhones { pool, tasks: run.tasks.as_ref(), reservation });
        let played = match (request, &run.policy) {
            (Request::Episode(request), _) => episode(&request, run, phones, reservation, &self.hooks.cancel),
            (Request::Group { task, order }, LoadedPolicy::Nano(model)) => group(&**model, task, order, phones),
            (Request::Group { task, order }, LoadedPolicy::Pretrained(model)) => group(&**model, task, order, phones),
            (Request::Group { .. }, _) => return Err("the run's policy cannot be trained".to_owned()),
        };
        played.map_err(|error| format!("{error:#}"))
    }
}
