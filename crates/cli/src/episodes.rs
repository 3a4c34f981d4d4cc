//! What `run` and `eval` share: how an episode is played, and how it is saved.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use tapwright_agent::{Episode, Policy, RunSettings};

use crate::farm::Plan;
use crate::files;
use crate::phones::PhoneFlags;
use crate::player::PlayerFlag;

/// The longer side of saved screenshots, where the policy reads none. Small text is still legible.
const SAVED_PICTURE_SIDE: u32 = 1280;

#[derive(clap::Args)]
pub struct EpisodeFlags {
    /// An episode that has not finished by then has failed
    #[arg(long, value_name = "N", default_value_t = Episode::MAX_STEPS as u16)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=500))]
    pub max_steps: u16,
    /// Let --out replace files that exist; for `eval`, all episodes of an earlier evaluation there
    #[arg(long, requires = "out")]
    pub overwrite: bool,
    /// A TOML file of tasks, each with its set-up and its check; with --queue also `androidworld`
    #[arg(long, value_name = "FILE")]
    pub tasks: Option<PathBuf>,
    /// A served model that gives the verdict where no other check does
    #[arg(long, value_name = "openai:URL#MODEL")]
    pub judge: Option<String>,
    #[command(flatten)]
    pub player: PlayerFlag,
    #[command(flatten)]
    pub phones: PhoneFlags,
}

/// A saved episode has the very screenshots that its policy saw.
pub fn settings(policy: &impl Policy, seed: u64, max_steps: usize, is_saved: bool) -> RunSettings {
    let mut settings = RunSettings::for_policy(policy, seed);
    settings.max_steps = max_steps;
    settings.picture_side = settings.picture_side.or(is_saved.then_some(SAVED_PICTURE_SIDE));
    settings
}

impl EpisodeFlags {
    /// `None` for the simulator in this process.
    pub fn plan(&self) -> Result<Option<Plan>> {
        Plan::new(&self.phones, self.tasks.as_deref(), self.judge.as_deref())
    }

    pub fn prepare(&self, path: &Path) -> Result<()> {
        files::prepare(path, self.overwrite)
    }

    pub fn save(&self, mut episode: Episode, path: &Path) -> Result<()> {
        episode.played_by = Some(self.player.name());
        let bytes = tapwright_data::write_episode(&episode);
        files::store(path, &bytes, self.overwrite).or_else(|error| {
            // Another command has taken the name meanwhile, and a real phone's episode cannot be played again.
            let beside = path.with_extension(format!("{}.zip", std::process::id()));
            match path.exists() && !self.overwrite && files::store(&beside, &bytes, false).is_ok() {
                true => bail!("{} has appeared meanwhile, so the episode is in {}", path.display(), beside.display()),
                false => Err(error),
            }
        })
    }
}
