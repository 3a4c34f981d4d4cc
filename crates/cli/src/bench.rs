//! `tapwright bench`: the measurements behind the figures in the docs.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail};
use tapwright_agent::{Observation, Turn};
use tapwright_bench::{grounding, pool, prune, python, queue, replay, sim, steps, training, vlm, wordings};
use tapwright_engine::files::{read_dump, read_screenshot};
use tapwright_engine::{Hooks, PolicyConfig};
use tapwright_sim::{Seeds, Split};

use crate::console::print;
use crate::flags::{PolicyFlags, PretrainedFlags, PromptFlags, QueueFlags, seconds, time_limit};
use crate::{heap, input};

/// Measure speed and quality on this machine
#[derive(clap::Subcommand)]
pub enum Command {
    Prune(PruneArgs),
    Grounding(GroundingArgs),
    Wordings(WordingsArgs),
    Replay(ReplayArgs),
    Sim(SimArgs),
    Python(PythonArgs),
    Train(TrainArgs),
    Pool(PoolArgs),
    Queue(QueueArgs),
    Steps(StepsArgs),
    Vlm(VlmArgs),
}

/// Time the pruner on one core, and measure how time and memory grow with the number of nodes
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tapwright bench prune dumps/")]
pub struct PruneArgs {
    /// Dumps to time, or folders of them [default: generated screens]
    #[arg(value_name = "FILE|DIR")]
    inputs: Vec<PathBuf>,
    /// How long each of the five comparisons runs, in milliseconds
    #[arg(long, default_value_t = 1000, value_name = "N")]
    millis: u64,
    /// Print the figures as JSON
    #[arg(long)]
    json: bool,
}

/// Count how often a policy taps the right element, on a file of labelled tasks
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tapwright bench grounding tasks.jsonl --dumps screens --policy runs/first")]
pub struct GroundingArgs {
    /// One JSON object a line: dump, screenshot (or null), task, kind, and target as [x1,y1,x2,y2] in pixels
    tasks: PathBuf,
    /// The folder that the tasks' paths start from
    #[arg(long, value_name = "DIR")]
    dumps: PathBuf,
    #[command(flatten)]
    policy: PolicyFlags,
    /// Leave the screenshots out
    #[arg(long)]
    no_screenshots: bool,
    /// Print the scores, and every miss, as JSON
    #[arg(long)]
    json: bool,
}

/// Count how often a policy does the simulator's tasks when it is asked in other words, as with `run --say`
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tapwright bench wordings tests/data/everyday.jsonl --policy runs/first")]
pub struct WordingsArgs {
    /// One JSON object a line: task, say, group, and seed if it is not 0
    file: PathBuf,
    #[command(flatten)]
    policy: PolicyFlags,
    /// Print the scores, and every miss, as JSON
    #[arg(long)]
    json: bool,
}

/// Count how often the expert's episodes replay on a changed phone, and how often they pass on a broken one
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tapwright bench replay --episodes 50")]
pub struct ReplayArgs {
    /// How many episodes of each of the five splits
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    episodes: u32,
    /// Use the validation seeds, which are for choosing settings, and not the test seeds
    #[arg(long)]
    validation: bool,
    /// Print the counts, and every miss, as JSON
    #[arg(long)]
    json: bool,
}

/// Time the simulator on one core (act, write the XML, parse, prune), and measure the memory of 1,000 phones, for the
/// coded apps and for the described ones
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tapwright bench sim --json")]
pub struct SimArgs {
    /// How long each of the four timings runs at least, in milliseconds
    #[arg(long, default_value_t = 3000, value_name = "N")]
    millis: u64,
    /// Print the figures as JSON
    #[arg(long)]
    json: bool,
}

/// Time the Python package beside the same work done natively: pruning, one phone, and many phones on all cores
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tapwright bench python dumps/ --python .venv/bin/python")]
pub struct PythonArgs {
    /// Dumps to time, or folders of them [default: generated screens]
    #[arg(value_name = "FILE|DIR")]
    inputs: Vec<PathBuf>,
    /// A Python that has the package
    #[arg(long, value_name = "FILE", default_value = "python3")]
    python: PathBuf,
    /// How often each side does its work, in turns. The medians are reported
    #[arg(long, value_name = "N", default_value_t = 7, value_parser = clap::value_parser!(u16).range(1..))]
    rounds: u16,
    /// Print the figures as JSON
    #[arg(long)]
    json: bool,
}

/// Time training and batched inference on all cores, beside the same model in PyTorch
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tapwright bench train --python .venv/bin/python")]
pub struct TrainArgs {
    /// A Python that has `torch` and `safetensors`. Without them, only Tapwright is timed
    #[arg(long, value_name = "FILE", default_value = "python3")]
    python: PathBuf,
    /// How often each side makes its pass, in turns. The medians are reported
    #[arg(long, value_name = "N", default_value_t = 7, value_parser = clap::value_parser!(u16).range(1..))]
    rounds: u16,
    /// Print the figures as JSON
    #[arg(long)]
    json: bool,
}

/// Time a pool of simulated adb phones: first all sound, then with a fifth killed or hung
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tapwright bench pool --phones 64 --step-time 0.5")]
pub struct PoolArgs {
    /// How many phones
    #[arg(long, value_name = "N", default_value_t = 256, value_parser = clap::value_parser!(u16).range(5..=4096))]
    phones: u16,
    /// How long each action takes
    #[arg(long, value_name = "SECONDS", default_value = "1", value_parser = seconds)]
    step_time: Duration,
    /// Print the figures as JSON
    #[arg(long)]
    json: bool,
}

