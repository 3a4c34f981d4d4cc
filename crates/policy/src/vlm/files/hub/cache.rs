//! A model's folder in the cache that `huggingface_hub` shares: `blobs/HASH`, links to those in
//! `snapshots/COMMIT`, and the newest commit in `refs/main`.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

pub struct Cache {
    folder: PathBuf,
    locks: PathBuf,
}

impl Cache {
    pub fn new(root: &Path, model: &str) -> Self {
        let name = format!("models--{}", model.replace('/', "--"));
        Self { folder: root.join(&name), locks: root.join(".locks").join(name) }
    }

    pub fn blob(&self, hash: &str) -> PathBuf {
        self.folder.join("blobs").join(hash)
    }

    pub fn snapshot(&self, commit: &str) -> PathBuf {
        self.folder.join("snapshots").join(commit)
    }

    pub fn main(&self) -> Option<String> {
        Some(fs::read_to_string(self.folder.join("refs/main")).ok()?.trim().to_owned())
    }

    pub fn set_main(&self, commit: &str) -> io::Result<()> {
        if self.main().as_deref() == Some(commit) {
            return Ok(());
        }
        fs::write(with_parent(&self.folder.join("refs/main"))?, commit)
    }

    /// Waits until no other thread or process is downloading this blob, and keeps them out while the file is open.
    pub fn lock(&self, hash: &str) -> io::Result<File> {
        let file = File::create(with_parent(&self.locks.join(format!("{hash}.lock")))?)?;
        file.lock()?;
        Ok(file)
    }

    /// Puts a blob at `path`, in a snapshot.
    pub fn link(&self, hash: &str, path: &Path) -> io::Result<()> {
        if with_parent(path)?.is_file() {
            return Ok(());
        }
        // A link whose blob was deleted.
        let _ = fs::remove_file(path);
        #[cfg(unix)]
        if std::os::unix::fs::symlink(Path::new("../../blobs").join(hash), path).is_ok() {
            return Ok(());
        }
        // As `huggingface_hub` does on a file system without links.
        fs::rename(self.blob(hash), path)
    }
}

/// `path`, once its folder exists.
pub fn with_parent(path: &Path) -> io::Result<&Path> {
    path.parent().map_or(Ok(()), fs::create_dir_all).map(|()| path)
}
