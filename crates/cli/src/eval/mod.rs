//! `tapwright eval`: a policy's success on a set of tasks.

mod folder;
mod playing;
mod report;
mod stored;
mod trial;
mod unreadable;

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use folder::Folder;
use playing::Evaluator;
use report::Report;
use serde_json::Value;
use tapwright_agent::Task;
use tapwright_data::sets::Instructions;
use tapwright_pool::queue::{Counts, Terms};
use tapwright_sim::{Seeds, Split};
pub use trial::{Trial, Verdict};

use crate::episodes::EpisodeFlags;
use crate::farm::{ANDROID_WORLD, Catalogue, read_tasks};
use crate::input::read_text;
use crate::job::{self, Job, job};
use crate::phones::PhoneChoice;
use crate::queue::{self, Brief, DispatchFlags, Recipe, TaskSource};
use crate::usage::BadUsage;
use crate::{interrupt, note};

const DEFAULT_EPISODES_PER_TEMPLATE: usize = 10;

/// Measure a policy's success on the simulator, a pool of phones or a queue's workers, or its steps on demonstrations
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tapwright eval --split template --policy expert --episodes 200
  tapwright eval --pool avd:Pixel_6 --count 8 --tasks tasks.toml --policy runs/first
  tapwright eval --split instance --queue redis://trainer.local
  tapwright eval --data sets/androidcontrol --instructions low --policy runs/first")]
#[command(mut_arg("queue", |it| it.conflicts_with_all(["phone", "jobs", "device"])))]
pub struct Args {
    /// Of the simulator's tasks: `instance` (new seeds of training templates), `template` (unseen templates) or `app`
    /// (unseen apps)
    #[arg(long, required_unless_present_any = ["tasks", "phone", "data"], conflicts_with = "tasks")]
    split: Option<Split>,
    /// Play nothing, and compare each step with that of the stored demonstrations in this folder. Of a set that has a
    /// part `test`, only that is used
    #[arg(long, value_name = "DIR", conflicts_with_all = ["split", "tasks", "judge", "phone", "queue", "out", "max_steps"])]
    data: Option<PathBuf>,
    /// What the policy is told there: `high`, the episode's goal and the steps so far, or `low`, each step's own
    /// instruction [default: high]
    #[arg(long, value_name = "LEVEL", requires = "data", conflicts_with_all = ["split", "tasks"])]
    instructions: Option<Instructions>,
    /// The total, spread evenly over the tasks [default: 10 for each template, 1 for any other task, all of --data]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    episodes: Option<u32>,
    /// Decides which tasks are drawn
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Use the validation seeds or episodes, which are for choosing settings, and not those of the test
    #[arg(long)]
    validation: bool,
    /// Only the templates that need the screenshot
    #[arg(long, requires = "split")]
    needs_pixels: bool,
    /// Show the policy a grey picture in place of each screenshot
    #[arg(long)]
    blank_screenshots: bool,
    /// Episodes at once [default: one for each phone; on the simulator one for each core, or 8 for a served model]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Save every episode in this folder, as TEMPLATE-SEED.zip
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Count the episodes that --out holds already, and play only the rest. They must be of the same evaluation
    #[arg(long, requires = "out", conflicts_with = "overwrite")]
    resume: bool,
    /// Print the figures as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    episode: EpisodeFlags,
    #[command(flatten)]
    queue: DispatchFlags,
}

pub fn run(args: &Args) -> Result<()> {
    if let Some(folder) = &args.data {
        return stored::run(args, folder);
    }
    ensure!(
        args.episode.judge.is_none() || args.episode.tasks.is_some(),
        BadUsage("--judge is for the tasks of a file; give --tasks")
    );
    let report = if args.queue.is_given() { on_workers(args)? } else { here(args)? };
    if report.evaluation.overall.episodes > 0 {
        let text = if args.json { serde_json::to_string(&report)? } else { report.to_string() };
        writeln!(io::stdout(), "{text}")?;
        report.remarks().filter(|_| args.json).for_each(|remark| note(format_args!("warning: {remark}")));
    }
    report.completeness()
}

/// The tasks, and the names that are left without one.
struct Selection {
    tasks: Vec<Task>,
    left_out: Vec<String>,
}

/// Nothing is loaded or started before it is sure that there is something to play, and that it can be saved.
fn here(args: &Args) -> Result<Report> {
    let EpisodeFlags { tasks: file, judge, player, phones, .. } = &args.episode;
    let asks_for_tasks = matches!(phones.phone, PhoneChoice::AndroidWorld(_));
    let early_plan = if asks_for_tasks { args.episode.plan()? } else { None };
    let catalogue = match (&early_plan, file) {
        (Some(plan), _) => plan.catalogue.clone(),
        (None, Some(file)) => Some(Catalogue::of_file(&read_tasks(file, judge.is_some())?.0)),
        (None, None) => None,
    };
    let (selection, folder) = prepare(args, catalogue.as_ref())?;
    let evaluator = Evaluator::new(args, &selection, folder.as_ref());
    if evaluator.is_done() {
        return Ok(evaluator.report());
    }
    let (player, plan) = (player.load()?, if asks_for_tasks { early_plan } else { args.episode.plan()? });
    player.policy_for(selection.tasks.first())?;
    let adb = plan.as_ref().map(|plan| plan.adb.clone());
    let farm = plan.map(|plan| plan.start(phones, true)).transpose()?;
    interrupt::stop_first(adb, "Stopping once the episodes under way have ended.")?;
    Ok(evaluator.play_here(&player, farm.as_ref()))
}

