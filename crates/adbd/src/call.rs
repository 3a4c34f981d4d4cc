//! What a running command can reach.

use std::fmt::Display;
use std::sync::Arc;

use tapwright_agent::Action;

use crate::io::{Host, Io};
use crate::machine::{Edit, FileError, Machine};

/// An exit status other than 0, and what goes to standard error with it.
pub struct Failure {
    pub status: u8,
    pub message: String,
}

impl Failure {
    pub fn new(status: u8, message: impl Display) -> Self {
        Self { status, message: format!("{message}\n") }
    }

    pub fn silent(status: u8) -> Self {
        Self { status, message: String::new() }
    }

    /// A complaint of the shell itself.
    pub fn of_shell(status: u8, message: impl Display) -> Self {
        Self::new(status, format_args!("/system/bin/sh: {message}"))
    }

    /// For what a real phone would do.
    pub fn unsupported(command: &str, arguments: &[&str]) -> Self {
        Self::new(2, format_args!("{command}: the simulated phone does not support '{}'", arguments.join(" ")))
    }
}

pub type Outcome = Result<(), Failure>;

pub struct Call<'a> {
    pub machine: &'a Machine,
    pub host: &'a mut dyn Host,
    pub(super) io: Io,
}

impl Call<'_> {
    /// The same, with other descriptors.
    pub(super) fn with(&mut self, io: Io) -> Call<'_> {
        Call { machine: self.machine, host: self.host, io }
    }

    pub fn write(&mut self, bytes: impl AsRef<[u8]>) {
        self.io.output.write(self.host, bytes.as_ref());
    }

    /// Writes a line to standard output.
    pub fn say(&mut self, line: impl Display) {
        self.write(format!("{line}\n"));
    }

    /// Writes a line to standard error.
    pub fn warn(&mut self, line: impl Display) {
        self.io.errors.write(self.host, format!("{line}\n").as_bytes());
    }

    /// Writes a failure's message, and gives the exit status.
    pub(super) fn report(&mut self, outcome: Outcome) -> u8 {
        let Err(failure) = outcome else { return 0 };
        self.io.errors.write(self.host, failure.message.as_bytes());
        failure.status
    }

    /// The whole of a file, or of standard input for `-`.
    pub fn read_file(&mut self, path: &str) -> Result<Arc<Vec<u8>>, FileError> {
        match (path, &self.io.input) {
            ("-", Some(buffer)) => Ok(buffer.take().into()),
            ("-", None) => Ok(self.host.read_to_end().into()),
            ("/dev/null", _) => Ok(Arc::default()),
            _ => self.machine.files().read(path),
        }
    }

    pub fn write_file(&mut self, path: &str, content: Vec<u8>) -> Result<(), FileError> {
        let Some(sink) = self.io.special_file(path) else { return self.machine.files().write(path, content) };
        sink.write(self.host, &content);
        Ok(())
    }

    pub fn act(&mut self, action: &Action) {
        self.machine.input_adapter().act(action);
        self.take_step_time();
    }

    /// The first edit of a text takes the time of the whole action, so that looking at the screen never sleeps.
    pub fn edit(&mut self, edit: &Edit) {
        let begins_an_action = self.machine.input_adapter().edit(edit);
        if begins_an_action {
            self.take_step_time();
        }
    }

    pub fn take_step_time(&mut self) {
        self.host.pause(self.machine.settings.step_time);
    }
}

/// The exit status of a system service's command that fails: Java's -1.
pub const SERVICE_FAILED: u8 = 255;
