//! The `--policy` flag, and the files that a policy reads.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tapwright_agent::Screenshot;
use tapwright_policy::{Device, Nano};

use crate::files::read;

pub const EMBEDDING_FILE: &str = "embedding.safetensors";
pub const WEIGHTS_FILE: &str = "weights.safetensors";

#[derive(clap::Args)]
pub struct PolicyFlag {
    /// `nano`, the shipped checkpoint, or a folder that `tapwright pretrain` wrote
    #[arg(long, value_name = "P", default_value = "nano")]
    policy: PathBuf,
}

impl PolicyFlag {
    pub fn load(&self) -> Result<Nano> {
        load_model(&self.policy, "`nano`")
    }
}

/// `names` lists what else than a folder the command takes, for the error.
pub fn load_model(policy: &Path, names: &str) -> Result<Nano> {
    if policy.as_os_str() == "nano" {
        return Ok(Nano::shipped(&Device::flex())?);
    }
    ensure!(policy.is_dir(), "unknown policy {}: give {names} or a checkpoint's folder", policy.display());
    ensure!(policy.join(WEIGHTS_FILE).exists(), "{} is no checkpoint: it has no {WEIGHTS_FILE}", policy.display());
    let (embedding, weights) = (read(&policy.join(EMBEDDING_FILE))?, read(&policy.join(WEIGHTS_FILE))?);
    Nano::load(&embedding, &weights, &Device::flex()).with_context(|| policy.display().to_string())
}

pub fn read_screenshot(path: &Path) -> Result<Screenshot> {
    Screenshot::decode(&read(path)?).with_context(|| path.display().to_string())
}
