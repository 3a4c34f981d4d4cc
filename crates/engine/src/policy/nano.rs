//! `nano`'s checkpoints: the two that are built in, and those in a folder.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use tapwright_policy::{Device, Nano};

use crate::files::read;

/// `nano` as it is before `tapwright train`: trained on single steps alone.
pub const SINGLE_STEP: &str = "single-step";
const SINGLE_STEP_WEIGHTS: &[u8] = include_bytes!("../../assets/single-step.safetensors");

/// `other_names` are what else the caller would have taken, for the error.
pub fn load(name: &Path, other_names: &[&str], device: &Device) -> Result<Nano> {
    match name.to_str() {
        Some("nano") => return Ok(Nano::shipped(device)?),
        Some(SINGLE_STEP) => return Ok(Nano::load(Nano::SHIPPED_EMBEDDING, SINGLE_STEP_WEIGHTS, device)?),
        _ => {}
    }
    // A mistyped `openai:` must not show the password in its address.
    ensure!(
        !name.to_string_lossy().contains("://"),
        "unknown policy: a served model is written openai:URL#MODEL, and one on Hugging Face hf:OWNER/NAME"
    );
    let (folder, name, weights) = (name, name.display(), name.join(Nano::WEIGHTS_FILE));
    let others: String = other_names.iter().map(|other| format!(", `{other}`")).collect();
    ensure!(!folder.is_file(), "{name} is a file; give the model's whole folder");
    ensure!(folder.is_dir(), "unknown policy {name}: give `nano`, `{SINGLE_STEP}`{others} or a checkpoint's folder");
    ensure!(weights.exists(), "{name} is no checkpoint: it has no {} and no config.json", Nano::WEIGHTS_FILE);
    Nano::load(&read(&folder.join(Nano::EMBEDDING_FILE))?, &read(&weights)?, device).with_context(|| name.to_string())
}
