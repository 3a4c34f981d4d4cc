use std::io;
use std::path::{Path, PathBuf};

use tapwright_agent::Fault;

/// An error from a [`Material`](crate::Material).
pub type BoxError = Box<dyn std::error::Error + Send + Sync>;

/// Why a run did not start, or stopped early. Its last checkpoint stays as it was.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting has a value that cannot work.
    #[error("the setting {key} must be {requirement}")]
    Setting {
        /// Its name with its section, such as `rl.clip`.
        key: String,
        /// The values that it may take.
        requirement: String,
    },
    /// A file could not be read or written.
    #[error("cannot {action} {}: {cause}", path.display())]
    File {
        /// `read` or `write`.
        action: &'static str,
        /// The file.
        path: PathBuf,
        /// The I/O error.
        cause: io::Error,
    },
    /// A file of a run cannot be parsed, or fails its checksum.
    #[error("{} is damaged: {cause}", path.display())]
    Corrupt {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// A file comes from a later release.
    #[error("{} has format version {version}, which this release does not know; update Tapwright", path.display())]
    TooNew {
        /// The file.
        path: PathBuf,
        /// The version that it states.
        version: u32,
    },
    /// The folder cannot be used for this run.
    #[error("{} {problem}", path.display())]
    Folder {
        /// The folder.
        path: PathBuf,
        /// Why not, and what to do.
        problem: String,
    },
    /// The demonstrations could not be loaded.
    #[error(transparent)]
    Material(BoxError),
    /// The phones or the teacher failed.
    #[error(transparent)]
    Fault(#[from] Fault),
    /// The model failed.
    #[error(transparent)]
    Model(#[from] tapwright_policy::Error),
    /// No example is left to learn from.
    #[error("there is nothing to learn from: {0}")]
    NoExamples(String),
    /// Too many consecutive updates had a gradient that was not finite.
    #[error("the loss was not finite in {0} updates in a row; lower the learning rate")]
    Diverged(u32),
    /// The run was cancelled, and has saved a checkpoint.
    #[error("the run was stopped")]
    Cancelled,
}

impl Error {
    pub(crate) fn reading(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::File { action: "read", path: path.to_owned(), cause }
    }

    pub(crate) fn writing(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::File { action: "write", path: path.to_owned(), cause }
    }

    pub(crate) fn folder(path: &Path, problem: impl Into<String>) -> Self {
        Self::Folder { path: path.to_owned(), problem: problem.into() }
    }

    pub(crate) fn corrupt(path: &Path, cause: impl ToString) -> Self {
        Self::Corrupt { path: path.to_owned(), cause: cause.to_string() }
    }
}
