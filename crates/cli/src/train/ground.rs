//! Where a run's episodes are played.

use std::cell::RefCell;
use std::path::Path;

use anyhow::{Result, ensure};
use tapwright_policy::Trainable;
use tapwright_pool::Adb;
use tapwright_pool::queue::Terms;
use tapwright_train::{Error, LocalRollouts, Material, Stage, ThreadedRollouts, Trainer};

use super::Args;
use super::config::Config;
use super::phones::{PoolPhones, SimPhones, TaskSet};
use crate::farm::{ANDROID_WORLD, Catalogue, Farm, Plan};
use crate::note;
use crate::queue::{self, Brief, QueueRollouts, Recipe, TaskSource};
use crate::usage::BadUsage;

/// A `Pool` is a [`Plan`] until its phones are started, so that all else can be refused before that.
pub enum Ground<Pool> {
    Simulator(SimPhones),
    Pool(Pool, TaskSet),
    Queue(Box<QueueRollouts>),
}

impl Ground<Plan> {
    pub fn plan(args: &Args, Config { tasks, .. }: &Config, policy: Recipe, out: &Path) -> Result<Self> {
        let (templates, judge) = (SimPhones(tasks.templates()?), args.judge.as_deref());
        let is_android_world = tasks.source == Path::new(ANDROID_WORLD);
        ensure!(
            judge.is_none() || tasks.file().is_some(),
            BadUsage("--judge is for the tasks of a file; give --tasks")
        );
        let task_set = |catalogue: Option<Catalogue>, templates| {
            let has_training = catalogue.as_ref().is_none_or(|it| !it.training.is_empty());
            ensure!(has_training, "every task has `validation = true`, so none is left to train on");
            Ok(TaskSet { catalogue, templates })
        };
        if args.queue.is_given() {
            args.phones.source()?;
            let source = TaskSource::new(tasks.file().or(is_android_world.then_some(&tasks.source)), judge)?;
            let name = out.file_name().unwrap_or(out.as_os_str());
            let mut terms = Terms::new(format!("training of {}", name.display()), source.kind());
            terms.max_staleness = args.max_staleness.map_or(terms.max_staleness, u64::from);
            let mut dispatcher = args.queue.open(terms)?;
            let (tasks, brief) =
                (task_set(source.catalogue(&mut dispatcher)?, templates)?, Brief { tasks: source, policy });
            return Ok(Self::Queue(QueueRollouts { dispatcher: RefCell::new(dispatcher), brief, tasks }.into()));
        }
        ensure!(
            !is_android_world || args.is_on_android_world(),
            BadUsage("the run's tasks are AndroidWorld's; give --pool androidworld:URL#SERIAL, or --queue")
        );
        let Some(plan) = Plan::new(&args.phones, tasks.file(), judge)? else { return Ok(Self::Simulator(templates)) };
        let tasks = task_set(plan.catalogue.clone(), templates)?;
        Ok(Self::Pool(plan, tasks))
    }

    pub fn adb(&self) -> Option<Adb> {
        if let Self::Pool(plan, _) = self { Some(plan.adb.clone()) } else { None }
    }

    pub fn start(self, args: &Args) -> Result<Ground<Farm>> {
        Ok(match self {
            Self::Simulator(phones) => Ground::Simulator(phones),
            Self::Pool(plan, tasks) => Ground::Pool(plan.start(&args.phones, true)?, tasks),
            Self::Queue(rollouts) => Ground::Queue(rollouts),
        })
    }
}

impl Ground<Farm> {
    pub fn train(self, trainer: Trainer<impl Trainable>, last: Stage, material: &impl Material) -> Result<(), Error> {
        let trained = match self {
            Self::Simulator(phones) => trainer.run(last, material, &LocalRollouts(phones)),
            Self::Pool(farm, tasks) => {
                trainer.run(last, material, &ThreadedRollouts::new(PoolPhones { farm: &farm, tasks }, farm.size()))
            }
            Self::Queue(rollouts) => {
                let trained = trainer.run(last, material, &*rollouts);
                note(format_args!("queue: {}", queue::summary(&rollouts.dispatcher.borrow().counts())));
                trained
            }
        };
        trained.map(drop)
    }
}
