use std::io;
use std::path::{Path, PathBuf};

use tapwright_agent::Fault;

/// Any error of the code that a trainer is given.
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
        /// What it may be.
        requirement: String,
    },
    /// A file could not be read or written.
    #[error("cannot {action} {}: {cause}", path.display())]
    File {
        /// `read` or `write`.
        action: &'static str,
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// A file of a run is not as it was written.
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
    /// The demonstrations could not be had.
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
    /// Update after update had to be skipped.
    #[error("the loss was not finite in {0} updates in a row; lower the learning rate")]
    Diverged(u32),
    /// The run was asked to stop, and saved its state.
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

    pub(crate) fn damaged(path: &Path, cause: impl ToString) -> Self {
        Self::Corrupt { path: path.to_owned(), cause: cause.to_string() }
    }
}
