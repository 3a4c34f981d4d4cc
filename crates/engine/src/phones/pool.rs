//! A pool of phones together with its tasks, as `run`, `evaluate`, `train` and `work` use it.

use std::path::Path;

use anyhow::{Result, bail, ensure};
use tapwright_agent::Profile;
use tapwright_pool::{
    Adb, DeviceFingerprint, Judge, PhoneSettings, Pool, PoolPhone, Source, TaskFile, TaskList, Tasks,
};

use super::config::{PhoneChoice, PhoneConfig};
use super::task_list::read_tasks;
use crate::error::UsageError;
use crate::hooks::{Event, Hooks};
use crate::policy::{LoadedPolicy, served};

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
    pub fn new(
        config: &PhoneConfig,
        task_file: Option<&Path>,
        judge: Option<&str>,
        hooks: &Hooks,
    ) -> Result<Option<Self>> {
        let file = task_file.map(|path| read_tasks(path, judge.is_some())).transpose()?.map(|(file, _)| file);
        let Some((adb, source)) = config.source()? else {
            ensure!(
                file.is_none(),
                UsageError::new("tasks from a file need phones with a shell; name them with --phone, such as adb:all")
            );
            return Ok(None);
        };
        let tasks = match (&config.phone, file) {
            (PhoneChoice::Suite(suite, _), Some(_)) => {
                bail!(UsageError::new(format!(
                    "{} has its own tasks; for those of a file, use --phone adb",
                    suite.title
                )))
            }
            (PhoneChoice::Suite(_, text), None) => Tasks::open(text)?,
            (_, Some(file)) => tasks_of(file, judge.map(|name| served::judge(name, hooks)).transpose()?),
            (_, None) => Tasks::simulator(),
        };
        let task_list = tasks.task_list()?;
        Ok(Some(Self { adb, source, settings: config.settings(), tasks, task_list }))
    }

    pub fn size(&self) -> usize {
        self.source.size()
    }

    /// `is_scored` makes a failed dump a fault, which then cannot count against the policy.
    pub fn start(mut self, is_scored: bool, hooks: &Hooks) -> Result<EnvironmentPool> {
        hooks.emit(Event::UsingAdb(&self.adb));
        self.settings.require_dump = is_scored;
        if let Source::Avd(avd) = &self.source {
            hooks.info(format_args!("starting {} × {}", avd.count, avd.name));
        }
        let pool = Pool::start(&self.adb, &self.source, self.settings, hooks.log())?;
        self.tasks.check_phones(&self.adb, self.settings)?;
        Ok(EnvironmentPool { pool, tasks: self.tasks })
    }
}

pub fn tasks_of(file: TaskFile, judge: Option<tapwright_served::Judge>) -> Tasks {
    let judge = judge.map(|it| Judge::new(tapwright_served::Judge::IMAGE_SIDE, move |episode| it.verdict(episode)));
    Tasks::file(file, judge)
}

impl LoadedPolicy {
    /// Has `phone` driven as this policy expects. `keeps_dumps` is for an episode that is saved or judged.
    pub(crate) fn suit(&self, mut phone: PoolPhone, keeps_dumps: bool) -> PoolPhone {
        let Some(prompt) = self.prompt() else { return phone };
        if !prompt.reads_dump() && !keeps_dumps {
            phone = phone.without_dumps();
        }
        if prompt.profile == Profile::AutoGlm { phone.with_slow_swipes() } else { phone }
    }
}

impl EnvironmentPool {
    pub fn size(&self) -> usize {
        self.pool.size()
    }

    pub fn usable(&self) -> usize {
        self.pool.usable()
    }

    pub fn leased(&self) -> usize {
        self.pool.leased()
    }

    pub fn fingerprint(&self) -> Result<DeviceFingerprint> {
        Ok(self.pool.fingerprint()?)
    }

    pub fn phone(&self) -> PoolPhone {
        self.phone_for(&self.tasks)
    }

    pub fn phone_for(&self, tasks: &Tasks) -> PoolPhone {
        self.pool.phone(tasks)
    }
}
