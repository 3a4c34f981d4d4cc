//! The demonstrations, the teacher and the synthetic grounding data of a run.

use std::collections::HashSet;

use anyhow::{Context, Result, bail, ensure};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use tapwright_agent::{Episode, Example, Fault, Policy, RunSettings, Task, play};
use tapwright_data::dataset::{DataSplit, Dataset, InstructionLevel, Member};
use tapwright_policy::Nano;
use tapwright_sim::drills::Drills;
use tapwright_sim::{Expert, SimPhone};
use tapwright_train::{BoxError, Material, Purpose, Stage};

use super::mixture::{EXPERT, Mixture, WeightedSet, epoch_counts};
use super::settings::TrainSettings;
use super::teacher::{self, Teacher};
use crate::contamination::contamination;
use crate::hooks::Hooks;
use crate::policy::LoadedPolicy;
use crate::provenance;

/// One stored episode in so many is held out, unless the set has its own for validation. The expert plays that many
/// more, on the validation seeds.
const VALIDATION_EVERY: usize = 10;
const FILES_AT_ONCE: usize = 64;

pub struct TrainingData {
    training: Vec<Source>,
    validation: Vec<Source>,
    teacher: LoadedPolicy,
    student: Student,
    grounding: Drills,
}

/// What the material must suit.
#[derive(Clone, Copy)]
pub struct Student {
    pub image_side: Option<u32>,
    /// In any words, where `nano` has a closed form.
    pub reasons_freely: bool,
}

#[derive(Clone)]
enum Source {
    /// Played again whenever it is needed, which is quicker than reading its screenshots from a file.
    Expert(Task),
    File(Member, InstructionLevel),
}

impl TrainingData {
    pub fn new(settings: &TrainSettings, student: Student, hooks: &Hooks) -> Result<Self> {
        let [training, validation] = match &settings.tasks.demonstrations {
            Some(mixture) => mixed(mixture, settings, hooks).context("tasks.demonstrations")?,
            None => by_the_expert(settings)?,
        };
        let teacher = teacher::load(&settings.tasks.teacher, &settings.teacher, hooks).context("tasks.teacher")?;
        Ok(Self { training, validation, teacher, student, grounding: Drills::new() })
    }

