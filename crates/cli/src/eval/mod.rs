//! `tapwright eval`: a policy's success on a set of tasks.

mod playing;
mod report;

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};
use tapwright_agent::Task;
use tapwright_sim::{Seeds, Split};

use crate::episodes::EpisodeFlags;
use crate::farm::Catalogue;
use crate::interrupt;

const DEFAULT_EPISODES_PER_TEMPLATE: usize = 10;

/// Measure a policy's success, on the simulator or on a pool of phones
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tapwright eval --split template --policy expert --episodes 200
  tapwright eval --pool avd:Pixel_6 --count 8 --tasks tasks.toml --policy runs/first")]
pub struct Args {
    /// Of the simulator's tasks: `instance` (new seeds of training templates), `template` (unseen templates) or `app`
    /// (unseen apps)
    #[arg(long, required_unless_present_any = ["tasks", "phone"], conflicts_with = "tasks")]
    split: Option<Split>,
    /// The total, spread evenly over the tasks [default: 10 for each template, 1 for any other task]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    episodes: Option<u32>,
    /// Decides which tasks are drawn
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Use the validation seeds, which are for choosing settings, and not the test seeds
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
}

pub fn run(args: &Args) -> Result<()> {
    ensure!(
        args.episode.judge.is_none() || args.episode.tasks.is_some(),
        "--judge is for the tasks of a file; give --tasks"
    );
    let (player, plan) = (args.episode.player.load()?, args.episode.plan()?);
    let tasks = match plan.as_ref().and_then(|plan| plan.catalogue.as_ref()) {
        Some(catalogue) => listed_tasks(args, catalogue)?,
        None => simulator_tasks(args)?,
    };
    player.policy_for(tasks.first())?;
    let mut files = tasks.iter().filter_map(|task| args.file_of(task)).filter(|path| !(args.resume && path.is_file()));
    files.try_for_each(|path| {
        args.episode
            .prepare(&path)
            .map_err(|error| if path.is_file() { anyhow!("{error}, or --resume to go on") } else { error })
    })?;
    let adb = plan.as_ref().map(|plan| plan.adb.clone());
    let farm = plan.map(|plan| plan.start(&args.episode.phones, true)).transpose()?;

    interrupt::stop_first(adb, "Stopping once the episodes under way have ended.")?;
    let report = playing::evaluate(args, &player, farm.as_ref(), &tasks)?;
    if report.evaluation.overall.episodes > 0 {
        let text = if args.json { serde_json::to_string(&report)? } else { report.to_string() };
        writeln!(io::stdout(), "{text}")?;
    }
    report.completeness()
}

fn simulator_tasks(args: &Args) -> Result<Vec<Task>> {
    let split = args.split.context("give --tasks FILE, or --split for the simulator's tasks")?;
    let templates = split.templates().into_iter().filter(|it| it.needs_pixels() || !args.needs_pixels);
    let names: Vec<&str> = templates.map(|template| template.name()).collect();
    ensure!(!names.is_empty(), "no template of the split `{split}` needs pixels");
    let count = args.episodes.map_or(DEFAULT_EPISODES_PER_TEMPLATE * names.len(), |it| it as usize);
    let tasks = split.tasks(args.seeds(), args.seed).filter(|task| names.contains(&task.template.as_str()));
    Ok(tasks.take(count).collect())
}

fn listed_tasks(args: &Args, catalogue: &Catalogue) -> Result<Vec<Task>> {
    ensure!(args.split.is_none(), "--split is for the simulator's tasks, and AndroidWorld has its own");
    let names = if args.validation { &catalogue.validation } else { &catalogue.all };
    ensure!(!names.is_empty(), "no task has `validation = true`");
    let round = |round| names.iter().map(move |name| catalogue.task(name, args.seeds(), args.seed.wrapping_add(round)));
    Ok((0..).flat_map(round).take(args.episodes.map_or(names.len(), |it| it as usize)).collect())
}

impl Args {
    fn seeds(&self) -> Seeds {
        if self.validation { Seeds::Validation } else { Seeds::Test }
    }

    /// Where its episode is saved, if it is.
    fn file_of(&self, task: &Task) -> Option<PathBuf> {
        Some(self.out.as_ref()?.join(format!("{}-{}.zip", task.template, task.seed)))
    }
}
