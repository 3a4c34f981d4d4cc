//! A pool of phones together with its tasks, as `run`, `eval` and `train` use it.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use tapwright_agent::Task;
use tapwright_pool::{Adb, AndroidWorld, Judge, Pool, PoolPhone, Source, TaskFile, Tasks};
use tapwright_sim::Seeds;

use crate::input::read_text;
use crate::phones::{PhoneChoice, PhoneFlags};
use crate::{heap, note, served};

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
        let file = task_file.map(|path| read_tasks(path, judge.is_some())).transpose()?;
        let Some((adb, source)) = flags.source()? else {
            ensure!(
                file.is_none(),
                "tasks from a file need phones with a shell; name them with --phone, such as adb:all"
            );
            return Ok(None);
        };
        let (tasks, catalogue) = match (&flags.phone, file) {
            (PhoneChoice::AndroidWorld(_), Some(_)) => {
                bail!("AndroidWorld has its own tasks; for those of a file, use --phone adb")
            }
            (PhoneChoice::AndroidWorld(servers), None) => {
                let servers = AndroidWorld::new(servers)?;
                let all = servers.names()?;
                let (training, validation, first_test_seed) = (all.clone(), all.clone(), ANDROID_WORLD_TEST_SEED);
                (Tasks::AndroidWorld(servers), Some(Catalogue { all, training, validation, first_test_seed }))
            }
            (_, Some(file)) => {
                let names = |is_wanted: fn(bool) -> bool| {
                    file.names().filter(|it| is_wanted(it.1)).map(|it| it.0.to_owned()).collect()
                };
                let (all, training, validation) =
                    (names(|_| true), names(|held_out| !held_out), names(|held_out| held_out));
                let judge = judge.map(served::judge).transpose()?;
                let judge = judge
                    .map(|it| Judge::new(tapwright_served::Judge::PICTURE_SIDE, move |episode| it.verdict(episode)));
                (Tasks::File(file, judge), Some(Catalogue { all, training, validation, first_test_seed: 0 }))
            }
            (_, None) => (Tasks::Simulated, None),
        };
        Ok(Some(Self { adb, source, tasks, catalogue }))
    }

    pub fn size(&self) -> usize {
        match &self.source {
            Source::Attached { serials, .. } => serials.len(),
            Source::Avd(avd) => avd.count,
        }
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

fn read_tasks(path: &Path, has_judge: bool) -> Result<TaskFile> {
    let file = TaskFile::parse(&read_text(path)?).with_context(|| path.display().to_string())?;
    if let Some(name) = file.judged_task().filter(|_| !has_judge) {
        bail!("{}: {name} is checked by a judge; give --judge openai:URL#MODEL", path.display());
    }
    Ok(file)
}

impl Catalogue {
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

    pub fn phone(&self) -> PoolPhone<'_> {
        self.pool.phone(&self.tasks)
    }
}
