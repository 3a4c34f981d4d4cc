//! The `--policy` flag, and the files that a policy reads.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tapwright_agent::Screenshot;
use tapwright_policy::{Device, Nano};

use crate::files::read;
use crate::player::Player;
use crate::served::ServedFlags;

/// `nano` as it is before `tapwright train`: trained on single steps alone.
pub const SINGLE_STEP: &str = "single-step";
const SINGLE_STEP_WEIGHTS: &[u8] = include_bytes!("../assets/single-step.safetensors");

#[derive(clap::Args)]
pub struct PolicyFlag {
    /// `nano`, the shipped checkpoint, `single-step`, the folder of a checkpoint or a run, or `openai:URL#MODEL`
    #[arg(long, value_name = "P", default_value = "nano")]
    policy: PathBuf,
    #[command(flatten)]
    served: ServedFlags,
}

impl PolicyFlag {
    pub fn load(&self) -> Result<Player> {
        Ok(match self.served.load(&self.policy)? {
            Some(served) => Player::Served(served.into()),
            None => Player::Model(Box::new(load_model(&self.policy, ", `openai:URL#MODEL`", &Device::flex())?)),
        })
    }
}

/// `others` lists what else than a model the command takes, for the error.
pub fn load_model(policy: &Path, others: &str, device: &Device) -> Result<Nano> {
    match policy.to_str() {
        Some("nano") => return Ok(Nano::shipped(device)?),
        Some(SINGLE_STEP) => return Ok(Nano::load(Nano::SHIPPED_EMBEDDING, SINGLE_STEP_WEIGHTS, device)?),
        _ => {}
    }
    // A mistyped `openai:` must not show the password in its address.
    ensure!(!policy.to_string_lossy().contains("://"), "unknown policy: a served model is written openai:URL#MODEL");
    let (name, weights) = (policy.display(), policy.join(Nano::WEIGHTS_FILE));
    ensure!(policy.is_dir(), "unknown policy {name}: give `nano`, `{SINGLE_STEP}`{others} or a checkpoint's folder");
    ensure!(weights.exists(), "{name} is no checkpoint: it has no {}", Nano::WEIGHTS_FILE);
    Nano::load(&read(&policy.join(Nano::EMBEDDING_FILE))?, &read(&weights)?, device).with_context(|| name.to_string())
}

pub fn read_screenshot(path: &Path) -> Result<Screenshot> {
    Screenshot::decode(&read(path)?).with_context(|| path.display().to_string())
}
