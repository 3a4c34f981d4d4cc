//! A pool of phones together with its tasks, as `run`, `eval` and `train` use it.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use tapwright_agent::Task;
use tapwright_pool::{Adb, AndroidWorld, Judge, Likeness, Pool, PoolPhone, Source, TaskFile, Tasks};
use tapwright_sim::Seeds;

use crate::input::read_text;
use crate::phones::{PhoneChoice, PhoneFlags};
use crate::usage::BadUsage;
use crate::{heap, note, served};

/// Stands for its tasks, where a file of tasks could be named.
pub const ANDROID_WORLD: &str = "androidworld";
/// The seed with which MobileRL measured AndroidWorld.
const ANDROID_WORLD_TEST_SEED: u64 = 30;

/// All that can be known, and refused, before any emulator starts.
pub struct Plan {
    pub adb: Adb,
    source: Source,
    tasks: Tasks,
    /// `None` for the simulator's templates.
    pub catalogue: Option<Catalogue>,
}

/// The tasks of a file or of AndroidWorld.
#[derive(Clone)]
pub struct Catalogue {
    pub all: Vec<String>,
    pub training: Vec<String>,
    pub validation: Vec<String>,
    first_test_seed: u64,
}

pub struct Farm {
    pool: Pool,
    tasks: Tasks,
}

impl Plan {
    /// `None` for the simulator in this process.
    pub fn new(flags: &PhoneFlags, task_file: Option<&Path>, judge: Option<&str>) -> Result<Option<Self>> {
        let file = task_file.map(|path| read_tasks(path, judge.is_some())).transpose()?.map(|(file, _)| file);
        let Some((adb, source)) = flags.source()? else {
            ensure!(
                file.is_none(),
                BadUsage("tasks from a file need phones with a shell; name them with --phone, such as adb:all")
            );
            return Ok(None);
        };
        let (tasks, catalogue) = match (&flags.phone, file) {
            (PhoneChoice::AndroidWorld(_), Some(_)) => {
                bail!(BadUsage("AndroidWorld has its own tasks; for those of a file, use --phone adb"))
            }
            (PhoneChoice::AndroidWorld(servers), None) => {
                let servers = AndroidWorld::new(servers)?;
                let catalogue = Catalogue::of_android_world(servers.names()?);
                (Tasks::AndroidWorld(servers), Some(catalogue))
            }
            (_, Some(file)) => {
                let catalogue = Catalogue::of_file(&file);
                (tasks_of(file, judge.map(served::judge).transpose()?), Some(catalogue))
            }
            (_, None) => (Tasks::Simulated, None),
        };
        Ok(Some(Self { adb, source, tasks, catalogue }))
    }

    pub fn size(&self) -> usize {
        self.source.size()
    }

    /// `is_scored` makes a failed dump a fault, which then cannot count against the policy.
    pub fn start(self, flags: &PhoneFlags, is_scored: bool) -> Result<Farm> {
        heap::expect_many_threads();
        let mut settings = flags.settings();
        settings.needs_dumps = is_scored;
        if let Source::Avd(avd) = &self.source {
            note(format_args!("starting {} × {}", avd.count, avd.name));
        }
        Ok(Farm { pool: Pool::start(&self.adb, &self.source, settings, |line| note(line))?, tasks: self.tasks })
    }
}

pub fn tasks_of(file: TaskFile, judge: Option<tapwright_served::Judge>) -> Tasks {
    let judge = judge.map(|it| Judge::new(tapwright_served::Judge::PICTURE_SIDE, move |episode| it.verdict(episode)));
    Tasks::File(file, judge)
}

/// With the file's text.
pub fn read_tasks(path: &Path, has_judge: bool) -> Result<(TaskFile, String)> {
    let text = read_text(path)?;
    let file = TaskFile::parse(&text).with_context(|| path.display().to_string())?;
    if let Some(name) = file.judged_task().filter(|_| !has_judge) {
        bail!("{}: {name} is checked by a judge; give --judge openai:URL#MODEL", path.display());
    }
    Ok((file, text))
}

impl Catalogue {
    pub fn of_file(file: &TaskFile) -> Self {
        let names =
            |is_wanted: fn(bool) -> bool| file.names().filter(|it| is_wanted(it.1)).map(|it| it.0.to_owned()).collect();
        let (training, validation) = (names(|held_out| !held_out), names(|held_out| held_out));
        Self { all: names(|_| true), training, validation, first_test_seed: 0 }
    }

    pub fn of_android_world(all: Vec<String>) -> Self {
        Self { training: all.clone(), validation: all.clone(), all, first_test_seed: ANDROID_WORLD_TEST_SEED }
    }

    /// The instance of `name` that `number` draws. The sets share no seed, and all fit a phone's 32-bit shell.
    pub fn task(&self, name: &str, seeds: Seeds, number: u64) -> Task {
        const SET_SIZE: u64 = 1 << 29;
        let (set, number) = match seeds {
            Seeds::Test => (0, number.wrapping_add(self.first_test_seed)),
            Seeds::Validation => (1, number),
            Seeds::Training => (2, number),
        };
        Task::new(name, set * SET_SIZE + number % SET_SIZE)
    }
}

impl Farm {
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
