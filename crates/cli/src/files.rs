//! Whole files in and out, with their path in any error.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

/// Makes the folder of `path`, and refuses a path that is taken before any work is done.
pub fn prepare(path: &Path, may_overwrite: bool) -> Result<()> {
    ensure!(!path.is_dir(), "{} is a folder; give the name of a file", path.display());
    ensure!(may_overwrite || !path.exists(), "{} exists; add --overwrite to replace it", path.display());
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder).with_context(|| format!("cannot make the folder {}", folder.display()))
}

/// Replaces the file in one step, so that a stopped run leaves a whole one.
pub fn save(path: &Path, bytes: &[u8]) -> Result<()> {
    let partial = path.with_added_extension("partial");
    fs::write(&partial, bytes)
        .and_then(|()| fs::rename(&partial, path))
        .with_context(|| format!("cannot write {}", path.display()))
}
