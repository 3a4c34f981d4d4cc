//! The `--policy` flag, and the files that a policy reads.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tapwright_agent::Screenshot;
use tapwright_policy::{Device, Nano};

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
        let folder = &self.policy;
        if folder.as_os_str() == "nano" {
            return Ok(Nano::shipped(&Device::flex())?);
        }
        ensure!(folder.is_dir(), "unknown policy {}: give `nano` or a checkpoint's folder", folder.display());
        let (embedding, weights) = (read(&folder.join(EMBEDDING_FILE))?, read(&folder.join(WEIGHTS_FILE))?);
        Nano::load(&embedding, &weights, &Device::flex()).with_context(|| folder.display().to_string())
    }
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

pub fn read_screenshot(path: &Path) -> Result<Screenshot> {
    Screenshot::decode(&read(path)?).with_context(|| path.display().to_string())
}
