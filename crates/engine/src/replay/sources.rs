//! Finds the episodes among the files and folders that were named.

use std::fs::{self, File};
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tapwright_agent::Episode;
use tapwright_data::EpisodeSummary;
use walkdir::{DirEntry, WalkDir};

use crate::hooks::Hooks;

/// Replaces each folder by the episodes in and below it, in the order of their names. A damaged file stays, so that
/// it fails in its turn.
pub fn episode_files(paths: &[PathBuf], hooks: &Hooks) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        if !path.is_dir() {
            files.push(path.clone());
            continue;
        }
        let count = files.len();
        let is_visible =
            |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
        for entry in WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_visible) {
            let entry = entry.with_context(|| format!("cannot read {}", path.display()))?;
            let file = entry.path();
            if !is_zip(file) {
                continue;
            }
            match File::open(file).is_ok_and(EpisodeSummary::is_other_archive) {
                true => hooks.warn(format_args!("{} is no episode, and is left out", file.display())),
                false => files.push(entry.into_path()),
            }
        }
        ensure!(files.len() > count, "{} has no episode in it; `run --out` saves one as a .zip file", path.display());
    }
    Ok(files)
}

/// The ZIP file beside `file` whose name comes just before. Of numbered names, a shorter one comes first.
pub fn previous(file: &Path) -> Option<PathBuf> {
    let order = |path: &Path| path.file_name().map(|name| (name.len(), name.to_owned()));
    let beside = path::absolute(file).ok()?.parent()?.read_dir().ok()?.filter_map(|entry| Some(entry.ok()?.path()));
    beside.filter(|other| is_zip(other) && order(other) < order(file)).max_by_key(|other| order(other))
}

fn is_zip(path: &Path) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case("zip")) && path.is_file()
}

pub fn read(path: &Path) -> Result<Episode> {
    Ok(tapwright_data::read_episode(&fs::read(path).context("cannot read the file")?)?)
}
