//! The demonstrations, the teacher and the drills of a run.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use tapwright_agent::{Episode, Example, Fault, Policy, RunSettings, Task, play};
use tapwright_policy::Nano;
use tapwright_sim::drills::Drills;
use tapwright_sim::{Expert, Seeds, SimPhone, Split, Template};
use tapwright_train::{Cause, Material, News, Purpose, Stage};
use walkdir::WalkDir;

use super::config::Config;
use super::phones::seeds;
use super::progress::Progress;
use super::teacher::{self, Teacher};
use crate::files::read;
use crate::player::Player;

/// One stored episode in so many is held out. The expert plays that many more, on the validation seeds.
const HELD_OUT: usize = 10;
const FILES_AT_ONCE: usize = 64;

pub struct SimMaterial {
    training: Vec<Source>,
    held_out: Vec<Source>,
    teacher: Player,
    student: Student,
    drills: Drills,
}

/// What the material must suit.
#[derive(Clone, Copy)]
pub struct Student {
    pub picture_side: Option<u32>,
    /// In any words, where `nano` has a closed form.
    pub reasons_freely: bool,
}

enum Source {
    /// Played again whenever it is needed, which is quicker than reading its pictures from a file.
    Expert(Task),
    File(PathBuf),
}

impl Source {
    fn file(&self) -> Option<&Path> {
        if let Self::File(path) = self { Some(path) } else { None }
    }
}

impl SimMaterial {
    pub fn new(config: &Config, student: Student) -> Result<Self> {
        let [training, held_out] = match &config.tasks.demonstrations {
            Some(folder) => stored(folder).context("tasks.demonstrations")?,
            None => by_the_expert(config)?,
        };
        let teacher = teacher::load(&config.tasks.teacher, &config.teacher).context("tasks.teacher")?;
        Ok(Self { training, held_out, teacher, student, drills: Drills::new() })
    }

    /// Refuses what `stages` would stop at later, when the run's folder has been made.
    pub fn check(&self, stages: &[Stage], progress: &Progress) -> Result<()> {
        if stages == [Stage::Rl] {
            return Ok(());
        }
        ensure!(!self.training.is_empty(), "tasks.templates has only dead ends, which nobody can demonstrate");
        let files: Vec<&Path> = self.training.iter().chain(&self.held_out).filter_map(Source::file).collect();
        let is_usable = |path: &&Path| -> Result<bool> {
            let episode = read_demonstration(path)?;
            if stages.contains(&Stage::Reason) && !episode.steps.is_empty() {
                self.teacher_of(&episode).with_context(|| path.display().to_string())?;
            }
            Ok(!episode.steps.is_empty())
        };
        let mut usable = Vec::new();
        for some in files.chunks(FILES_AT_ONCE) {
            progress.advance("checking demonstrations".to_owned(), usable.len(), files.len());
            usable.extend(some.par_iter().map(is_usable).collect::<Result<Vec<_>>>()?);
        }
        let failed = usable.iter().filter(|usable| !**usable).count();
        ensure!(failed == 0 || failed < files.len(), "every episode in tasks.demonstrations is a failure");
        if failed > 0 {
            progress.show(News::Line(&format!("failed episodes are left out: {failed} of {}", files.len())));
        }
        Ok(())
    }

    fn teacher_of(&self, demonstration: &Episode) -> Result<Teacher<'_>> {
        let policy = self.teacher.policy_for(demonstration.task.as_ref());
        policy
            .map(|policy| Teacher { policy, is_free: self.student.reasons_freely })
            .with_context(|| format!("tasks.teacher cannot teach \"{}\"", demonstration.instruction))
    }

    fn sources(&self, purpose: Purpose) -> &[Source] {
        match purpose {
            Purpose::Training => &self.training,
            Purpose::Validation => &self.held_out,
        }
    }
}

fn by_the_expert(Config { seed, tasks, .. }: &Config) -> Result<[Vec<Source>; 2]> {
    let mut templates = tasks.templates()?;
    templates.retain(|template| !template.is_dead_end());
    templates.shuffle(&mut ChaCha8Rng::seed_from_u64((*seed).into()));
    templates.truncate((templates.len() as f64 * tasks.demonstrated).ceil() as usize);
    let count = tasks.episodes_per_template * templates.len();
    Ok([(Purpose::Training, count), (Purpose::Validation, count.div_ceil(HELD_OUT))].map(|(purpose, count)| {
        let numbers = (0..tasks.episodes_per_template as u64).map(|index| u64::from(*seed) << 32 | index);
        let of_each = |number| templates.iter().map(move |it| Source::Expert(seeds(purpose).task(it, number)));
        numbers.flat_map(of_each).take(count).collect()
    }))
}

fn stored(folder: &Path) -> Result<[Vec<Source>; 2]> {
    let is_visible =
        |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
    let mut sets = [Vec::new(), Vec::new()];
    for entry in WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_visible) {
        // Its message holds its cause already.
        let path = entry.map_err(|error| anyhow!("{error}"))?.into_path();
        if path.is_file() && path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip")) {
            let is_held_out = (sets[0].len() + sets[1].len() + 1) % HELD_OUT == 0;
            sets[usize::from(is_held_out)].push(Source::File(path));
        }
    }
    ensure!(!sets[0].is_empty(), "{} has no episodes, which are .zip files", folder.display());
    Ok(sets)
}

fn read_demonstration(path: &Path) -> Result<Episode> {
    let mut episode = tapwright_data::read_episode(&read(path)?).with_context(|| path.display().to_string())?;
    if let Some(task) = &episode.task
        && let Some(template) = Template::named(&task.template)
    {
        let (name, split) = (template.name(), template.split());
        ensure!(split == Split::Instance, "{} shows {name}, which is held out for the split `{split}`", path.display());
        ensure!(
            !Seeds::Validation.contains(task) && !Seeds::Test.contains(task),
            "{} has a seed that is held out for `eval`; record with `tapwright run {name} --seed N --out FILE`",
            path.display()
        );
    }
    // A failure shows nothing that should be imitated.
    if episode.success == Some(false) {
        episode.steps.clear();
    }
    Ok(episode)
}

impl Material for SimMaterial {
    fn count(&self, purpose: Purpose) -> usize {
        self.sources(purpose).len()
    }

    fn demonstration(&self, purpose: Purpose, index: usize) -> Result<Episode, Cause> {
        match &self.sources(purpose)[index] {
            Source::File(path) => read_demonstration(path).map_err(|error| format!("{error:#}").into()),
            Source::Expert(task) => {
                let mut settings = RunSettings::default();
                settings.picture_side = self.student.picture_side;
                Ok(pollster::block_on(play(&mut SimPhone::new(0), &Expert::new(task)?, task, settings))?)
            }
        }
    }

    fn teacher(&self, demonstration: &Episode) -> Result<impl Policy, Fault> {
        self.teacher_of(demonstration).map_err(|error| Fault::Policy(format!("{error:#}")))
    }

    fn rehearsal(&self, seed: u64) -> Example {
        self.drills.example(seed, self.student.picture_side.unwrap_or(Nano::PICTURE_SIDE))
    }
}
