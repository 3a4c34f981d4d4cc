//! Where a command's input comes from and its output goes.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use crate::machine::LARGEST_FILE;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channel {
    Output,
    Errors,
}

/// Whoever started the shell.
pub trait Host {
    fn write(&mut self, channel: Channel, bytes: &[u8]);
    fn read_to_end(&mut self) -> Vec<u8>;
    /// Sleeps for `time`, or until the host has gone.
    fn pause(&mut self, time: Duration);
    /// Sleeps until the host has gone.
    fn hang(&mut self);
    fn has_gone(&self) -> bool;
    /// Drops the phone's connections, but only once the host has this shell's answer.
    fn disconnect_after_reply(&mut self);
}

/// The content of a pipe, a substitution or a redirection. Clones share it.
#[derive(Clone, Default)]
pub struct Buffer(Rc<RefCell<Vec<u8>>>);

impl Buffer {
    /// Keeps one byte more than any file takes, so that storing too much fails and is not silently cut.
    pub fn push(&self, bytes: &[u8]) {
        let mut content = self.0.borrow_mut();
        let room = LARGEST_FILE + 1 - content.len();
        content.extend_from_slice(&bytes[..bytes.len().min(room)]);
    }

    pub fn take(&self) -> Vec<u8> {
        self.0.take()
    }
}

#[derive(Clone)]
pub enum Sink {
    Host(Channel),
    Buffer(Buffer),
    Nowhere,
}

impl Sink {
    pub fn write(&self, host: &mut dyn Host, bytes: &[u8]) {
        match self {
            Self::Host(channel) => host.write(*channel, bytes),
            Self::Buffer(buffer) => buffer.push(bytes),
            Self::Nowhere => {}
        }
    }
}

/// A command's three descriptors, and its place in the shell.
#[derive(Clone)]
pub struct Io {
    /// `None` for the host's.
    pub input: Option<Buffer>,
    pub output: Sink,
    pub errors: Sink,
    /// Whether the shell does not wait for it.
    pub is_background: bool,
}

impl Io {
    pub fn of_host() -> Self {
        Self {
            input: None,
            output: Sink::Host(Channel::Output),
            errors: Sink::Host(Channel::Errors),
            is_background: false,
        }
    }

    pub fn sink(&mut self, descriptor: usize) -> &mut Sink {
        if descriptor == 2 { &mut self.errors } else { &mut self.output }
    }

    /// What a path such as `/dev/null` stands for.
    pub fn special_file(&self, path: &str) -> Option<Sink> {
        match path {
            "/dev/null" => Some(Sink::Nowhere),
            "/dev/tty" => Some(Sink::Host(Channel::Output)),
            "/dev/stdout" | "/proc/self/fd/1" => Some(self.output.clone()),
            "/dev/stderr" | "/proc/self/fd/2" => Some(self.errors.clone()),
            _ => None,
        }
    }
}
