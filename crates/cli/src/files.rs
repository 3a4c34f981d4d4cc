//! Whole files in and out, with their path in any error.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use tapwright_data::files::{FolderLock, NewFile};
use tapwright_screen::MAX_BYTES;

/// Of at most 64 MB, which no dump, picture, text or checkpoint of nano comes near.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    let read = || read_if_small(path)?.with_context(|| format!("it is larger than {} MB", MAX_BYTES >> 20));
    read().with_context(|| format!("cannot read {}", path.display()))
}

/// `None` past that limit.
pub fn read_if_small(path: &Path) -> io::Result<Option<Vec<u8>>> {
    let (file, limit) = (File::open(path)?, MAX_BYTES as u64);
    let length = file.metadata()?.len();
    if length > limit {
        return Ok(None);
    }
    // A pipe or a device has no length, and may have no end.
    let mut bytes = Vec::with_capacity(length as usize);
    Ok((file.take(limit + 1).read_to_end(&mut bytes)? <= MAX_BYTES).then_some(bytes))
}

/// Makes the folder of `path`, and refuses a path that is taken before any work is done.
pub fn prepare(path: &Path, may_overwrite: bool) -> Result<()> {
    ensure!(!path.is_dir(), "{} is a folder; give the name of a file", path.display());
    ensure!(may_overwrite || !path.exists(), taken(path));
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder).with_context(|| format!("cannot make the folder {}", folder.display()))
}

/// Replaces the file in one step, so that a stopped run leaves a whole one.
pub fn save(path: &Path, bytes: &[u8]) -> Result<()> {
    store(path, bytes, true)
}

/// Writes the file whole or not at all. One that has appeared since [`prepare`] is only replaced if `may_overwrite`.
pub fn store(path: &Path, bytes: &[u8], may_overwrite: bool) -> Result<()> {
    let place = if may_overwrite { NewFile::replace } else { NewFile::add };
    match NewFile::create(path).and_then(|file| file.holding(bytes)).and_then(place) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Err(taken(path)),
        written => written.with_context(|| format!("cannot write {}", path.display())),
    }
}

/// Makes the folder, and keeps other commands from writing there.
pub fn lock(folder: &Path) -> Result<FolderLock> {
    let lock = FolderLock::take(folder).with_context(|| format!("cannot write {}", folder.display()))?;
    lock.with_context(|| format!("{} {}", folder.display(), FolderLock::IN_USE))
}

fn taken(path: &Path) -> anyhow::Error {
    anyhow!("{} exists; add --overwrite to replace it", path.display())
}
