//! A phone's shell through the adb server.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::time::Duration;

use adb_client::server_device::ADBServerDevice;
use adb_client::{ADBDeviceExt, RustADBError};
use pollster::block_on;
use tapwright_adb::{MAX_OUTPUT_BYTES, Output, PhoneError, Runner, quoted};

use super::server::{Adb, state_problem};
use crate::dumps::DumpSource;
use crate::error::{Error, excerpt};
use crate::threads::within;

/// A request to the server states its length in four hex digits.
const MAX_COMMAND_BYTES: usize = 60_000;

/// A phone's shell. Each command blocks its thread.
#[derive(Clone, Debug)]
pub struct Shell {
    pub adb: Adb,
    pub serial: String,
    pub timeout: Duration,
    pub dumps: DumpSource,
}

impl Shell {
    /// Runs `command` to its end, with any exit code.
    pub fn run(&self, command: &str) -> Result<Output, Error> {
        block_on(self.runner().run(command))
    }

    /// The trimmed output of a command that must succeed.
    pub fn read(&self, command: &str) -> Result<String, Error> {
        block_on(self.runner().read(command))
    }

    /// Copies a file to the phone, or says why it cannot.
    pub fn push(&self, file: &Path, to: &'static str) -> Result<(), String> {
        let failure = |cause: &dyn std::fmt::Display| format!("cannot push {}: {cause}", file.display());
        let (content, device) = (File::open(file).map_err(|error| failure(&error))?, self.device());
        let pushed = within(self.timeout, move || device.push(content, to));
        pushed.ok_or_else(|| failure(&"it takes too long"))?.map_err(|error| failure(&error))
    }

    pub fn problem(&self, problem: impl ToString) -> Error {
        Error::Phone { serial: self.serial.clone(), problem: problem.to_string() }
    }

    fn device(&self) -> ADBServerDevice {
        ADBServerDevice::new(self.serial.clone(), Some(self.adb.address()))
    }

    fn runner(&self) -> Runner<Self> {
        Runner { shell: self.clone(), timeout: self.timeout }
    }
}

impl tapwright_adb::Shell for Shell {
    type Error = Error;

    async fn exec(&self, line: &str, timeout: Duration) -> Result<Option<Vec<u8>>, Error> {
        if line.len() > MAX_COMMAND_BYTES {
            return Err(Error::Task(format!("a command has over {MAX_COMMAND_BYTES} bytes: {}", excerpt(line))));
        }
        let device = self.device();
        let (line, output) = (line.to_owned(), SharedBuffer::default());
        let (_cancels_on_return, input) = mpsc::channel();
        let writer = Box::new(output.clone());
        match within(timeout, move || device.exec(&line, Box::new(IdleStdin(input)), writer)) {
            Some(Ok(())) => Ok(Some(std::mem::take(&mut output.0.lock().unwrap_or_else(PoisonError::into_inner)))),
            Some(Err(RustADBError::ADBRequestFailed(reason))) => Err(self.problem(state_problem(&reason))),
            Some(Err(RustADBError::IOError(error))) if error.kind() == io::ErrorKind::ConnectionRefused => {
                Err(self.adb.failure("it has stopped"))
            }
            Some(Err(error)) => Err(self.problem(format_args!("cannot be reached: {error}"))),
            None => Ok(None),
        }
    }

    fn error(&self, error: PhoneError) -> Error {
        match (&error, error.advice()) {
            (PhoneError::Timeout { command, timeout }, _) => {
                Error::Hung { serial: self.serial.clone(), command: command.clone(), limit: *timeout }
            }
            (PhoneError::KeyboardNotRestored { command, cause }, _) => {
                let restore = format!("adb -s {} shell {}", quoted(&self.serial), quoted(command));
                self.problem(format_args!("{error}; get your keyboard back with `{restore}` ({cause})"))
            }
            (_, Some(advice)) => self.problem(format_args!("{error}; {advice}")),
            (_, None) => self.problem(error),
        }
    }

    async fn live_dump(&self) -> Result<Option<String>, Error> {
        self.dumps.read(self)
    }

    fn defer_exit(&self) -> impl Sized {
        self.adb.defer_exit()
    }
}

/// A command's input. It ends when its sender is dropped, upon which adb hangs up on the command.
struct IdleStdin(mpsc::Receiver<()>);

impl Read for IdleStdin {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        let _ = self.0.recv();
        Ok(0)
    }
}

#[derive(Clone, Default)]
struct SharedBuffer(Arc<Mutex<Vec<u8>>>);

impl Write for SharedBuffer {
    fn write(&mut self, more: &[u8]) -> io::Result<usize> {
        let mut bytes = self.0.lock().map_err(|_| io::ErrorKind::Other)?;
        if bytes.len() > MAX_OUTPUT_BYTES {
            return Err(io::Error::other(format!("a command printed over {} MB", MAX_OUTPUT_BYTES >> 20)));
        }
        bytes.write(more)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