/// Time a queue with many workers in this process, each with slow simulated phones
#[derive(clap::Args)]
#[command(
    after_help = "Without --queue, it starts a redis-server of its own.\n\nExample:\n  tapwright bench queue --workers 4"
)]
pub struct QueueArgs {
    /// How many workers
    #[arg(long, value_name = "N", default_value_t = 16, value_parser = clap::value_parser!(u16).range(1..=256))]
    workers: u16,
    /// How many phones each has
    #[arg(long, value_name = "N", default_value_t = 64, value_parser = clap::value_parser!(u16).range(8..=256))]
    phones: u16,
    /// How long each action takes
    #[arg(long, value_name = "SECONDS", default_value = "1", value_parser = time_limit)]
    step_time: Duration,
    /// Print the figures as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    queue: QueueFlags,
}

/// Count how often a policy takes the expert's step, given the expert's steps before it
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tapwright bench steps --split template --policy runs/first")]
pub struct StepsArgs {
    /// `instance` (new seeds of training templates), `template` (unseen templates), `app` (unseen apps), `described`
    /// or `described-app`
    #[arg(long, default_value = "instance")]
    split: Split,
    /// How many steps, each drawn from an episode of its own
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    steps: u32,
    /// Use the validation seeds, which are for choosing settings, and not the test seeds
    #[arg(long)]
    validation: bool,
    /// Print the counts as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    policy: PolicyFlags,
}

/// Check a pretrained model against transformers, and time both on all cores
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tapwright bench vlm --python .venv/bin/python")]
pub struct VlmArgs {
    /// `hf:OWNER/NAME`, or the folder of a model or an adapter
    #[arg(long, value_name = "P", default_value = "hf:HuggingFaceTB/SmolVLM-256M-Instruct")]
    policy: PathBuf,
    /// The screen's XML dump [default: a step on the simulator]
    #[arg(long, value_name = "FILE", requires = "task")]
    dump: Option<PathBuf>,
    /// A screenshot of the same screen
    #[arg(long, value_name = "FILE", requires = "dump")]
    screenshot: Option<PathBuf>,
    /// What to do on it
    #[arg(long, value_name = "TEXT", requires = "dump", allow_hyphen_values = true)]
    task: Option<String>,
    /// A Python that has `torch`, `torchvision`, `transformers` and `peft`. [default: python3, and if that
    /// lacks them, only Tapwright is timed]
    #[arg(long, value_name = "FILE", conflicts_with = "int8")]
    python: Option<PathBuf>,
    /// How often each side is timed, in turns, after one pass that is not. The medians are reported
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u16).range(1..))]
    rounds: u16,
    /// Print the figures as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    prompt: PromptFlags,
    #[command(flatten)]
    pretrained: PretrainedFlags,
}

pub fn run(command: &Command, hooks: &Hooks) -> Result<()> {
    if cfg!(debug_assertions) && matches!(command, Command::Prune(_) | Command::Sim(_)) {
        hooks.warn("this is a debug build; measure with `cargo build --release`");
    }
    if matches!(command, Command::Pool(_) | Command::Queue(_)) {
        heap::expect_many_threads();
    }
    let (json, figures) = match command {
        Command::Prune(args) => (
            args.json,
            prune::run(&dumps(&args.inputs)?, Duration::from_millis(args.millis), heap::peak_during, hooks)?,
        ),
        Command::Grounding(args) => {
            (args.json, grounding::run(&args.tasks, &args.dumps, &args.policy.config(), !args.no_screenshots, hooks)?)
        }
        Command::Wordings(args) => (args.json, wordings::run(&args.file, &args.policy.config(), hooks)?),
        Command::Replay(args) => (args.json, replay::run(args.episodes as usize, seeds(args.validation), hooks)?),
        Command::Sim(args) => (args.json, sim::run(Duration::from_millis(args.millis), heap::peak_during)?),
        Command::Python(args) => {
            (args.json, python::run(&args.python, &dumps(&args.inputs)?, args.rounds.into(), hooks)?)
        }
        Command::Train(args) => (args.json, training::run(&args.python, args.rounds.into(), hooks)?),
        Command::Pool(args) => (args.json, pool::run(args.phones.into(), args.step_time, hooks)?),
        Command::Queue(args) => {
            let server = args.queue.config();
            (args.json, queue::run(args.workers.into(), args.phones.into(), args.step_time, server.as_ref(), hooks)?)
        }
        Command::Steps(args) => {
            let policy = args.policy.config().open_model(hooks)?;
            (args.json, steps::run(&policy, args.split, seeds(args.validation), args.steps as usize, hooks)?)
        }
        Command::Vlm(args) => {
            let (prompt, pretrained) = (args.prompt.config(), args.pretrained.config());
            let policy = PolicyConfig { prompt, pretrained, ..PolicyConfig::named(&args.policy) };
            (args.json, vlm::run(&policy, args.turn()?, args.python.as_deref(), args.rounds.into(), hooks)?)
        }
    };
    print(if json { figures.json } else { figures.table })?;
    figures.failure.map_or(Ok(()), |why| bail!(why))
}

fn seeds(is_validation: bool) -> Seeds {
    if is_validation { Seeds::Validation } else { Seeds::Test }
}

fn dumps(inputs: &[PathBuf]) -> Result<Vec<PathBuf>> {
    Ok(input::sources(inputs)?.into_iter().map(|source| source.path).collect())
}

impl VlmArgs {
    fn turn(&self) -> Result<Option<Turn>> {
        let Some((dump, task)) = self.dump.as_ref().zip(self.task.as_ref()) else { return Ok(None) };
        let screenshot = self.screenshot.as_deref().map(read_screenshot).transpose()?;
        Ok(Some(Turn::new(task, Observation::new(read_dump(dump, None)?, screenshot))))
    }
}
