//! What `run` and `eval` share.

use std::path::PathBuf;

use tapwright_agent::Episode;
use tapwright_engine::EpisodeConfig;

use super::phones::PhoneFlags;
use super::policy::PolicyFlags;
use super::simulator::SimulatorFlags;

const POLICY_HELP: &str = "`nano` (the shipped checkpoint), `single-step`, `hf:OWNER/NAME`, the folder of a model or a \
    run, `openai:URL#MODEL`, `rules`, `random`, `noop` (finish at once), or on the simulator `expert`";

#[derive(clap::Args)]
#[command(mut_arg("policy", |it| it.help(POLICY_HELP)))]
pub struct EpisodeFlags {
    /// An episode that has not finished by then has failed [default: 50; on AndroidWorld each task's own budget]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=500))]
    max_steps: Option<u16>,
    /// Let --out replace files that exist; for `eval`, all episodes of an earlier evaluation there
    #[arg(long, requires = "out")]
    overwrite: bool,
    /// A TOML file of tasks, each with its set-up and its check; with --queue also `androidworld`
    #[arg(long, value_name = "FILE")]
    tasks: Option<PathBuf>,
    /// A served model that gives the verdict where no other check does
    #[arg(long, value_name = "openai:URL#MODEL")]
    judge: Option<String>,
    #[command(flatten)]
    policy: PolicyFlags,
    #[command(flatten)]
    simulator: SimulatorFlags,
    #[command(flatten)]
    phones: PhoneFlags,
}

impl EpisodeFlags {
    pub fn config(&self) -> EpisodeConfig {
        EpisodeConfig {
            policy: self.policy.config(),
            phones: self.phones.config(),
            tasks: self.tasks.clone(),
            apps: self.simulator.apps.config(),
            language: self.simulator.language,
            judge: self.judge.clone(),
            max_steps: self.max_steps.map_or(Episode::MAX_STEPS, usize::from),
            uses_step_budget: self.max_steps.is_none(),
            overwrite: self.overwrite,
        }
    }
}
