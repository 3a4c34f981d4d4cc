//! The demonstrations, the teacher and the drills of a run.

use std::collections::HashSet;

use anyhow::{Context, Result, bail, ensure};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use tapwright_agent::{Episode, Example, Fault, Policy, RunSettings, Task, play};
use tapwright_data::sets::{Instructions, Member, Part, Set};
use tapwright_policy::Nano;
use tapwright_sim::drills::Drills;
use tapwright_sim::{Expert, SimPhone};
use tapwright_train::{Cause, Material, News, Purpose, Stage};

use super::config::Config;
use super::mixture::{EXPERT, Ingredient, Mixture, portions};
use super::phones::seeds;
use super::progress::Progress;
use super::teacher::{self, Teacher};
use crate::data::held_out;
use crate::note;
use crate::player::Player;

/// One stored episode in so many is held out, unless the set has its own for validation. The expert plays that many
/// more, on the validation seeds.
const HELD_OUT: usize = 10;
const FILES_AT_ONCE: usize = 64;

pub struct Lessons {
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

#[derive(Clone)]
enum Source {
    /// Played again whenever it is needed, which is quicker than reading its pictures from a file.
    Expert(Task),
    File(Member, Instructions),
}

impl Lessons {
    pub fn new(config: &Config, student: Student) -> Result<Self> {
        let [training, held_out] = match &config.tasks.demonstrations {
            Some(mixture) => mixed(mixture, config).context("tasks.demonstrations")?,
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
        let (mut files, mut seen) = (Vec::new(), HashSet::new());
        for source in self.training.iter().chain(&self.held_out) {
            if let Source::File(file, instructions) = source
                && seen.insert((&file.path, *instructions == Instructions::Low))
            {
                files.push((file, *instructions));
            }
        }
        let is_usable = |&(file, instructions): &(&Member, Instructions)| -> Result<bool> {
            let episode = read_demonstration(file, instructions)?;
            if stages.contains(&Stage::Reason) && !episode.steps.is_empty() {
                self.teacher_of(&episode).with_context(|| file.path.display().to_string())?;
            }
            Ok(!episode.steps.is_empty())
        };
        let mut usable = Vec::new();
        for some in files.chunks(FILES_AT_ONCE) {
            progress.advance("checking demonstrations".to_owned(), usable.len(), files.len());
            usable.extend(some.par_iter().map(is_usable).collect::<Result<Vec<_>>>()?);
        }
        for (level, what, all_are) in [
            (
                Instructions::High,
                "failed episodes, and those that never reached Finish,",
                "is a failure, or never reached Finish",
            ),
            (
                Instructions::Low,
                "episodes without step instructions",
                "that is taken as `low:` lacks step instructions",
            ),
        ] {
            let of_level = || files.iter().zip(&usable).filter(|(file, _)| file.1 == level);
            let (useless, all) = (of_level().filter(|(_, usable)| !**usable).count(), of_level().count());
            ensure!(useless == 0 || useless < all, "every episode in tasks.demonstrations {all_are}");
            if useless > 0 {
                progress.show(News::Line(&format!("{what} are left out: {useless} of {all}")));
            }
        }
        Ok(())
    }

    /// Of the stored demonstrations in their order, wherever they lie; null if there are none.
    pub fn hash(&self) -> serde_json::Value {
        let of_file = |source: &Source| match source {
            Source::File(file, level) => Some(format!("{:x} {} ", file.checksum().unwrap_or(0), *level as u8)),
            Source::Expert(_) => None,
        };
        let files: String = self.training.iter().chain(&self.held_out).filter_map(of_file).collect();
        if files.is_empty() { serde_json::Value::Null } else { crate::job::hash(files) }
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

fn mixed(mixture: &Mixture, config: &Config) -> Result<[Vec<Source>; 2]> {
    let ingredients = mixture.ingredients()?;
    let sources = |it: &Ingredient| if it.folder.as_os_str() == EXPERT { by_the_expert(config) } else { stored(it) };
    let sets = ingredients.iter().map(sources).collect::<Result<Vec<_>>>()?;
    let sizes: Vec<_> = sets.iter().zip(&ingredients).map(|([training, _], it)| (training.len(), it.weight)).collect();
    let (mut all, mut dice) = ([Vec::new(), Vec::new()], ChaCha8Rng::seed_from_u64(config.seed.into()));
    for (([training, held_out], portion), ingredient) in sets.into_iter().zip(portions(&sizes)?).zip(&ingredients) {
        if ingredients.len() > 1 {
            note(format_args!("{ingredient}: {} episodes, which make {portion} of each epoch", training.len()));
        }
        // Files that are neighbours are often of one app, so those that come once more than the rest are drawn.
        let mut repeats = training.clone();
        repeats.shuffle(&mut dice);
        all[0].extend(training.into_iter().chain(repeats.into_iter().cycle()).take(portion));
        all[1].extend(held_out);
    }
    Ok(all)
}

fn stored(Ingredient { folder, instructions, .. }: &Ingredient) -> Result<[Vec<Source>; 2]> {
    let set = Set::open(folder)?;
    let (mut training, mut held_out) = (set.of(&[Part::Train, Part::Unassigned]), set.of(&[Part::Validation]));
    ensure!(
        !training.is_empty(),
        "{} has only episodes that are kept for validation or for the test",
        folder.display()
    );
    if held_out.is_empty() {
        let mut numbers = 1_usize..;
        held_out = training.extract_if(.., |_| numbers.next().is_some_and(|it| it % HELD_OUT == 0)).collect();
    }
    Ok([training, held_out].map(|files| files.into_iter().map(|file| Source::File(file, *instructions)).collect()))
}

fn read_demonstration(file: &Member, instructions: Instructions) -> Result<Episode> {
    let episode = file.demonstration(instructions)?;
    if let Some(why) = held_out(&episode) {
        bail!("{}: {why}", file.path.display());
    }
    Ok(episode)
}

impl Material for Lessons {
    fn count(&self, purpose: Purpose) -> usize {
        self.sources(purpose).len()
    }

    fn demonstration(&self, purpose: Purpose, index: usize) -> Result<Episode, Cause> {
        match &self.sources(purpose)[index] {
            Source::File(file, level) => read_demonstration(file, *level).map_err(|error| format!("{error:#}").into()),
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
