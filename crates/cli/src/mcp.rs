//! `tapwright mcp`: a phone as tools for a coding agent.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use anyhow::Result;
use tapwright_engine::drive::{DriveConfig, Driver};
use tapwright_engine::{EpisodeConfig, Hooks};

use crate::flags::{PhoneFlags, PolicyFlags, SimulatorFlags};

const POLICY_HELP: &str = "Who does the tool `run_task`: `nano` (the shipped checkpoint), `hf:OWNER/NAME`, the folder of \
    a model or a run, or `openai:URL#MODEL`";
const PHONE_HELP: &str = "`sim`, `adb` (the only phone, or that of ANDROID_SERIAL), `adb:SERIAL`, or `avd:NAME`, whose \
    emulator is started";

/// Let a coding agent drive a phone, over the Model Context Protocol on standard input and output
#[derive(clap::Args)]
#[command(mut_arg("policy", |it| it.help(POLICY_HELP)), mut_arg("phone", |it| it.help(PHONE_HELP).value_name("PHONE")))]
#[command(after_help = "An MCP client starts this command. Examples:
  tapwright mcp --phone adb
  tapwright mcp --phone adb:emulator-5554 --out episodes
  tapwright mcp --task contacts.add --seed 3 --out episode.zip")]
pub struct Args {
    /// Save what is done as episodes: in this folder, or as this ZIP file and numbered ones beside it
    #[arg(long, value_name = "DIR|FILE.zip")]
    out: Option<PathBuf>,
    /// Let --out replace the ZIP file if it exists
    #[arg(long, requires = "out")]
    overwrite: bool,
    /// The agent's task, in words or by its name. It is set up and judged as `tapwright run` does that
    #[arg(long, value_name = "TEXT")]
    task: Option<String>,
    /// A TOML file of tasks, one of which --task names
    #[arg(long, value_name = "FILE", requires = "task")]
    tasks: Option<PathBuf>,
    /// Decides the simulated phone, and a template's parameters
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    policy: PolicyFlags,
    #[command(flatten)]
    simulator: SimulatorFlags,
    #[command(flatten)]
    phones: PhoneFlags,
}

pub fn run(args: &Args, hooks: &Hooks) -> Result<()> {
    let episode = EpisodeConfig {
        policy: args.policy.config(),
        phones: args.phones.config(),
        tasks: args.tasks.clone(),
        apps: args.simulator.apps.config(),
        language: args.simulator.language,
        overwrite: args.overwrite,
        ..EpisodeConfig::default()
    };
    let config = DriveConfig { task: args.task.clone(), seed: args.seed, out: args.out.clone(), episode };
    let driver = Driver::open(config, hooks)?;
    if io::stdin().is_terminal() {
        hooks.info("waiting for MCP messages on standard input; an MCP client is meant to start this command");
    }
    tapwright_mcp::serve(driver, hooks)
}
