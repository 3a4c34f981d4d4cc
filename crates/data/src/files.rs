//! Reads with a size limit, atomic writes, and folders that one process writes at a time.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use same_file::Handle;

use crate::limited::read_expecting;

/// The extension of a file until it is whole.
pub const PARTIAL: &str = "partial";

/// Keeps other processes from taking a folder until it is dropped, or its process ends in any way.
pub struct FolderLock {
    /// `None` in a folder that may only be read.
    held: Option<(PathBuf, Handle)>,
}

/// A file that is being written under another name. Dropping it leaves nothing behind.
pub struct AtomicFile {
    path: PathBuf,
    partial: PathBuf,
    file: BufWriter<File>,
}

/// The whole file, or `None` if it has more than `limit` bytes. It may be a pipe or a device that has no end.
pub fn read_file_limited(path: &Path, limit: usize) -> io::Result<Option<Vec<u8>>> {
    let file = File::open(path)?;
    match usize::try_from(file.metadata()?.len()) {
        Ok(length) if length <= limit => read_expecting(file, limit, length),
        _ => Ok(None),
    }
}

/// Like [`read_file_limited`], but a file that is too large is an error which says so.
pub fn read_file(path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    read_file_limited(path, limit)?.ok_or_else(|| io::Error::other(format!("it is larger than {} MB", limit >> 20)))
}

impl FolderLock {
    /// The file in the folder that is locked. Only a process that was killed leaves it there.
    pub const FILE: &str = ".tapwright.lock";
    /// What to say after the name of a folder that cannot be taken.
    pub const IN_USE: &str = "is in use by another command; wait for that to end, or choose another folder";

    /// Makes the folder if need be. `None` if another process has it.
    pub fn try_acquire(folder: &Path) -> io::Result<Option<Self>> {
        fs::create_dir_all(folder)?;
        let path = folder.join(Self::FILE);
        loop {
            let file = match File::options().create(true).append(true).open(&path) {
                Err(error) if matches!(error.kind(), ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem) => {
                    // One that a process of another user holds can still be locked for reading.
                    let Ok(file) = File::open(&path) else { return Ok(Some(Self { held: None })) };
                    file
                }
                file => file?,
            };
            // A file system that has no locks is no reason to stop.
            if let Err(TryLockError::WouldBlock) = file.try_lock() {
                return Ok(None);
            }
            // Its last holder may have removed the file since it was opened.
            let handle = Handle::from_file(file)?;
            match Handle::from_path(&path) {
                Ok(there) if there == handle => return Ok(Some(Self { held: Some((path, handle)) })),
                Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
                _ => {}
            }
        }
    }

    /// For a `path` in or below the folder, which no other thread writes. It uses up what a killed process has left.
    pub fn new_file(&self, path: &Path) -> io::Result<AtomicFile> {
        AtomicFile::through(path, path.with_added_extension(PARTIAL))
    }
}

impl Drop for FolderLock {
    fn drop(&mut self) {
        self.held.iter().for_each(|(path, _)| drop(fs::remove_file(path)));
    }
}

impl AtomicFile {
    /// For a `path` that other threads and processes may be writing too.
    pub fn create(path: &Path) -> io::Result<Self> {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        let (process, number) = (std::process::id(), COUNT.fetch_add(1, Ordering::Relaxed));
        Self::through(path, path.with_file_name(format!(".tapwright-{process}-{number}.{PARTIAL}")))
    }

    fn through(path: &Path, partial: PathBuf) -> io::Result<Self> {
        Ok(Self { path: path.to_owned(), file: BufWriter::new(File::create(&partial)?), partial })
    }

    /// With `bytes` written.
    pub fn with_contents(mut self, bytes: &[u8]) -> io::Result<Self> {
        self.write_all(bytes).map(|()| self)
    }

    /// Once the disk has all of it.
    pub fn synced(mut self) -> io::Result<Self> {
        self.flush()?;
        self.file.get_ref().sync_all().map(|()| self)
    }

    /// Gives it its name. A file that has that name goes only once the disk has all of the new one.
    pub fn persist(self) -> io::Result<()> {
        let mut whole = if self.path.exists() { self.synced()? } else { self };
        whole.flush()?;
        fs::rename(&whole.partial, &whole.path)
    }

    /// Gives it its name, unless that is taken, which is [`ErrorKind::AlreadyExists`].
    pub fn persist_noclobber(mut self) -> io::Result<()> {
        self.flush()?;
        match fs::hard_link(&self.partial, &self.path) {
            Ok(()) => Ok(()),
            Err(_) if self.path.symlink_metadata().is_ok() => Err(ErrorKind::AlreadyExists.into()),
            // FAT and many network drives have no links.
            Err(_) => self.persist(),
        }
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Drop for AtomicFile {
    fn drop(&mut self) {
        drop(fs::remove_file(&self.partial));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(folder: &Path) -> Vec<std::ffi::OsString> {
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name()).collect()
    }

    #[test]
    fn a_file_is_read_up_to_the_limit_and_refused_above_it() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a");
        fs::write(&path, vec![7; (1 << 20) + 1]).unwrap();
        assert_eq!(read_file(&path, (1 << 20) + 1).unwrap().len(), (1 << 20) + 1);
        assert_eq!(read_file(&path, 1 << 20).unwrap_err().to_string(), "it is larger than 1 MB");
        #[cfg(unix)]
        assert_eq!(read_file_limited(Path::new("/dev/zero"), 100).unwrap(), None);
    }

    #[test]
    fn a_folder_has_one_holder_at_a_time_and_keeps_no_trace_of_it() {
        let folder = tempfile::tempdir().unwrap();
        let first = FolderLock::try_acquire(folder.path()).unwrap();
        assert!(first.is_some() && FolderLock::try_acquire(folder.path()).unwrap().is_none());
        drop(first);
        assert!(names(folder.path()).is_empty());
        fs::write(folder.path().join(FolderLock::FILE), "").unwrap();
        assert!(FolderLock::try_acquire(folder.path()).unwrap().is_some());
    }

    #[test]
    fn of_two_new_files_of_one_name_the_first_stays_unless_it_is_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.zip");
        let [first, second, dropped, last] = ["first", "second", "dropped", "last"]
            .map(|it| AtomicFile::create(&path).unwrap().with_contents(it.as_bytes()).unwrap());
        assert!(!path.exists());
        first.persist_noclobber().unwrap();
        assert_eq!(second.persist_noclobber().unwrap_err().kind(), ErrorKind::AlreadyExists);
        drop(dropped);
        assert_eq!(fs::read(&path).unwrap(), b"first");
        last.persist().unwrap();
        assert_eq!((fs::read(&path).unwrap(), names(folder.path())), (b"last".into(), vec!["a.zip".into()]));
    }
}
