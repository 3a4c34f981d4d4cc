//! `tapwright bench replay`: how often the expert's episodes replay on another phone, and pass on a broken one.

use std::collections::BTreeMap;
use std::fmt::Write;

use anyhow::{Context, Result};
use pollster::block_on;
use rayon::prelude::*;
use serde::Serialize;
use tapwright_agent::{
    Action, Cue, Environment, Episode, Fault, Observation, Phone, Policy, Run, RunSettings, Step, Task,
};
use tapwright_engine::Hooks;
use tapwright_engine::replay::Replayer;
use tapwright_screen::{Dump, Element, Flag};
use tapwright_sim::{Control, Expert, Missing, Seeds, SimPhone, Split};

use crate::figures::Figures;

const SPLITS: [Split; 5] = [Split::Instance, Split::Template, Split::App, Split::Described, Split::DescribedApp];
/// Half of what `run --out` saves, which is quicker to draw.
const IMAGE_SIDE: u32 = 640;

/// What apps may have in place of a control, and the simulator's tasks hardly use.
const OTHER_LABELS: [&str; 12] = [
    "Print",
    "Refresh",
    "Sign out",
    "Help centre",
    "Invite a friend",
    "Export as PDF",
    "Scan a code",
    "Rate us",
    "Duplicate",
    "Translate",
    "Preview",
    "Forward",
];

/// What is done to the phone, besides giving it another screen size, theme, order of items and luck.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
enum Trial {
    Varied,
    Reworded,
    NoApp,
    NoRecord,
    NoFeature,
    NoControl,
    OtherLabel,
    NothingSaved,
}

impl Trial {
    fn title(self) -> &'static str {
        match self {
            Self::Varied => "another size, theme, order and luck",
            Self::Reworded => "  and other labels",
            Self::NoApp => "  and the app is not installed",
            Self::NoRecord => "  and the record is missing",
            Self::NoFeature => "  and the setting or action is missing",
            Self::NoControl => "  and a control on the way is missing",
            Self::OtherLabel => "  and a control is labelled as another",
            Self::NothingSaved => "  and the app saves nothing",
        }
    }

    fn should_pass(self) -> bool {
        matches!(self, Self::Varied | Self::Reworded)
    }
}

#[derive(Clone, Copy, Default, Serialize)]
struct Counts {
    episodes: usize,
    /// By the screens alone, as on a phone whose task has no check.
    passed: usize,
    /// Of those, the ones that the simulator's verdict fails.
    false_passes: usize,
    /// As `tapwright replay` judges them: by the screens and by the simulator's verdict.
    repeated: usize,
    /// Labels that `nano` matched.
    relabelled: usize,
}

/// An episode that failed where it should pass, or passed where it should fail.
#[derive(Serialize)]
struct Miss {
    trial: Trial,
    template: String,
    seed: u64,
    why: String,
}

struct Attempt {
    trial: Trial,
    counts: Counts,
    miss: Option<Miss>,
}

#[derive(Default, Serialize)]
struct Scores {
    trials: BTreeMap<Trial, Counts>,
    /// Of the first trial.
    splits: BTreeMap<String, Counts>,
    misses: Vec<Miss>,
}

impl Counts {
    fn add(&mut self, other: Self) {
        self.episodes += other.episodes;
        self.passed += other.passed;
        self.false_passes += other.false_passes;
        self.repeated += other.repeated;
        self.relabelled += other.relabelled;
    }
}

/// Records so many `episodes` of each split, and replays each in every trial that applies to it.
pub fn run(episodes: usize, seeds: Seeds, hooks: &Hooks) -> Result<Figures> {
    let of_split = |split: Split| split.tasks(seeds, 0).take(episodes).map(move |task| (split, task));
    let tasks = Vec::from_iter(SPLITS.into_iter().flat_map(of_split));
    let (replayer, progress) = (Replayer::default(), hooks.counter("episodes", tasks.len()));
    let tried = tasks.par_iter().map(|(split, task)| {
        let attempts =
            try_all(&replayer, *split, task).with_context(|| format!("{}, seed {}", task.template, task.seed));
        progress.add(1);
        Ok((split, attempts?))
    });
    let mut scores = Scores::default();
    for (split, attempts) in tried.collect::<Result<Vec<_>>>()? {
        for Attempt { trial, counts, miss } in attempts {
            scores.trials.entry(trial).or_default().add(counts);
            scores.misses.extend(miss);
            if trial == Trial::Varied {
                scores.splits.entry(split.to_string()).or_default().add(counts);
            }
        }
    }
    Figures::new(&scores, table)
}

fn try_all(replayer: &Replayer, split: Split, task: &Task) -> Result<Vec<Attempt>> {
    let (episode, controls, changes_data) = record(task)?;
    let (start, _) = SimPhone::for_task(task)?;
    let changed = |change: &dyn Fn(&mut SimPhone)| {
        let mut phone = start.clone();
        change(&mut phone);
        phone
    };
    let is_coded = !matches!(split, Split::Described | Split::DescribedApp);
    let control = (task.seed as usize).checked_rem(controls.len()).map(|at| &controls[at]);
    let phones = [
        (Trial::Varied, Some(start.clone())),
        (Trial::Reworded, is_coded.then(|| changed(&|phone| phone.reword(task.seed)))),
        (Trial::NoApp, SimPhone::lacking(task, Missing::App)),
        (Trial::NoRecord, SimPhone::lacking(task, Missing::Record)),
        (Trial::NoFeature, SimPhone::lacking(task, Missing::Feature)),
        (Trial::NoControl, control.map(|control| changed(&|phone| phone.remove(control)))),
        (Trial::OtherLabel, relabelling(&episode, task).map(|_| start.clone())),
        (Trial::NothingSaved, changes_data.then(|| changed(&SimPhone::lose_changes))),
    ];
    let phones = phones.into_iter().filter_map(|(trial, phone)| Some((trial, phone?)));
    phones.map(|(trial, phone)| attempt(replayer, trial, &episode, task, phone)).collect()
}

