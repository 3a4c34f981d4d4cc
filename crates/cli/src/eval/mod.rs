//! `tapwright eval`: a policy's success on a set of tasks.

mod playing;
mod report;
mod stored;
mod trial;

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, anyhow, ensure};
use report::Report;
use tapwright_agent::Task;
use tapwright_data::sets::Instructions;
use tapwright_pool::queue::Terms;
use tapwright_sim::{Seeds, Split};
pub use trial::{Trial, Verdict};

use crate::episodes::EpisodeFlags;
use crate::farm::Catalogue;
use crate::queue::{self, Brief, DispatchFlags, TaskSource};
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
    /// Count the episodes that --out holds already, and play only the rest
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
    }
    report.completeness()
}

fn here(args: &Args) -> Result<Report> {
    let (player, plan) = (args.episode.player.load()?, args.episode.plan()?);
    let tasks = prepared_tasks(args, plan.as_ref().and_then(|plan| plan.catalogue.as_ref()))?;
    player.policy_for(tasks.first())?;
    let adb = plan.as_ref().map(|plan| plan.adb.clone());
    let farm = plan.map(|plan| plan.start(&args.episode.phones, true)).transpose()?;
    interrupt::stop_first(adb, "Stopping once the episodes under way have ended.")?;
    Ok(playing::here(args, &player, farm.as_ref(), &tasks))
}

fn on_workers(args: &Args) -> Result<Report> {
    let EpisodeFlags { tasks, judge, player, phones, .. } = &args.episode;
    phones.source()?;
    let ((policy, weights), source) = (player.recipe()?, TaskSource::new(tasks.as_deref(), judge.as_deref())?);
    let mut dispatcher = args.queue.open(Terms::new(format!("eval of {}", player.name()), source.kind()))?;
    let tasks = prepared_tasks(args, source.catalogue(&mut dispatcher)?.as_ref())?;
    interrupt::stop_first(None, "Stopping.")?;
    let report = playing::on_workers(args, &mut dispatcher, &Brief { tasks: source, policy }.beside(weights), &tasks);
    note(format_args!("queue: {}", queue::summary(&dispatcher.counts())));
    Ok(report)
}

/// The tasks, once it is sure that their episodes can be saved.
fn prepared_tasks(args: &Args, catalogue: Option<&Catalogue>) -> Result<Vec<Task>> {
    let tasks = catalogue.map_or_else(|| simulator_tasks(args), |catalogue| listed_tasks(args, catalogue))?;
    let mut files = tasks.iter().filter_map(|task| args.file_of(task)).filter(|path| !(args.resume && path.is_file()));
    files.try_for_each(|path| {
        args.episode
            .prepare(&path)
            .map_err(|error| if path.is_file() { anyhow!("{error}, or --resume to go on") } else { error })
    })?;
    Ok(tasks)
}

fn simulator_tasks(args: &Args) -> Result<Vec<Task>> {
    let split = args.split.ok_or(BadUsage("give --tasks FILE, or --split for the simulator's tasks"))?;
    let templates = split.templates().into_iter().filter(|it| it.needs_pixels() || !args.needs_pixels);
    let names: Vec<&str> = templates.map(|template| template.name()).collect();
    ensure!(!names.is_empty(), "no template of the split `{split}` needs pixels");
    let count = args.episodes.map_or(DEFAULT_EPISODES_PER_TEMPLATE * names.len(), |it| it as usize);
    let tasks = split.tasks(args.seeds(), args.seed).filter(|task| names.contains(&task.template.as_str()));
    Ok(tasks.take(count).collect())
}

fn listed_tasks(args: &Args, catalogue: &Catalogue) -> Result<Vec<Task>> {
    ensure!(args.split.is_none(), BadUsage("--split is for the simulator's tasks, and AndroidWorld has its own"));
    let names = if args.validation { &catalogue.validation } else { &catalogue.all };
    ensure!(!names.is_empty(), "no task has `validation = true`");
    let round = |round| names.iter().map(move |name| catalogue.task(name, args.seeds(), args.seed.wrapping_add(round)));
    Ok((0..).flat_map(round).take(args.episodes.map_or(names.len(), |it| it as usize)).collect())
}

impl Args {
    fn seeds(&self) -> Seeds {
        if self.validation { Seeds::Validation } else { Seeds::Test }
    }

    fn trial(&self, task: &Task) -> Trial {
        Trial {
            task: task.clone(),
            max_steps: self.episode.max_steps.into(),
            is_blindfolded: self.blank_screenshots,
            saved_as: self.out.as_ref().map(|_| self.episode.player.name()),
        }
    }

    /// Where its episode is saved, if it is.
    fn file_of(&self, task: &Task) -> Option<PathBuf> {
        Some(self.out.as_ref()?.join(format!("{}-{}.zip", task.template, task.seed)))
    }
}
