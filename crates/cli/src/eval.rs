//! `tapwright eval`: a policy's success on one split of the simulator's tasks.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use pollster::block_on;
use rayon::prelude::*;
use tapwright_agent::{Task, play};
use tapwright_data::{Evaluation, Outcome, Score};
use tapwright_sim::{Seeds, SimPhone, Split};

use crate::episodes::EpisodeFlags;
use crate::player::{Blindfolded, Player};

const DEFAULT_EPISODES_PER_TEMPLATE: usize = 10;
const BAR_WIDTH: usize = 20;

/// Measure a policy's success on the simulator's tasks, on all cores
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tapwright eval --split template --policy expert --episodes 200")]
pub struct Args {
    /// `instance` (new seeds of training templates), `template` (unseen templates) or `app` (unseen apps)
    #[arg(long)]
    split: Split,
    #[command(flatten)]
    episode: EpisodeFlags,
    /// The total, spread evenly over the split's templates [default: 10 for each]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    episodes: Option<u32>,
    /// Decides which tasks are drawn
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Use the validation seeds, which are for choosing settings, and not the test seeds
    #[arg(long)]
    validation: bool,
    /// Only the templates that need the screenshot
    #[arg(long)]
    needs_pixels: bool,
    /// Show the policy a grey picture in place of each screenshot
    #[arg(long)]
    blank_screenshots: bool,
    /// Save every episode in this folder, as TEMPLATE-SEED.zip
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Print the figures as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let player = args.episode.player.load()?;
    let seeds = if args.validation { Seeds::Validation } else { Seeds::Test };
    let templates = args.split.templates().into_iter().filter(|it| it.needs_pixels() || !args.needs_pixels);
    let names: Vec<&str> = templates.map(|template| template.name()).collect();
    ensure!(!names.is_empty(), "no template of the split `{}` needs pixels", args.split);
    let count = args.episodes.map_or(DEFAULT_EPISODES_PER_TEMPLATE * names.len(), |it| it as usize);
    let tasks = args.split.tasks(seeds, args.seed).filter(|task| names.contains(&task.template.as_str()));
    let tasks: Vec<Task> = tasks.take(count).collect();
    if let Some(folder) = &args.out {
        tasks.iter().try_for_each(|task| args.episode.prepare(&file_of(task, folder)))?;
    }

    let style = ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} episodes, {eta} left")?;
    let bar = ProgressBar::new(count as u64).with_style(style);
    let outcomes = tasks
        .par_iter()
        .map(|task| attempt(&player, task, args).with_context(|| format!("{} with seed {}", task.template, task.seed)));
    let outcomes: Result<Vec<Outcome>> = outcomes.inspect(|_| bar.inc(1)).collect();
    bar.finish_and_clear();

    let evaluation = Evaluation::of(&outcomes?);
    let text = if args.json { serde_json::to_string(&evaluation)? } else { table(&evaluation) };
    Ok(writeln!(io::stdout(), "{text}")?)
}

fn file_of(task: &Task, folder: &Path) -> PathBuf {
    folder.join(format!("{}-{}.zip", task.template, task.seed))
}

fn attempt(player: &Player, task: &Task, args: &Args) -> Result<Outcome> {
    let policy = player.policy_for(Some(task))?;
    let settings = args.episode.settings(&policy, task.seed, args.out.is_some());
    let episode = match args.blank_screenshots {
        true => block_on(play(&mut SimPhone::new(0), &Blindfolded(policy), task, settings)),
        false => block_on(play(&mut SimPhone::new(0), &policy, task, settings)),
    }?;
    let outcome =
        Outcome { template: task.template.clone(), success: episode.success == Some(true), steps: episode.steps.len() };
    if let Some(folder) = &args.out {
        args.episode.save(episode, &file_of(task, folder))?;
    }
    Ok(outcome)
}

fn table(evaluation: &Evaluation) -> String {
    let width = evaluation.templates.keys().map(String::len).max().unwrap_or(0);
    let mut lines = vec![format!("{:<width$}  episodes  steps  success", "template")];
    for (name, Score { episodes, mean_steps, success_rate, .. }) in &evaluation.templates {
        let filled = (success_rate * BAR_WIDTH as f64).round() as usize;
        let bar = "█".repeat(filled) + &"·".repeat(BAR_WIDTH - filled);
        lines.push(format!("{name:<width$}  {episodes:>8}  {mean_steps:>5.1}  {:>6.1}%  {bar}", 100.0 * success_rate));
    }
    let Score { episodes, mean_steps, success_rate, confidence_interval: [low, high], .. } = evaluation.overall;
    let [rate, low, high] = [success_rate, low, high].map(|share| 100.0 * share);
    lines.push(format!(
        "\nSuccess {rate:.1}% (95% interval {low:.1} to {high:.1}) in {episodes} episodes, of {mean_steps:.1} steps on average"
    ));
    lines.join("\n")
}
