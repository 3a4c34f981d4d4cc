//! What the driver needs of a connection, and how it runs one command over it.

use std::borrow::Cow;
use std::fmt::Display;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tapwright_agent::no_effect::excerpt;

use crate::error::PhoneError;

/// A [`Shell`] should fail a command that prints more than this.
pub const MAX_OUTPUT_BYTES: usize = tapwright_screen::MAX_BYTES;

/// A connection to one phone's shell.
#[expect(async_fn_in_trait, reason = "a browser's futures are not `Send`")]
pub trait Shell {
    /// A failure of the connection or of the phone.
    type Error: Display;

    /// Runs `line` through adb's `exec` service, which keeps bytes as they are on every version of Android, and
    /// returns all that it printed. After `timeout` it hangs up on the command and returns `None`.
    async fn exec(&self, line: &str, timeout: Duration) -> Result<Option<Vec<u8>>, Self::Error>;

    /// Turns a failure that the driver found into this connection's error.
    fn error(&self, error: PhoneError) -> Self::Error;

    /// A dump of the screen as it is now, from a source that answers at once, such as a server on the phone. It may
    /// hold all windows. With `None`, the driver runs `uiautomator dump`.
    async fn live_dump(&self) -> Result<Option<String>, Self::Error> {
        Ok(None)
    }

    /// A guard that the driver holds while the phone has a temporary file or a changed keyboard. A program can use it
    /// to put off its exit.
    fn defer_exit(&self) -> impl Sized {}

    /// Called with the user's keyboard before the driver switches away from it, and with `None` once it is back. A
    /// caller that stores it can mend a lost phone later with [`restore_keyboard`](crate::AdbPhone::restore_keyboard).
    async fn save_keyboard(&self, _keyboard: Option<&SavedKeyboard>) {}
}

/// A phone's keyboard settings before ADBKeyboard was selected.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SavedKeyboard {
    #[serde(rename = "usual")]
    pub(crate) default_ime: String,
    #[serde(rename = "wasEnabled")]
    pub(crate) adb_keyboard_enabled: bool,
}

/// The result of a command.
#[derive(Debug)]
pub struct Output {
    /// Standard output and standard error together.
    pub bytes: Vec<u8>,
    /// The exit code.
    pub code: u8,
}

impl Output {
    /// The bytes as text, with invalid UTF-8 replaced.
    pub fn text(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.bytes)
    }

    /// Takes `#CODE` and a line break off the end.
    fn parse(mut bytes: Vec<u8>) -> Option<Self> {
        let mark = bytes.iter().rposition(|&byte| byte == b'#')?;
        let code = str::from_utf8(&bytes[mark + 1..]).ok()?.strip_suffix('\n')?.trim_end().parse().ok()?;
        bytes.truncate(mark);
        Some(Self { bytes, code })
    }
}

/// Runs commands on a [`Shell`], each within a timeout.
pub struct Runner<S> {
    /// The connection.
    pub shell: S,
    /// For each command.
    pub timeout: Duration,
}

impl<S: Shell> Runner<S> {
    /// Runs `command` to its end, with any exit code.
    pub async fn run(&self, command: &str) -> Result<Output, S::Error> {
        self.run_within(command, self.timeout).await
    }

    /// The trimmed output of a command that must succeed.
    pub async fn read(&self, command: &str) -> Result<String, S::Error> {
        self.read_within(command, self.timeout).await
    }

    /// `exec` has no exit code, so the command prints its own, which also shows that nothing was cut off.
    async fn run_within(&self, command: &str, timeout: Duration) -> Result<Output, S::Error> {
        match self.shell.exec(&format!("{command}; echo \"#$?\""), timeout).await? {
            Some(bytes) => Output::parse(bytes).ok_or(PhoneError::Truncated),
            None => Err(PhoneError::Timeout { command: excerpt(command), timeout }),
        }
        .map_err(|error| self.shell.error(error))
    }

    pub(crate) async fn read_within(&self, command: &str, timeout: Duration) -> Result<String, S::Error> {
        let output = self.run_within(command, timeout).await?;
        let text = output.text();
        match output.code {
            _ if text.contains("INJECT_EVENTS") => Err(PhoneError::InputDenied),
            0 => Ok(text.trim().to_owned()),
            code => Err(PhoneError::CommandFailed { command: excerpt(command), code, output: excerpt(&text) }),
        }
        .map_err(|error| self.shell.error(error))
    }
}

/// `text` as one word of a command. No shell can hold a NUL, so those are left out.
pub fn quoted(text: &str) -> String {
    shlex::try_quote(&text.replace('\0', "")).expect("the text has no NUL").into_owned()
}
