//! The errors that callers can tell from the others.

use std::fmt::Debug;
use std::ops::RangeInclusive;
use std::time::Duration;

/// The most episodes or jobs at once, and the most emulators. Each takes a thread.
pub const CONCURRENCY: RangeInclusive<usize> = 1..=1024;
/// How many episodes an evaluation may have.
pub const EPISODES: RangeInclusive<usize> = 1..=1_000_000;
/// The longer side of screenshots. None is enlarged beyond its screen.
pub const IMAGE_SIDES: RangeInclusive<u32> = 16..=8192;
/// The longest wait that a setting may ask for.
pub const DAY: Duration = Duration::from_secs(86_400);

/// A setting is out of range, or some settings do not go together. Find it with [`anyhow::Error::is`].
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct UsageError(String);

impl UsageError {
    /// `message` names the settings that are at fault.
    pub fn new(message: impl Into<String>) -> Self {
        Self(message.into())
    }
}

/// The work stopped because its [`CancelToken`](crate::CancelToken) was cancelled. Find it with
/// [`anyhow::Error::downcast_ref`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Cancelled {
    /// The work cannot be resumed.
    #[error("cancelled")]
    Stopped,
    /// An evaluation has this many episodes left. If it has a folder, `resume` plays them.
    #[error("cancelled with {0} episode(s) left")]
    EpisodesLeft(usize),
    /// Training has saved all of its progress, and `resume` continues from there.
    #[error("cancelled and saved")]
    Saved,
    /// Training stopped in the middle of a batch, and `resume` continues from the last checkpoint.
    #[error("cancelled; the last checkpoint is kept")]
    AfterCheckpoint,
}

/// An unset value is in range.
pub fn check_range<T: PartialOrd + Debug>(
    field: &str,
    value: Option<T>,
    range: RangeInclusive<T>,
) -> Result<(), UsageError> {
    let Some(value) = value.filter(|value| !range.contains(value)) else { return Ok(()) };
    Err(UsageError(format!("`{field}` is {value:?}, and must be from {:?} to {:?}", range.start(), range.end())))
}
