//! One command on one phone.

use std::borrow::Cow;
use std::io::{self, Read, Write};
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use adb_client::server_device::ADBServerDevice;
use adb_client::{ADBDeviceExt, RustADBError};
use tapwright_screen::MAX_BYTES;

use super::{Adb, state_problem};
use crate::Error;
use crate::error::excerpt;
use crate::threads::within;

/// A request to the server states its length in four hex digits.
const LONGEST_COMMAND: usize = 60_000;

/// A phone's shell.
#[derive(Clone, Debug)]
pub struct Shell {
    pub adb: Adb,
    pub serial: String,
    pub time_limit: Duration,
}

/// What a command left.
pub struct Output {
    /// Standard output and standard error together.
    pub bytes: Vec<u8>,
    pub code: u8,
}

impl Output {
    pub fn text(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.bytes)
    }
}

impl Shell {
    /// Runs `command` to its end, with any exit code.
    ///
    /// It goes by `exec`, which keeps bytes as they are on every version of Android, and which can be cancelled. That
    /// has no exit code, so the command prints its own, which also shows that nothing was cut off.
    pub fn run(&self, command: &str) -> Result<Output, Error> {
        if command.len() > LONGEST_COMMAND {
            return Err(Error::Task(format!("a command has over {LONGEST_COMMAND} bytes: {}", excerpt(command))));
        }
        let device = ADBServerDevice::new(self.serial.clone(), Some(self.adb.address));
        let (line, collected) = (format!("{command}; echo \"#$?\""), Collected::default());
        let (_cancels_on_return, input) = mpsc::channel();
        let writer = Box::new(collected.clone());
        match within(self.time_limit, move || device.exec(&line, Box::new(Silence(input)), writer)) {
            Some(Ok(())) => {
                collected.into_output().ok_or_else(|| self.problem("was cut off in the middle of a command"))
            }
            Some(Err(RustADBError::ADBRequestFailed(reason))) => Err(self.problem(state_problem(&reason))),
            Some(Err(RustADBError::IOError(error))) if error.kind() == io::ErrorKind::ConnectionRefused => {
                Err(self.adb.failure("it has stopped"))
            }
            Some(Err(error)) => Err(self.problem(format_args!("cannot be reached: {error}"))),
            None => Err(Error::Hung { serial: self.serial.clone(), command: excerpt(command), limit: self.time_limit }),
        }
    }

    /// The trimmed output of a command that must succeed.
    pub fn read(&self, command: &str) -> Result<String, Error> {
        let output = self.run(command)?;
        let text = output.text();
        if text.contains("INJECT_EVENTS") {
            return Err(self.problem(
                "denies injected input; in its developer options turn on \"USB debugging (Security settings)\" or \
                 \"Disable permission monitoring\", and restart it",
            ));
        }
        match output.code {
            0 => Ok(text.trim().to_owned()),
            code => Err(self.problem(format_args!("failed at `{}` ({code}): {}", excerpt(command), excerpt(&text)))),
        }
    }

    pub fn problem(&self, problem: impl ToString) -> Error {
        Error::Phone { serial: self.serial.clone(), problem: problem.to_string() }
    }
}

/// `text` as one word of a command. No shell can hold a NUL, so those are left out.
pub fn quoted(text: &str) -> String {
    shlex::try_quote(&text.replace('\0', "")).expect("the text has no NUL").into_owned()
}

/// A command's input. It ends when its sender is dropped, upon which adb hangs up on the command.
struct Silence(mpsc::Receiver<()>);

impl Read for Silence {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        let _ = self.0.recv();
        Ok(0)
    }
}

#[derive(Clone, Default)]
struct Collected(Arc<Mutex<Vec<u8>>>);

impl Collected {
    fn into_output(self) -> Option<Output> {
        let mut bytes = std::mem::take(&mut *self.0.lock().ok()?);
        let mark = bytes.iter().rposition(|&byte| byte == b'#')?;
        let code = str::from_utf8(&bytes[mark + 1..]).ok()?.strip_suffix('\n')?.trim_end().parse().ok()?;
        bytes.truncate(mark);
        Some(Output { bytes, code })
    }
}

impl Write for Collected {
    fn write(&mut self, more: &[u8]) -> io::Result<usize> {
        let mut bytes = self.0.lock().map_err(|_| io::ErrorKind::Other)?;
        if bytes.len() > MAX_BYTES {
            return Err(io::Error::other(format!("a command printed over {} MB", MAX_BYTES >> 20)));
        }
        bytes.write(more)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
