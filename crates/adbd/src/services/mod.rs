//! What a host can open a stream to.

mod console;
mod lines;
mod session;
mod sync;
mod uiautomator2;

use std::io;

use console::{Console, Mode};

use crate::machine::Machine;
use crate::wire::Stream;

pub enum Service {
    /// Runs `line`, or what the host types if that is empty.
    Shell { line: String, mode: Mode },
    /// Moves files.
    Sync,
    /// The only server that the phone can run.
    Uiautomator2,
}

impl Service {
    /// Reads a request such as `shell,v2,raw:ls`.
    pub fn named(request: &str, machine: &Machine) -> Option<Self> {
        let (name, line) = request.split_once(':')?;
        let has = |option| name.split(',').any(|other| other == option);
        let mode = match name.split(',').next()? {
            "sync" => return Some(Self::Sync),
            "tcp" => {
                let server = machine.server().filter(|server| server.is_listening && line.parse() == Ok(server.port));
                return server.map(|_| Self::Uiautomator2);
            }
            "exec" => Mode { is_framed: false, is_terminal: false },
            "shell" => Mode { is_framed: has("v2"), is_terminal: has("pty") || (line.is_empty() && !has("raw")) },
            _ => return None,
        };
        Some(Self::Shell { line: line.to_owned(), mode })
    }

    pub fn run(self, stream: &Stream, machine: &Machine) -> io::Result<()> {
        match self {
            Self::Shell { line, mode } => session::run(&line, Console::new(stream, mode), machine),
            Self::Sync => sync::run(stream, machine),
            Self::Uiautomator2 => uiautomator2::run(stream, machine),
        }
    }
}
