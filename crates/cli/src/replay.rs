//! `tapwright replay`: saved episodes as tests.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use tapwright_engine::Hooks;
use tapwright_engine::replay::{ReplayConfig, ReplayedEpisode, Replayer, replay};

use crate::console::{above_bar, print, printable};
use crate::flags::{AppsFlags, PhoneFlags, seconds};

/// Repeat saved episodes with no model, and fail if one no longer works
#[derive(clap::Args)]
#[command(after_help = "It exits with 1 unless every episode passes.

Examples:
  tapwright replay episode.zip
  tapwright replay episode.zip --variant 3
  tapwright replay episodes/ --phone adb:all --junit report.xml")]
pub struct Args {
    /// Episodes that `run`, `eval`, `mcp` or the page has saved, or folders of them
    #[arg(value_name = "FILE|DIR", required = true)]
    episodes: Vec<PathBuf>,
    /// Write a JUnit report for CI. It replaces an earlier one
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Let --junit replace a file that is no earlier report
    #[arg(long, requires = "junit")]
    overwrite: bool,
    /// The folder for the screenshots of failures
    #[arg(long, value_name = "DIR", default_value = ReplayConfig::OUT)]
    out: PathBuf,
    /// How long a step waits for its element, and for its effect [default: 12]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// Text that differs from run to run, such as "Order #[0-9]+". May be repeated
    #[arg(long, value_name = "REGEX", allow_hyphen_values = true)]
    ignore: Vec<String>,
    /// The TOML file that sets up and checks the episodes' tasks, if they are from one
    #[arg(long, value_name = "FILE")]
    tasks: Option<PathBuf>,
    /// Start from what the phone shows, and neither set an episode's task up nor run its check
    #[arg(long, conflicts_with = "tasks")]
    no_setup: bool,
    /// Also repeat steps for which the model asked your consent, such as a payment
    #[arg(long, short)]
    yes: bool,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
    /// Give the simulator another screen size, theme, order of items and luck, which N decides
    #[arg(long, value_name = "N", help_heading = "Simulator")]
    variant: Option<u64>,
    /// The seed that an episode with no task was recorded with [default: found from its first screen]
    #[arg(long, value_name = "N", help_heading = "Simulator")]
    seed: Option<u64>,
    #[command(flatten)]
    apps: AppsFlags,
    #[command(flatten)]
    phones: PhoneFlags,
}

pub fn run(args: &Args, hooks: &Hooks) -> Result<()> {
    let config = ReplayConfig {
        episodes: args.episodes.clone(),
        phones: args.phones.config(),
        tasks: args.tasks.clone(),
        no_setup: args.no_setup,
        apps: args.apps.config(),
        seed: args.seed,
        variant: args.variant,
        timeout: args.timeout.unwrap_or(Replayer::TIMEOUT),
        ignore: args.ignore.clone(),
        has_consent: args.yes,
        out: args.out.clone(),
        junit: args.junit.clone(),
        overwrite: args.overwrite,
    };
    // A reader that leaves early, such as `head`, must not turn a failure into an exit code of 0.
    let show = |episode: &ReplayedEpisode| {
        _ = (!args.json).then(|| above_bar(|| writeln!(io::stdout(), "{}", lines(episode))))
    };
    let report = replay(&config, &show, hooks)?;
    let (passed, failed) = (report.passed, report.failed);
    let printed = print(match args.json {
        true => serde_json::to_string(&report)?,
        false => format!("\n{passed} passed, {failed} failed"),
    });
    ensure!(failed == 0, "{failed} of {} episode(s) could not be repeated", passed + failed);
    printed
}

fn lines(episode: &ReplayedEpisode) -> String {
    let verdict = match episode.error {
        Some(_) => "ERROR",
        None if episode.passed => "PASS",
        None => "FAIL",
    };
    let head = format!("{verdict:<5} {}  {}", episode.file.display(), episode.instruction);
    let notes = episode.replay.notes.iter().map(ToString::to_string);
    let below = notes.chain(episode.details()).map(|line| format!("      {line}"));
    Vec::from_iter([head].into_iter().chain(below).map(|line| printable(line.trim_end()))).join("\n")
}
