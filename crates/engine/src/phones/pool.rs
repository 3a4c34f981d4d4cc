//! A pool of phones together with its tasks, as `run`, `evaluate`, `train` and `work` use it.

use std::path::Path;

use anyhow::{Result, bail, ensure};
use tapwright_pool::{Adb, AndroidWorld, Judge, Likeness, PhoneSettings, Pool, PoolPhone, Source, TaskFile, Tasks};

use super::config::{PhoneChoice, PhoneConfig};
use super::task_list::{TaskList, read_tasks};
use crate::error::UsageError;
use crate::hooks::{Event, Hooks};
use crate::policy::served;

/// All that can be known, and refused, before any emulator starts.
pub struct PoolPlan {
    adb: Adb,
    source: Source,
    settings: PhoneSettings,
    tasks: Tasks,
    /// `None` for the simulator's templates.
    pub task_list: Option<TaskList>,
}

pub struct EnvironmentPool {
    pool: Pool,
    tasks: Tasks,
}

impl PoolPlan {
    /// `None` for the simulator in this process.
    pub fn new(config: &PhoneConfig, task_file: Option<&Path>, judge: Option<&str>, hooks: &Hooks) -> Result<Option<Self>> {
        let file = task_file.map(|path| read_tasks(path, judge.is_some())).transpose()?.map(|(file, _)| file);
        let Some((adb, source)) = config.source()? else {
            ensure!(
                file.is_none(),
                UsageError("tasks from a file need phones with a shell; name them with --phone, such as adb:all")
            );
            return Ok(None);
        };
        let (tasks, task_list) = match (&config.phone, file) {
            (PhoneChoice::AndroidWorld(_), Some(_)) => {
                bail!(UsageError("AndroidWorld has its own tasks; for those of a file, use --phone adb"))
            }
            (PhoneChoice::AndroidWorld(servers), None) => {
                let servers = AndroidWorld::new(servers)?;
                let task_list = TaskList::of_android_world(servers.names()?);
                (Tasks::AndroidWorld(servers), Some(task_list))
            }
            (_, Some(file)) => {
                let task_list = TaskList::of_file(&file);
                (tasks_of(file, judge.map(|name| served::judge(name, hooks)).transpose()?), Some(task_list))
            }
            (_, None) => (Tasks::Simulated, None),
        };
        Ok(Some(Self { adb, source, settings: config.settings(), tasks, task_list }))
    }

    pub fn size(&self) -> usize {
        self.source.size()
    }

    /// `is_scored` makes a failed dump a fault, which then cannot count against the policy.
    pub fn start(mut self, is_scored: bool, hooks: &Hooks) -> Result<EnvironmentPool> {
        hooks.emit(Event::UsingAdb(&self.adb));
        self.settings.needs_dumps = is_scored;
        if let Source::Avd(avd) = &self.source {
            hooks.info(format_args!("starting {} × {}", avd.count, avd.name));
        }
        Ok(EnvironmentPool { pool: Pool::start(&self.adb, &self.source, self.settings, hooks.log())?, tasks: self.tasks })
    }
}

pub fn tasks_of(file: TaskFile, judge: Option<tapwright_served::Judge>) -> Tasks {
    let judge = judge.map(|it| Judge::new(tapwright_served::Judge::PICTURE_SIDE, move |episode| it.verdict(episode)));
    Tasks::File(file, judge)
}

impl EnvironmentPool {
    pub fn size(&self) -> usize {
        self.pool.size()
    }

    pub fn usable(&self) -> usize {
        self.pool.usable()
    }

    pub fn likeness(&self) -> Result<Likeness> {
        Ok(self.pool.likeness()?)
    }

    pub fn phone(&self) -> PoolPhone<'_> {
        self.phone_for(&self.tasks)
    }

    pub fn phone_for<'a>(&'a self, tasks: &'a Tasks) -> PoolPhone<'a> {
        self.pool.phone(tasks)
    }
}
