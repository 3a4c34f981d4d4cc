//! The one error that callers tell from the others.

/// Settings that do not go together. Find it with [`anyhow::Error::is`].
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct UsageError(String);

impl UsageError {
    /// `message` names the settings by the program's flags.
    pub fn new(message: impl Into<String>) -> Self {
        Self(message.into())
    }
}
