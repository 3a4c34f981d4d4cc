//! What `run` and `eval` share: how an episode is played, and how it is saved.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use tapwright_agent::{Episode, Policy, RunSettings};

use crate::files;
use crate::player::PlayerFlag;

/// The longer side of saved screenshots, where the policy reads none. Small text is still legible.
const SAVED_PICTURE_SIDE: u32 = 1280;

#[derive(clap::Args)]
pub struct EpisodeFlags {
    #[command(flatten)]
    pub player: PlayerFlag,
    /// An episode that has not finished by then is judged as it stands
    #[arg(long, value_name = "N", default_value_t = Episode::MAX_STEPS as u16)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=500))]
    max_steps: u16,
    /// Let --out replace files that exist
    #[arg(long, requires = "out")]
    overwrite: bool,
}

impl EpisodeFlags {
    /// A saved episode has the very screenshots that its policy saw.
    pub fn settings(&self, policy: &impl Policy, seed: u64, is_saved: bool) -> RunSettings {
        let mut settings = RunSettings::for_policy(policy, seed);
        settings.max_steps = self.max_steps.into();
        settings.picture_side = settings.picture_side.or(is_saved.then_some(SAVED_PICTURE_SIDE));
        settings
    }

    /// Makes the folder of `path`, and refuses a path that is taken before any work is done.
    pub fn prepare(&self, path: &Path) -> Result<()> {
        ensure!(!path.is_dir(), "{} is a folder; give the name of a file, such as episode.zip", path.display());
        ensure!(self.overwrite || !path.exists(), "{} exists; add --overwrite to replace it", path.display());
        let folder = path.parent().unwrap_or(path);
        fs::create_dir_all(folder).with_context(|| format!("cannot make the folder {}", folder.display()))
    }

    pub fn save(&self, mut episode: Episode, path: &Path) -> Result<()> {
        episode.played_by = Some(self.player.name());
        files::save(path, &tapwright_data::write_episode(&episode))
    }
}
