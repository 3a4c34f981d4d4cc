//! The rollout backend: where a run's episodes are played.

use std::cell::RefCell;

use anyhow::{Result, bail, ensure};
use tapwright_policy::Trainable;
use tapwright_pool::{SuiteInfo, TaskList};
use tapwright_queue::DispatchConfig;
use tapwright_train::{Error, LocalRollouts, Material, Stage, ThreadedRollouts, Trainer};

use super::config::TrainConfig;
use super::settings::TrainSettings;
use crate::error::UsageError;
use crate::hooks::Hooks;
use crate::phones::{EnvironmentPool, PoolPhones, PoolPlan, SimPhones, TaskSet};
use crate::policy::PolicySpec;
use crate::remote::{QueueRollouts, RunSpec, TaskSpec};

/// A `Pool` is a [`PoolPlan`] until its phones are started, so that all else can be refused before that.
pub enum Backend<Pool> {
    Simulator(SimPhones),
    Pool(Pool, TaskSet),
    Queue(Box<QueueRollouts>),
}

impl Backend<PoolPlan> {
    pub fn plan(
        config: &TrainConfig,
        TrainSettings { tasks, .. }: &TrainSettings,
        policy: PolicySpec,
        hooks: &Hooks,
    ) -> Result<Self> {
        let (templates, judge) = (tasks.phones()?, config.judge.as_deref());
        let suite = SuiteInfo::named(&tasks.source);
        ensure!(
            judge.is_none() || tasks.file().is_some(),
            UsageError::new("--judge is for the tasks of a file; give --tasks")
        );
        let task_set = |list: Option<TaskList>, templates| {
            let has_training = list.as_ref().is_none_or(|it| !it.training.is_empty());
            ensure!(has_training, "every task has `validation = true`, so none is left to train on");
            Ok(TaskSet { list, templates })
        };
        if let Some(queue) = &config.queue {
            config.phones.source()?;
            let source = TaskSpec::new(tasks.file().or(suite.map(|_| &*tasks.source)), judge, hooks)?;
            let name = config.out.file_name().unwrap_or(config.out.as_os_str());
            let mut run = DispatchConfig::new(format!("training of {}", name.display()), source.kind());
            run.max_staleness = config.max_staleness;
            let mut dispatcher = queue.dispatch(run, hooks)?;
            let (tasks, spec) =
                (task_set(source.list(&mut dispatcher)?, templates)?, RunSpec { tasks: source, policy });
            return Ok(Self::Queue(
                QueueRollouts { dispatcher: RefCell::new(dispatcher), spec, tasks, cancel: hooks.cancel.clone() }
                    .into(),
            ));
        }
        if let Some(SuiteInfo { title, usage, .. }) = suite.filter(|_| suite != config.phones.phone.suite()) {
            bail!(UsageError::new(format!("the run's tasks are {title}'s; give --pool {usage}, or --queue")));
        }
        let Some(plan) = PoolPlan::new(&config.phones, tasks.file(), judge, hooks)? else {
            return Ok(Self::Simulator(templates));
        };
        let tasks = task_set(plan.task_list.clone(), templates)?;
        Ok(Self::Pool(plan, tasks))
    }

    pub fn start(self, hooks: &Hooks) -> Result<Backend<EnvironmentPool>> {
        Ok(match self {
            Self::Simulator(phones) => Backend::Simulator(phones),
            Self::Pool(plan, tasks) => Backend::Pool(plan.start(true, hooks)?, tasks),
            Self::Queue(rollouts) => Backend::Queue(rollouts),
        })
    }
}

impl Backend<EnvironmentPool> {
    pub fn train(
        self,
        trainer: Trainer<impl Trainable>,
        last: Stage,
        material: &impl Material,
        hooks: &Hooks,
    ) -> Result<(), Error> {
        let trained = match self {
            Self::Simulator(phones) => trainer.run(last, material, &LocalRollouts(phones)),
            Self::Pool(pool, tasks) => {
                trainer.run(last, material, &ThreadedRollouts::new(PoolPhones { pool: &pool, tasks }, pool.size()))
            }
            Self::Queue(rollouts) => {
                let trained = trainer.run(last, material, &*rollouts);
                hooks.info(format_args!("queue: {}", rollouts.dispatcher.borrow().stats()));
                trained
            }
        };
        trained.map(drop)
    }
}
