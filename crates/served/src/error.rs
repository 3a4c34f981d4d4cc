//! Why a served model cannot be used.

/// Why a served model cannot be used. Each message says how to mend it, and none holds a secret.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The text is not `URL#MODEL`. It is not repeated, since it may hold a password.
    #[error("{0}; write openai:URL#MODEL, as in openai:http://localhost:8000/v1#my-model")]
    Address(&'static str),
    /// A setting, or the key, has a value that it cannot take.
    #[error("{name} must be {expected}")]
    Setting {
        /// The setting.
        name: &'static str,
        /// The values that it can take.
        expected: &'static str,
    },
    /// The server gave no usable response.
    #[error("{server}: {cause}")]
    Server {
        /// Its URL, without credentials or query.
        server: String,
        /// What happened, and what to do.
        cause: String,
    },
}
