//! The demonstrations, the teacher and the drills of a run.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use tapwright_agent::{Episode, Example, Fault, Policy, RunSettings, Task, play};
use tapwright_policy::Nano;
use tapwright_sim::drills::Drills;
use tapwright_sim::{Expert, SimPhone, Split, Template};
use tapwright_train::{Cause, Material, Purpose};
use walkdir::WalkDir;

use super::config::Config;
use super::phones::seeds;
use crate::files::read;
use crate::player::Player;

/// One stored episode in so many is held out. The expert plays that many more, on the validation seeds.
const HELD_OUT: usize = 10;

pub struct SimMaterial {
    training: Vec<Source>,
    held_out: Vec<Source>,
    teacher: Player,
    drills: Drills,
}

enum Source {
    /// Played again whenever it is needed, which is quicker than reading its pictures from a file.
    Expert(Task),
    File(PathBuf),
}

impl SimMaterial {
    pub fn new(config: &Config) -> Result<Self> {
        let [training, held_out] = match &config.tasks.demonstrations {
            Some(folder) => stored(folder).context("tasks.demonstrations")?,
            None => by_the_expert(config)?,
        };
        let teacher = Player::load(&config.tasks.teacher).context("tasks.teacher")?;
        Ok(Self { training, held_out, teacher, drills: Drills::new() })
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
    let count = tasks.episodes_per_template;
    Ok([(Purpose::Training, count), (Purpose::Validation, count.div_ceil(HELD_OUT))].map(|(purpose, count)| {
        let numbers = (0..count as u64).map(|index| u64::from(*seed) << 32 | index);
        let of_each = |number| templates.iter().map(move |it| Source::Expert(seeds(purpose).task(it, number)));
        numbers.flat_map(of_each).collect()
    }))
}

fn stored(folder: &Path) -> Result<[Vec<Source>; 2]> {
    let is_visible =
        |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
    let mut sets = [Vec::new(), Vec::new()];
    for entry in WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_visible) {
        let path = entry?.into_path();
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
    if let Some(template) = episode.task.as_ref().and_then(|task| Template::named(&task.template)) {
        let (name, split) = (template.name(), template.split());
        ensure!(split == Split::Instance, "{} shows {name}, which is held out for the split `{split}`", path.display());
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
                settings.picture_side = Some(Nano::PICTURE_SIDE);
                Ok(pollster::block_on(play(&mut SimPhone::new(0), &Expert::new(task)?, task, settings))?)
            }
        }
    }

    fn teacher(&self, demonstration: &Episode) -> Result<impl Policy, Fault> {
        self.teacher.policy_for(demonstration.task.as_ref()).map_err(|error| {
            Fault::Policy(format!("tasks.teacher cannot teach \"{}\": {error:#}", demonstration.instruction))
        })
    }

    fn rehearsal(&self, seed: u64) -> Example {
        self.drills.example(seed, Nano::PICTURE_SIDE)
    }
}
