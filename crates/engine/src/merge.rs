//! A pretrained model with its adapter added into its weights.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tapwright_data::files::FolderLock;
use tapwright_policy::vlm::{self, Source};

use crate::hooks::Hooks;
use crate::policy::pretrained;

/// The share of an adapter's change that rounding may cost.
const TOLERATED_LOSS: f64 = 0.1;

/// What [`merge`] does.
#[derive(Clone, Debug, Default)]
pub struct MergeConfig {
    /// A run or another LoRA adapter, as a folder or `hf:OWNER/NAME`.
    pub adapter: PathBuf,
    /// The base model. If unset, it is the one that the adapter names.
    pub policy: Option<PathBuf>,
    /// The new model's folder, which must be new or empty.
    pub out: PathBuf,
    /// Always writes 32-bit floats. Otherwise they are written only if 16 bits would lose over a tenth of the change.
    pub f32: bool,
}

/// Merges a LoRA adapter into its base model's weights, for `transformers`, vLLM and the like.
pub fn merge(MergeConfig { adapter, policy, out, f32 }: &MergeConfig, hooks: &Hooks) -> Result<()> {
    ensure!(Source::is_pretrained(adapter), "{} holds no adapter of a pretrained model", adapter.display());
    check_unused(out)?;
    let files = match policy {
        Some(model) => pretrained::open(model, Some(adapter), hooks)?,
        None => pretrained::open(adapter, None, hooks)?,
    };
    // Written beside its place, so that a failure leaves no half of a model.
    let (whole, cannot) = (std::path::absolute(out)?, || format!("cannot write {}", out.display()));
    let parent = whole.parent().with_context(cannot)?;
    fs::create_dir_all(parent).with_context(cannot)?;
    let staging = tempfile::Builder::new().prefix("merging-").tempdir_in(parent).with_context(cannot)?;
    let loss = if *f32 { 0.0 } else { vlm::rounding_loss(&files)? };
    if loss > TOLERATED_LOSS {
        hooks.info(format_args!(
            "writing 32-bit floats, since 16 bits would lose {:.0}% of the adapter's change",
            100.0 * loss
        ));
    }
    let on_progress = |done, total| hooks.progress("merging tensors", done, total);
    vlm::merge(&files, staging.path(), *f32 || loss > TOLERATED_LOSS, &on_progress)?;
    // Merging takes a while, in which another command may have used the folder.
    let _lock = crate::files::lock(out)?;
    check_unused(out)?;
    let mut names = staging.path().read_dir()?.map(|file| Ok(file?.file_name())).collect::<Result<Vec<_>>>()?;
    // This is what makes a folder a model.
    names.sort_by_key(|name| name == "config.json");
    names.iter().try_for_each(|name| fs::rename(staging.path().join(name), out.join(name))).with_context(cannot)
}

fn check_unused(out: &Path) -> Result<()> {
    let is_empty = |entries: fs::ReadDir| entries.flatten().all(|entry| entry.file_name() == FolderLock::FILE);
    ensure!(!out.exists() || out.read_dir().is_ok_and(is_empty), "{} is not an empty folder", out.display());
    Ok(())
}
