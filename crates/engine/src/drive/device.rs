//! The simulator in this process or one phone behind adb, set up for the task if there is one.

use anyhow::{Result, ensure};
use tapwright_agent::{Action, Environment, Episode, Fault, Findings, Observation, Phone, Task};
use tapwright_pool::PoolPhone;
use tapwright_sim::SimPhone;

use super::driver::DriveConfig;
use crate::episode::findings_from_outside;
use crate::error::UsageError;
use crate::hooks::Hooks;
use crate::phones::{EnvironmentPool, PoolPlan};
use crate::run::{RunConfig, task_of};

pub enum Device {
    Sim(Box<SimPhone>),
    /// The phone goes back before its pool closes.
    Adb {
        phone: Box<PoolPhone>,
        _pool: EnvironmentPool,
    },
}

/// `None` for the simulator in this process.
pub fn plan(config: &DriveConfig, hooks: &Hooks) -> Result<Option<PoolPlan>> {
    let plan = config.episode.plan(hooks)?;
    let message = "only one phone can be driven; give --phone adb:SERIAL";
    ensure!(plan.as_ref().is_none_or(|plan| plan.size() == 1), UsageError::new(message));
    Ok(plan)
}

impl Device {
    /// Also gives the task that [`DriveConfig::task`] names, if the phone can set it up and judge it.
    pub fn open(config: &DriveConfig, hooks: &Hooks) -> Result<(Self, Option<Task>)> {
        let (catalogue, plan) = (config.episode.catalogue()?, plan(config, hooks)?);
        let (text, seed) = (config.task.clone().unwrap_or_default(), config.seed);
        let run = RunConfig { text, seed, episode: config.episode.clone(), ..RunConfig::default() };
        let task = if config.task.is_some() { task_of(&run, &catalogue, plan.as_ref(), hooks)? } else { None };
        let device = match plan {
            None => Self::Sim(SimPhone::for_text(&run.text, seed, config.episode.language, &catalogue.apps).into()),
            Some(plan) => {
                let pool = plan.start(false, hooks)?;
                Self::Adb { phone: pool.phone().into(), _pool: pool }
            }
        };
        Ok((device, task))
    }

    pub fn findings(&self, episode: &Episode) -> Findings {
        match self {
            Self::Sim(phone) => phone.findings(),
            Self::Adb { phone, .. } => findings_from_outside(&**phone, episode).unwrap_or_default(),
        }
    }
}

/// Calls the same method on either kind of phone.
macro_rules! forward {
    ($device:ident.$($call:tt)+) => {
        match $device {
            Device::Sim(phone) => phone.$($call)+.await,
            Device::Adb { phone, .. } => phone.$($call)+.await,
        }
    };
}

impl Phone for Device {
    async fn observe(&mut self, image_side: Option<u32>) -> Result<Observation, Fault> {
        forward!(self.observe(image_side))
    }

    async fn act(&mut self, action: &Action) -> Result<(), Fault> {
        forward!(self.act(action))
    }

    async fn apps(&mut self) -> Result<Vec<String>, Fault> {
        forward!(self.apps())
    }
}

impl Environment for Device {
    async fn reset(&mut self, task: &Task) -> Result<String, Fault> {
        forward!(self.reset(task))
    }

    async fn score(&mut self) -> Result<f32, Fault> {
        forward!(self.score())
    }

    async fn score_giving_up(&mut self) -> Result<f32, Fault> {
        forward!(self.score_giving_up())
    }
}