    /// Refuses what `stages` would stop at later, when the run's folder has been made.
    pub fn check(&self, stages: &[Stage], hooks: &Hooks) -> Result<()> {
        if stages == [Stage::Rl] {
            return Ok(());
        }
        ensure!(!self.training.is_empty(), "tasks.templates has only dead ends, which nobody can demonstrate");
        let (mut files, mut seen) = (Vec::new(), HashSet::new());
        for source in self.training.iter().chain(&self.validation) {
            if let Source::File(file, instructions) = source
                && seen.insert((&file.path, *instructions == InstructionLevel::Low))
            {
                files.push((file, *instructions));
            }
        }
        let is_usable = |&(file, instructions): &(&Member, InstructionLevel)| -> Result<bool> {
            let episode = read_demonstration(file, instructions)?;
            if stages.contains(&Stage::Reason) && !episode.steps.is_empty() {
                self.teacher_of(&episode).with_context(|| file.path.display().to_string())?;
            }
            Ok(!episode.steps.is_empty())
        };
        let mut usable = Vec::new();
        for some in files.chunks(FILES_AT_ONCE) {
            hooks.progress("checking demonstrations", usable.len(), files.len());
            usable.extend(some.par_iter().map(is_usable).collect::<Result<Vec<_>>>()?);
        }
        for (level, what, all_are) in [
            (
                InstructionLevel::High,
                "failed episodes, and those that never reached Finish,",
                "is a failure, or never reached Finish",
            ),
            (
                InstructionLevel::Low,
                "episodes without step instructions",
                "that is taken as `low:` lacks step instructions",
            ),
        ] {
            let of_level = || files.iter().zip(&usable).filter(|(file, _)| file.1 == level);
            let (useless, all) = (of_level().filter(|(_, usable)| !**usable).count(), of_level().count());
            ensure!(useless == 0 || useless < all, "every episode in tasks.demonstrations {all_are}");
            if useless > 0 {
                hooks.info(format_args!("{what} are left out: {useless} of {all}"));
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
        let files: String = self.training.iter().chain(&self.validation).filter_map(of_file).collect();
        if files.is_empty() { serde_json::Value::Null } else { provenance::hash(files) }
    }

    fn teacher_of(&self, demonstration: &Episode) -> Result<Teacher<'_>> {
        let policy = self.teacher.for_episode(demonstration.task.as_ref());
        policy
            .map(|policy| Teacher { policy, is_free_form: self.student.reasons_freely })
            .with_context(|| format!("tasks.teacher cannot teach \"{}\"", demonstration.instruction))
    }

    fn sources(&self, purpose: Purpose) -> &[Source] {
        match purpose {
            Purpose::Training => &self.training,
            Purpose::Validation => &self.validation,
        }
    }
}

fn by_the_expert(TrainSettings { seed, tasks, .. }: &TrainSettings) -> Result<[Vec<Source>; 2]> {
    let phones = &tasks.phones()?;
    let mut templates = phones.templates.clone();
    templates.retain(|template| !template.is_dead_end());
    templates.shuffle(&mut ChaCha8Rng::seed_from_u64((*seed).into()));
    templates.truncate((templates.len() as f64 * tasks.demonstrated).ceil() as usize);
    let copies = Vec::from_iter(templates.iter().flat_map(|it| (0..phones.weight(it)).map(move |copy| (it, copy))));
    let count = tasks.episodes_per_template * copies.len();
    Ok([(Purpose::Training, count), (Purpose::Validation, count.div_ceil(VALIDATION_EVERY))].map(|(purpose, count)| {
        let draw = |index: usize, &(template, copy): &(_, usize)| {
            let number = u64::from(*seed) << 32 | (copy * tasks.episodes_per_template + index) as u64;
            Source::Expert(phones.draw(template, purpose, number))
        };
        let of_each = |index| copies.iter().map(move |copy| draw(index, copy));
        (0..tasks.episodes_per_template).flat_map(of_each).take(count).collect()
    }))
}

fn mixed(mixture: &Mixture, settings: &TrainSettings, hooks: &Hooks) -> Result<[Vec<Source>; 2]> {
    let sets = mixture.sets()?;
    let sources = |it: &WeightedSet| if it.folder.as_os_str() == EXPERT { by_the_expert(settings) } else { stored(it) };
    let splits = sets.iter().map(sources).collect::<Result<Vec<_>>>()?;
    let sizes: Vec<_> = splits.iter().zip(&sets).map(|([training, _], it)| (training.len(), it.weight)).collect();
    let (mut all, mut rng) = ([Vec::new(), Vec::new()], ChaCha8Rng::seed_from_u64(settings.seed.into()));
    for (([training, validation], count), set) in splits.into_iter().zip(epoch_counts(&sizes)?).zip(&sets) {
        if sets.len() > 1 {
            hooks.info(format_args!("{set}: {} episodes, which make {count} of each epoch", training.len()));
        }
        // Files that are neighbours are often of one app, so those that come once more than the rest are drawn.
        let mut repeats = training.clone();
        repeats.shuffle(&mut rng);
        all[0].extend(training.into_iter().chain(repeats.into_iter().cycle()).take(count));
        all[1].extend(validation);
    }
    Ok(all)
}

fn stored(WeightedSet { folder, instructions, .. }: &WeightedSet) -> Result<[Vec<Source>; 2]> {
    let set = Dataset::open(folder)?;
    let (mut training, mut validation) =
        (set.in_splits(&[DataSplit::Train, DataSplit::Unassigned]), set.in_splits(&[DataSplit::Validation]));
    ensure!(
        !training.is_empty(),
        "{} has only episodes that are kept for validation or for the test",
        folder.display()
    );
    if validation.is_empty() {
        let mut numbers = 1_usize..;
        validation = training.extract_if(.., |_| numbers.next().is_some_and(|it| it % VALIDATION_EVERY == 0)).collect();
    }
    Ok([training, validation].map(|files| files.into_iter().map(|file| Source::File(file, *instructions)).collect()))
}

fn read_demonstration(file: &Member, instructions: InstructionLevel) -> Result<Episode> {
    let episode = file.demonstration(instructions)?;
    if let Some(why) = contamination(&episode) {
        bail!("{}: {why}", file.path.display());
    }
    Ok(episode)
}

impl Material for TrainingData {
    fn count(&self, purpose: Purpose) -> usize {
        self.sources(purpose).len()
    }

    fn demonstration(&self, purpose: Purpose, index: usize) -> Result<Episode, BoxError> {
        match &self.sources(purpose)[index] {
            Source::File(file, level) => read_demonstration(file, *level).map_err(|error| format!("{error:#}").into()),
            Source::Expert(task) => {
                let mut settings = RunSettings::default();
                settings.picture_side = self.student.image_side;
                Ok(pollster::block_on(play(&mut SimPhone::new(0), &Expert::new(task)?, task, settings))?)
            }
        }
    }

    fn teacher(&self, demonstration: &Episode) -> Result<impl Policy, Fault> {
        self.teacher_of(demonstration).map_err(|error| Fault::Policy(format!("{error:#}")))
    }

    fn rehearsal(&self, seed: u64) -> Example {
        self.grounding.example(seed, self.student.image_side.unwrap_or(Nano::IMAGE_SIDE))
    }
}
