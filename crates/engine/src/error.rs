//! The one error that callers tell from the rest.

/// Settings that are malformed or do not go together, as opposed to work that failed. Find it with
/// [`anyhow::Error::is`]. Its message names settings by the program's flags, whose names the fields share.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct UsageError(pub &'static str);
