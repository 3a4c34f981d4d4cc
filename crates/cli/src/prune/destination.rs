//! The files that `--out` writes.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tapwright_engine::files;
use tapwright_screen::Format;

use super::stamp;
use crate::input::Source;

const JSON_START: &[u8; 19] = br#"{"screen":{"width":"#;

/// A path in `folder` for each source: `a/b.xml` becomes `a/b.compact.txt`, or `a/b.json`.
///
/// A name that another result or an input already has gets a number, so nothing of this run is overwritten.
pub fn plan(folder: &Path, sources: &[Source], format: Format) -> Result<Vec<PathBuf>> {
    let make = || fs::create_dir_all(folder).and_then(|()| folder.canonicalize());
    let folder = make().with_context(|| format!("cannot make the folder {}", folder.display()))?;
    let extension = if format == Format::Json { "json".to_owned() } else { format!("{format}.txt") };
    let mut taken: HashSet<PathBuf> = sources.iter().filter_map(|source| source.path.canonicalize().ok()).collect();
    // For each name, the last number that it was given.
    let mut numbers: HashMap<PathBuf, usize> = HashMap::new();
    let free_path = |source: &Source| {
        let mut path = folder.join(source.relative.with_extension(&extension));
        let number = numbers.entry(path.clone()).or_insert(1);
        while !taken.insert(path.clone()) {
            *number += 1;
            path = folder.join(source.relative.with_extension(format!("{number}.{extension}")));
        }
        path
    };
    Ok(sources.iter().map(free_path).collect())
}

/// Whether an earlier run wrote this file into a folder that is now being read.
pub fn is_result(path: &Path) -> bool {
    let name = path.to_string_lossy();
    let mut start = [0; JSON_START.len()];
    Format::ALL.iter().any(|format| name.ends_with(&format!(".{format}.txt")))
        || (File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == *JSON_START)
}

/// Writes the whole file or none of it. Only an untouched result of `input` is replaced, unless `may_overwrite`.
pub fn write(path: &Path, input: &Path, text: &str, may_overwrite: bool) -> Result<()> {
    files::prepare_output(path, true)?;
    let old = path.symlink_metadata().ok();
    let old_file = old.as_ref().filter(|old| old.is_file());
    let is_same = old_file.is_some_and(|old| old.len() == text.len() as u64)
        && fs::read(path).is_ok_and(|content| content == text.as_bytes());
    if !is_same {
        ensure!(
            may_overwrite || old.is_none() || (old_file.is_some() && stamp::is_intact(path, input).unwrap_or(false)),
            "{} exists and is not as `prune` left it for this input; add --overwrite to replace it, or choose another folder",
            path.display()
        );
        files::write_atomic(path, text.as_bytes(), old.is_some())?;
    }
    // Some file systems keep neither times nor permissions, and the result is whole without them.
    let _ = stamp::apply(path, input, text);
    let _ = old_file.map(|old| fs::set_permissions(path, old.permissions()));
    Ok(())
}
