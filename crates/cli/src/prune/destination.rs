//! The files that `--out` writes.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tapwright_screen::Format;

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
    let free_path = |source: &Source| {
        let mut path = folder.join(source.relative.with_extension(&extension));
        let mut number = 1;
        while !taken.insert(path.clone()) {
            number += 1;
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

pub fn write(path: &Path, text: &str) -> Result<()> {
    let write = || path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(path, text));
    write().with_context(|| format!("cannot write {}", path.display()))
}
