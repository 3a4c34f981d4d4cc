//! The files that `--out` writes.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tapwright_screen::Format;

use crate::input::Source;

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

pub fn write(path: &Path, text: &str) -> Result<()> {
    let write = || path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(path, text));
    write().with_context(|| format!("cannot write {}", path.display()))
}
