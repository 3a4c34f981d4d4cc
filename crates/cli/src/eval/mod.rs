//! `tapwright eval`: a policy's success on a set of tasks.

mod report;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use pollster::block_on;
use report::{LeftOut, Report};
use tapwright_agent::{Environment, Episode, Fault, Task, play};
use tapwright_data::{Evaluation, Outcome};
use tapwright_sim::{Seeds, SimPhone, Split};

use crate::episodes::EpisodeFlags;
use crate::farm::{Catalogue, Farm};
use crate::player::{Blindfolded, Player};
use crate::{interrupt, threads};

const DEFAULT_EPISODES_PER_TEMPLATE: usize = 10;
/// A server answers a batch of this size in about the time of one request.
const JOBS_FOR_A_SERVER: usize = 8;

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
    if let Some(folder) = &args.out {
        tasks.iter().try_for_each(|task| args.episode.prepare(&file_of(task, folder)))?;
    }
    plan.iter().try_for_each(|plan| interrupt::exit_at_once(plan.adb.clone()))?;
    let farm = plan.map(|plan| plan.start(&args.episode.phones, true)).transpose()?;

    let report = evaluate(args, &player, farm.as_ref(), &tasks)?;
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
}

fn file_of(task: &Task, folder: &Path) -> PathBuf {
    folder.join(format!("{}-{}.zip", task.template, task.seed))
}

fn evaluate(args: &Args, player: &Player, farm: Option<&Farm>, tasks: &[Task]) -> Result<Report> {
    let usual_jobs = if matches!(player, Player::Served(_)) { JOBS_FOR_A_SERVER } else { rayon::current_num_threads() };
    let jobs = args.jobs.map(usize::from).or(farm.map(Farm::size)).unwrap_or(usual_jobs);
    let style = ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} episodes, {eta} left")?;
    let bar = ProgressBar::new(tasks.len() as u64).with_style(style);
    // A policy that has failed, after its own retries, is not asked again.
    let (faults, policy_fault) = (AtomicUsize::new(0), OnceLock::<Fault>::new());

    let results = threads::side_by_side(tasks, jobs, |task| -> Result<Result<Outcome, Fault>> {
        let attempt = || match (policy_fault.get(), farm) {
            (Some(fault), _) => Err(fault.clone()),
            (None, Some(farm)) => attempt(args, player, &mut farm.phone(), task),
            (None, None) => attempt(args, player, &mut SimPhone::new(0), task),
        };
        let played = Fault::retrying(attempt, |fault| match fault {
            Fault::Policy(_) => _ = policy_fault.set(fault.clone()),
            Fault::Task(_) => {}
            _ => _ = faults.fetch_add(1, Ordering::Relaxed),
        });
        bar.inc(1);
        let episode = match played {
            Ok(episode) => episode,
            Err(fault) => return Ok(Err(fault)),
        };
        let (template, success, steps) = (task.template.clone(), episode.success == Some(true), episode.steps.len());
        if let Some(folder) = &args.out {
            args.episode.save(episode, &file_of(task, folder))?;
        }
        Ok(Ok(Outcome { template, success, steps }))
    });
    bar.finish_and_clear();

    let (mut outcomes, mut skipped, mut lost) = (Vec::new(), Vec::new(), Vec::new());
    for (task, result) in tasks.iter().zip(results) {
        match result? {
            Ok(outcome) => outcomes.push(outcome),
            Err(Fault::Task(cause)) => skipped.push(LeftOut { task: task.clone(), cause }),
            Err(fault) => lost.push(LeftOut { task: task.clone(), cause: fault.to_string() }),
        }
    }
    Ok(Report { evaluation: Evaluation::of(&outcomes), faults: faults.into_inner(), skipped, lost })
}

fn attempt(args: &Args, player: &Player, phone: &mut impl Environment, task: &Task) -> Result<Episode, Fault> {
    let policy = player.policy_for(Some(task)).map_err(|error| Fault::Policy(format!("{error:#}")))?;
    let mut settings = args.episode.settings(&policy, task.seed, args.out.is_some());
    settings.keeps_screenshots = args.out.is_some();
    match args.blank_screenshots {
        true => block_on(play(phone, &Blindfolded(policy), task, settings)),
        false => block_on(play(phone, &policy, task, settings)),
    }
}