/// The expert's episode, the controls that it used, and whether it changed any data.
fn record(task: &Task) -> Result<(Episode, Vec<Control>, bool)> {
    let (mut phone, expert, mut settings) = (SimPhone::new(0), Expert::new(task)?, RunSettings::default());
    settings.picture_side = Some(IMAGE_SIDE);
    let (mut run, mut controls) = (block_on(Run::start_task(&mut phone, task, settings))?, Vec::new());
    while !run.is_over() {
        let decision = block_on(expert.act(&[run.turn()]))?.remove(0);
        controls.extend(phone.control_of(&decision.input()));
        block_on(run.advance(&mut phone, decision))?;
    }
    let score = block_on(run.score(&mut phone))?;
    Ok((run.into_episode(Some(score)), controls, !phone.changes().is_empty()))
}

fn attempt(replayer: &Replayer, trial: Trial, episode: &Episode, task: &Task, mut phone: SimPhone) -> Result<Attempt> {
    phone.vary(task.seed);
    let labels = relabelling(episode, task).filter(|_| trial == Trial::OtherLabel);
    let replay = block_on(replayer.play(episode, &mut Relabelled { phone: &mut phone, labels }))?;
    let score = if episode.has_given_up() { block_on(phone.score_giving_up()) } else { block_on(phone.score()) }?;
    let (passed, is_fulfilled) = (replay.failure.is_none(), score >= 1.0);
    let repeated = is_fulfilled && replay.failure.as_ref().is_none_or(|failure| failure.is_result_hidden);
    let why = match &replay.failure {
        Some(_) if repeated || !trial.should_pass() => None,
        Some(it) => Some(format!("{}: {}", it.action.as_deref().unwrap_or("the result"), it.reason)),
        None if repeated && trial.should_pass() => None,
        None => {
            Some(format!("it passed; {}", phone.unmet_goal().unwrap_or_else(|| "the task is fulfilled".to_owned())))
        }
    };
    let counts = Counts {
        episodes: 1,
        passed: passed.into(),
        false_passes: (passed && !is_fulfilled).into(),
        repeated: repeated.into(),
        relabelled: replay.notes.iter().filter(|note| note.probability.is_some()).count(),
    };
    Ok(Attempt {
        trial,
        counts,
        miss: why.map(|why| Miss { trial, template: task.template.clone(), seed: task.seed, why }),
    })
}

/// The label of one of the controls that the episode tapped, and one of something else.
fn relabelling(episode: &Episode, task: &Task) -> Option<[String; 2]> {
    let is_named =
        |step: &&Step| step.decision.rationale.as_ref().is_some_and(|it| matches!(it.cue, Cue::Named | Cue::Meant));
    let titles = episode.steps.iter().filter(is_named).filter_map(|step| {
        let title = step.decision.label.as_deref()?.split(" | ").next()?;
        let is_field = |it: &Element| it.flags.has(Flag::Editable) && it.text.contains(title);
        let dump = &step.observation.dump;
        (dump.xml().contains(&format!("text=\"{title}\"")) && !dump.as_elements().iter().any(is_field)).then_some(title)
    });
    let titles = Vec::from_iter(titles);
    let title = titles[(task.seed as usize).checked_rem(titles.len())?];
    let other = OTHER_LABELS[task.seed as usize / 1000 % OTHER_LABELS.len()];
    // "Print event" for "Add event" is harder to tell from a new wording.
    let noun = title.split_once(' ').filter(|_| !other.contains(' ')).map(|(_, noun)| format!("{other} {noun}"));
    let other = noun.as_deref().unwrap_or(other);
    (title != other).then(|| [title, other].map(|label| format!("=\"{label}\"")))
}

/// A phone whose dumps have one attribute's value in place of another.
struct Relabelled<'a> {
    phone: &'a mut SimPhone,
    labels: Option<[String; 2]>,
}

impl Phone for Relabelled<'_> {
    async fn observe(&mut self, image_side: Option<u32>) -> Result<Observation, Fault> {
        let mut seen = self.phone.observe(image_side).await?;
        if let Some([old, new]) = &self.labels {
            let dump =
                Dump::parse(&seen.dump.xml().replace(old, new)).map_err(|error| Fault::Phone(error.to_string()))?;
            seen.dump = dump.with_screen(seen.dump.screen());
        }
        Ok(seen)
    }

    async fn act(&mut self, action: &Action) -> Result<(), Fault> {
        self.phone.act(action).await
    }

    async fn apps(&mut self) -> Result<Vec<String>, Fault> {
        self.phone.apps().await
    }
}

fn table(scores: &Scores) -> String {
    let mut text =
        format!("{:<40}  episodes       repeated  passed by screens  false passes  relabelled", "the phone has");
    let trials = scores.trials.iter().map(|(trial, counts)| (trial.title().to_owned(), counts));
    let splits = scores.splits.iter().map(|(split, counts)| (format!("the first row, of {split}"), counts));
    for (title, Counts { episodes, passed, false_passes, repeated, relabelled }) in trials.chain(splits) {
        let share = 100.0 * *repeated as f64 / *episodes as f64;
        _ = write!(
            text,
            "\n{title:<40}  {episodes:>8}  {repeated:>5} {share:>6.1}%  {passed:>17}  {false_passes:>12}  {relabelled:>10}"
        );
    }
    text
}
