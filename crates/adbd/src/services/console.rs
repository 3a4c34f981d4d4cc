//! A shell's input and output on a stream.

use std::collections::VecDeque;
use std::io::{self, Read};
use std::time::Duration;

use crate::io::{Channel, Host};
use crate::machine::LARGEST_FILE;
use crate::wire::Stream;

const STDIN: u8 = 0;
const STDOUT: u8 = 1;
const STDERR: u8 = 2;
const EXIT: u8 = 3;
const CLOSE_STDIN: u8 = 4;
const LONGEST_FRAME: usize = 1 << 20;
/// Output is held back up to this much, so that most command lines are answered by one packet.
const MOST_HELD: usize = 256 << 10;

#[derive(Clone, Copy)]
pub struct Mode {
    /// The second version of the shell's protocol, which tells output from errors and has an exit code.
    pub is_framed: bool,
    /// A person types: keys are echoed, and lines end in a carriage return.
    pub is_terminal: bool,
}

pub struct Console<'a> {
    stream: &'a Stream,
    pub mode: Mode,
    input: VecDeque<u8>,
    input_has_ended: bool,
    output: Vec<u8>,
    pub must_disconnect: bool,
}

impl<'a> Console<'a> {
    pub fn new(stream: &'a Stream, mode: Mode) -> Self {
        let (input, output) = Default::default();
        Self { stream, mode, input, input_has_ended: false, output, must_disconnect: false }
    }

    pub fn read_byte(&mut self) -> Option<u8> {
        while self.input.is_empty() && !self.input_has_ended {
            // The host may be waiting for the output before it says more.
            self.input_has_ended = self.flush().and_then(|()| self.receive()).is_err();
        }
        self.input.pop_front()
    }

    fn read_some(&mut self) -> Option<Vec<u8>> {
        Some([self.read_byte()?].into_iter().chain(self.input.drain(..)).collect())
    }

    /// Fails at the end of the input.
    fn receive(&mut self) -> io::Result<()> {
        let end = || Err(io::ErrorKind::UnexpectedEof.into());
        if !self.mode.is_framed {
            let mut bytes = [0; 4096];
            let count = self.stream.read(&mut bytes)?;
            self.input.extend(&bytes[..count]);
            return if count == 0 { end() } else { Ok(()) };
        }
        let mut header = [0; 5];
        self.stream.read_exact(&mut header)?;
        let [id, length @ ..] = header;
        let length = u32::from_le_bytes(length) as usize;
        if id == CLOSE_STDIN || length > LONGEST_FRAME {
            return end();
        }
        let mut bytes = vec![0; length];
        self.stream.read_exact(&mut bytes)?;
        if id == STDIN {
            self.input.extend(bytes);
        }
        Ok(())
    }

    fn put(&mut self, id: u8, bytes: &[u8]) {
        for frame in bytes.chunks(LONGEST_FRAME) {
            if self.mode.is_framed {
                self.output.push(id);
                self.output.extend((frame.len() as u32).to_le_bytes());
            }
            self.output.extend_from_slice(frame);
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stream.send(&std::mem::take(&mut self.output))
    }

    pub fn exit(&mut self, status: u8) -> io::Result<()> {
        if self.mode.is_framed {
            self.put(EXIT, &[status]);
        }
        self.flush()
    }
}

impl Host for Console<'_> {
    fn write(&mut self, channel: Channel, bytes: &[u8]) {
        if self.output.len() > MOST_HELD {
            // If the host has gone, the shell learns of it before its next command.
            _ = self.flush();
        }
        if self.mode.is_terminal {
            let lines: Vec<_> = bytes.split(|&byte| byte == b'\n').collect();
            self.put(STDOUT, &lines.join(&b"\r\n"[..]));
        } else {
            self.put(if channel == Channel::Errors { STDERR } else { STDOUT }, bytes);
        }
    }

    fn read_to_end(&mut self) -> Vec<u8> {
        let mut all = Vec::new();
        while all.len() <= LARGEST_FILE
            && let Some(bytes) = if self.mode.is_terminal { self.read_line() } else { self.read_some() }
        {
            all.extend(bytes);
        }
        all
    }

    fn pause(&mut self, time: Duration) {
        self.stream.pause(time);
    }

    fn hang(&mut self) {
        self.stream.wait_until_closed();
    }

    fn has_gone(&self) -> bool {
        self.stream.is_closed()
    }

    fn disconnect_after_reply(&mut self) {
        self.must_disconnect = true;
    }
}