fn on_workers(args: &Args) -> Result<Report> {
    let EpisodeFlags { tasks, judge, player, phones, .. } = &args.episode;
    phones.source()?;
    let ((policy, weights), source) = (player.recipe()?, TaskSource::new(tasks.as_deref(), judge.as_deref())?);
    if let Recipe::Served { address, .. } = &policy {
        queue::ensure_no_secret(address)?;
    }
    let terms = Terms::new(format!("eval of {}", player.name()), source.kind());
    let mut early = matches!(source, TaskSource::AndroidWorld).then(|| args.queue.open(terms.clone())).transpose()?;
    let catalogue = early.as_mut().map_or_else(|| source.own_catalogue(), |it| source.catalogue(it))?;
    let (selection, folder) = prepare(args, catalogue.as_ref())?;
    let evaluator = Evaluator::new(args, &selection, folder.as_ref());
    let (report, counts) = if evaluator.is_done() {
        (evaluator.report(), Counts::default())
    } else {
        let mut dispatcher = early.map_or_else(|| args.queue.open(terms), Ok)?;
        interrupt::stop_first(None, "Stopping.")?;
        let report = evaluator.play_on_workers(&mut dispatcher, &Brief { tasks: source, policy }.beside(weights));
        (report, dispatcher.counts())
    };
    note(format_args!("queue: {}", queue::summary(&counts)));
    Ok(report)
}

fn prepare(args: &Args, catalogue: Option<&Catalogue>) -> Result<(Selection, Option<Folder>)> {
    let selection = catalogue.map_or_else(|| simulator_tasks(args), |catalogue| listed_tasks(args, catalogue))?;
    let folder = args.out.as_deref().map(|path| Folder::open(path, args, &selection.tasks)).transpose()?;
    Ok((selection, folder))
}

fn simulator_tasks(args: &Args) -> Result<Selection> {
    let split = args.split.ok_or(BadUsage("give --tasks FILE, or --split for the simulator's tasks"))?;
    let templates = split.templates().into_iter().filter(|it| it.needs_pixels() || !args.needs_pixels);
    let names: Vec<&str> = templates.map(|template| template.name()).collect();
    ensure!(!names.is_empty(), "no template of the split `{split}` needs pixels");
    let count = args.episodes.map_or(DEFAULT_EPISODES_PER_TEMPLATE * names.len(), |it| it as usize);
    let tasks = split.tasks(args.seeds(), args.seed).filter(|task| names.contains(&task.template.as_str()));
    Ok(Selection::new(tasks.take(count).collect(), &names))
}

fn listed_tasks(args: &Args, catalogue: &Catalogue) -> Result<Selection> {
    ensure!(args.split.is_none(), BadUsage("--split is for the simulator's tasks, and AndroidWorld has its own"));
    let names = if args.validation { &catalogue.validation } else { &catalogue.all };
    ensure!(!names.is_empty(), "no task has `validation = true`");
    let round = |round| names.iter().map(move |name| catalogue.task(name, args.seeds(), args.seed.wrapping_add(round)));
    let tasks = (0..).flat_map(round).take(args.episodes.map_or(names.len(), |it| it as usize));
    Ok(Selection::new(tasks.collect(), names))
}

impl Selection {
    fn new(tasks: Vec<Task>, names: &[impl AsRef<str>]) -> Self {
        let played: HashSet<&str> = tasks.iter().map(|task| task.template.as_str()).collect();
        let left_out =
            names.iter().map(AsRef::as_ref).filter(|name| !played.contains(name)).map(str::to_owned).collect();
        Self { tasks, left_out }
    }
}

impl Args {
    fn seeds(&self) -> Seeds {
        if self.validation { Seeds::Validation } else { Seeds::Test }
    }

    /// All that decides how an episode comes out, and which episodes come first. `--episodes` only says how many.
    fn job(&self, earlier: Option<&Job>) -> Result<Job> {
        let EpisodeFlags { tasks, judge, player, phones, max_steps, .. } = &self.episode;
        let tasks = match tasks.as_deref() {
            Some(name) if name == Path::new(ANDROID_WORLD) => ANDROID_WORLD.into(),
            Some(file) => job::hash_of_text(&read_text(file)?),
            None => Value::Null,
        };
        // Workers that play the simulator's tasks give what the simulator here would.
        let is_elsewhere = self.queue.is_given() && !tasks.is_null();
        let mut all = job([
            ("release", env!("CARGO_PKG_VERSION").into()),
            ("--split", self.split.map(|it| it.to_string()).into()),
            ("--tasks", tasks),
            ("--seed", self.seed.into()),
            ("--validation", self.validation.into()),
            ("--needs-pixels", self.needs_pixels.into()),
            ("--max-steps", (*max_steps).into()),
            ("--blank-screenshots", self.blank_screenshots.into()),
        ]);
        all.extend(if is_elsewhere { job([("--queue", true.into())]) } else { phones.kind() });
        all.extend(job::of_judge(judge.as_deref())?.into_iter().chain(job::of_policy(player, earlier)?));
        Ok(all)
    }
}
