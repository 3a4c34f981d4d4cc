//! Why the queue cannot be used.

use tapwright_agent::Fault;

/// The server cannot be used, or a run has rejected this worker. The message gives the cause and what to do.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Error(pub(crate) String);

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::Workers(error.0)
    }
}
