//! `tapwright eval`.

mod tables;

use std::path::PathBuf;

use anyhow::Result;
use tapwright_data::dataset::InstructionLevel;
use tapwright_engine::{EvalConfig, Hooks, OfflineConfig, Split, evaluate, evaluate_offline};

use crate::console::print_report;
use crate::flags::{DispatchFlags, EpisodeFlags};

/// Measure a policy's success on the simulator, a pool of phones or a queue's workers, or its steps on demonstrations
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tapwright eval --split template --policy expert --episodes 200
  tapwright eval --template contacts.add clock --language zh --out evals/zh
  tapwright eval --pool avd:Pixel_6 --count 8 --tasks tasks.toml --policy runs/first
  tapwright eval --split instance --queue redis://trainer.local
  tapwright eval --data sets/androidcontrol --instructions low --policy runs/first")]
#[command(mut_arg("queue", |it| it.conflicts_with_all(["phone", "jobs", "device"])))]
pub struct Args {
    /// Of the simulator's tasks: `instance` (new seeds of training templates), `template` (unseen templates), `app`
    /// (unseen apps), `described` (new seeds of the described apps) or `described-app` (those that are held out)
    #[arg(long, required_unless_present_any = ["tasks", "phone", "data", "templates", "apps"], conflicts_with = "tasks")]
    split: Option<Split>,
    /// Only these templates, or tasks of AndroidWorld. An app's id, the part before the dot, stands for all of its own
    #[arg(long = "template", value_name = "NAME", num_args = 1.., value_delimiter = ',')]
    #[arg(conflicts_with_all = ["tasks", "data", "instructions"])]
    templates: Vec<String>,
    /// Play nothing, and compare each step with that of the stored demonstrations in this folder. Of a set that has a
    /// part `test`, only that is used
    #[arg(long, value_name = "DIR", conflicts_with_all = ["split", "tasks", "judge", "phone", "queue", "out", "max_steps"])]
    #[arg(conflicts_with_all = ["apps", "language"])]
    data: Option<PathBuf>,
    /// What the policy is told there: `high`, the episode's goal and the steps so far, or `low`, each step's own
    /// instruction [default: high]
    #[arg(long, value_name = "LEVEL", requires = "data", conflicts_with_all = ["split", "tasks", "apps"])]
    instructions: Option<InstructionLevel>,
    /// The total, spread evenly over the tasks [default: 10 for each template; 1 for each of a described split, and
    /// for any other task; all of --data]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    episodes: Option<u32>,
    /// Decides which tasks are drawn
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Use the validation seeds or episodes, which are for choosing settings, and not those of the test
    #[arg(long)]
    validation: bool,
    /// Only the templates that need the screenshot
    #[arg(long, conflicts_with_all = ["tasks", "data"])]
    needs_pixels: bool,
    /// Show the policy a grey image in place of each screenshot
    #[arg(long)]
    blank_screenshots: bool,
    /// Episodes at once [default: one for each phone; on the simulator one for each core, or 8 for a served model]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Save every episode in this folder, as TEMPLATE-SEED.zip, and the failures by their cause as report.html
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

pub fn run(args: &Args, hooks: &Hooks) -> Result<()> {
    let &Args { split, seed, validation, needs_pixels, blank_screenshots, resume, json, .. } = args;
    let (episode, episodes, jobs) =
        (args.episode.config(), args.episodes.map(|it| it as usize), args.jobs.map(usize::from));
    if let Some(data) = args.data.clone() {
        let (policy, instructions) = (episode.policy, args.instructions.unwrap_or_default());
        let config = OfflineConfig { policy, data, instructions, episodes, seed, validation, blank_screenshots, jobs };
        let report = evaluate_offline(&config, hooks)?;
        report.unreadable.warning().filter(|_| json).inspect(|warning| hooks.warn(warning));
        return print_report(&report, json, tables::of_steps);
    }
    let (out, queue) = (args.out.clone(), args.queue.config());
    let config = EvalConfig {
        episode,
        split,
        templates: args.templates.clone(),
        episodes,
        seed,
        validation,
        needs_pixels,
        blank_screenshots,
        jobs,
        out,
        resume,
        queue,
    };
    let report = evaluate(&config, hooks)?;
    if report.evaluation.overall.episodes > 0 {
        print_report(&report, json, tables::of_episodes)?;
        report.warnings().filter(|_| json).for_each(|warning| hooks.warn(warning));
    }
    report.ensure_complete()
}
