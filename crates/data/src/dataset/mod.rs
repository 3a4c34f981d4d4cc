//! A data set is a folder of stored episodes. `docs/data.md` says how other formats map to it.

mod export;
mod identity;
mod import;
mod listing;
mod split;
mod stats;

use std::path::{Path, PathBuf};
use std::{fmt, io};

pub use export::{Export, Exported};
pub use import::{Import, ImportFormat, Imported, forest_xml};
pub use listing::{Dataset, InstructionLevel, Member};
use serde::Serialize;
pub use split::DataSplit;
pub use stats::DatasetStats;

use crate::files::FolderLock;

/// Why work on a data set stopped. What it has written so far is whole.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file or a folder could not be read or written.
    #[error("cannot {action} {}: {cause}", path.display())]
    File {
        /// `read` or `write`.
        action: &'static str,
        /// Which one.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// A file or a folder is not what is needed.
    #[error("{} {problem}", path.display())]
    Invalid {
        /// Which one.
        path: PathBuf,
        /// What it is instead, and what to do.
        problem: String,
    },
}

/// Something that is wrong with one record. The work goes on without it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct BadRecord {
    /// The file, and where in it.
    pub place: String,
    /// What is wrong.
    pub cause: String,
}

/// What long work tells of itself, from any thread.
#[non_exhaustive]
pub enum Progress<'a> {
    /// So much more of it is done, in the unit of its total.
    Advanced(u64),
    /// A record is skipped.
    Skipped(&'a BadRecord),
}

/// Hears that.
pub type OnProgress<'a> = &'a (dyn Fn(Progress) + Sync);

/// Of a folder that is about to be written.
fn lock(folder: &Path) -> Result<FolderLock, Error> {
    FolderLock::try_acquire(folder)
        .map_err(Error::writing(folder))?
        .ok_or_else(|| Error::invalid(folder, FolderLock::IN_USE))
}

impl Error {
    fn reading(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::File { action: "read", path: path.to_owned(), cause }
    }

    fn writing(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::File { action: "write", path: path.to_owned(), cause }
    }

    fn invalid(path: &Path, problem: impl ToString) -> Self {
        Self::Invalid { path: path.to_owned(), problem: problem.to_string() }
    }
}

impl BadRecord {
    fn new(place: impl ToString, cause: impl ToString) -> Self {
        // A cause may quote the damaged bytes.
        let cause = cause.to_string().replace(char::is_control, " ").chars().take(400).collect();
        Self { place: place.to_string(), cause }
    }
}

impl fmt::Display for BadRecord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.place, self.cause)
    }
}

impl std::error::Error for BadRecord {}
