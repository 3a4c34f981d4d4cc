//! What a phone can do wrong, whichever way it is connected.

use std::time::Duration;

/// A phone's failure. It prints as the rest of a sentence whose subject is the phone.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PhoneError {
    /// Android has not finished starting.
    #[error("is still booting")]
    Booting,
    /// A command did not end in time.
    #[error("did not finish `{command}` in {} s", timeout.as_secs_f32())]
    Timeout {
        /// The start of the command.
        command: String,
        /// How long it was given.
        timeout: Duration,
    },
    /// A command's output ended before its exit code.
    #[error("was cut off in the middle of a command")]
    Truncated,
    /// A command that must succeed did not.
    #[error("failed at `{command}` ({code}): {output}")]
    CommandFailed {
        /// The start of the command.
        command: String,
        /// Its exit code.
        code: u8,
        /// The start of what it printed.
        output: String,
    },
    /// The maker's security settings keep adb from touching the screen.
    #[error("denies injected input")]
    InputDenied,
    /// There is no dump, for this reason, and [`require_dump`](crate::PhoneSettings::require_dump) is set.
    #[error("gives no dump ({0})")]
    NoDump(String),
    /// There is neither a dump nor a screenshot.
    #[error("shows nothing: {dump}, and {screenshot}")]
    NoScreen {
        /// Why there is no dump.
        dump: String,
        /// Why there is no screenshot.
        screenshot: String,
    },
    /// `wm size` printed this in place of a size.
    #[error("tells no screen size: {0}")]
    NoScreenSize(String),
    /// The user's keyboard could not be selected again after typing.
    #[error("may be left with ADBKeyboard")]
    KeyboardNotRestored {
        /// The shell command that restores it.
        command: String,
        /// The message of the failure.
        cause: String,
    },
}

impl PhoneError {
    /// What the user can do about it, where that does not depend on the kind of connection.
    pub fn advice(&self) -> Option<&'static str> {
        match self {
            Self::Timeout { .. } => Some("reconnect or restart it"),
            Self::InputDenied => Some(
                "in its developer options turn on \"USB debugging (Security settings)\" or \
                 \"Disable permission monitoring\", and restart it",
            ),
            Self::NoDump(_) => Some("wake and unlock it"),
            Self::NoScreen { .. } => Some("wake and unlock it, or leave this screen"),
            _ => None,
        }
    }
}
