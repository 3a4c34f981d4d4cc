//! What goes wrong with phones. Each message gives the cause and what to do.

use std::time::Duration;

use tapwright_agent::Fault;
pub(crate) use tapwright_agent::no_effect::excerpt;

/// Why a phone, an emulator or a task cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The adb server cannot be reached or started.
    #[error("{0}")]
    Server(String),
    /// No phone is the one meant.
    #[error("{0}")]
    Choice(String),
    /// A phone is gone, refuses, or answers nonsense.
    #[error("{serial} {problem}")]
    Phone {
        /// Which one.
        serial: String,
        /// What it does, as the rest of a sentence.
        problem: String,
    },
    /// A command did not end.
    #[error("{serial} did not finish `{command}` in {} s; reconnect or restart it, or raise --phone-time", limit.as_secs_f32())]
    Hung {
        /// The phone.
        serial: String,
        /// The start of the command.
        command: String,
        /// How long it was given.
        limit: Duration,
    },
    /// An emulator does not start.
    #[error("{0}")]
    Emulator(String),
    /// A task is unknown, badly written, or cannot be set up.
    #[error("{0}")]
    Task(String),
    /// A task's check does not work.
    #[error("{0}")]
    Check(String),
}

impl Error {
    /// Whether the phone itself is to blame, so that another might do better.
    pub(crate) fn is_the_phones(&self) -> bool {
        matches!(self, Self::Server(_) | Self::Phone { .. } | Self::Hung { .. } | Self::Emulator(_))
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        match error {
            Error::Task(message) => Self::Task(message),
            Error::Check(message) => Self::Verdict(message),
            error => Self::Phone(error.to_string()),
        }
    }
}
