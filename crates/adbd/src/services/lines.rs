//! Reads lines, with the echo and the editing keys of a terminal.

use super::Console;
use crate::io::{Channel, Host};

const LONGEST_LINE: usize = 1 << 20;
const CONTROL_C: u8 = 3;
const CONTROL_D: u8 = 4;
const BACKSPACE: u8 = 8;
const DELETE: u8 = 127;

impl Console<'_> {
    /// The next line with its newline, if it has one. `None` at the end of the input, and for a line that is too long.
    pub fn read_line(&mut self) -> Option<Vec<u8>> {
        let mut line = Vec::new();
        while line.last() != Some(&b'\n') {
            match self.read_byte() {
                None => break,
                Some(_) if line.len() == LONGEST_LINE => return None,
                Some(CONTROL_D) if self.mode.is_terminal => break,
                Some(key) if self.mode.is_terminal => self.edit(&mut line, key),
                Some(byte) => line.push(byte),
            }
        }
        (!line.is_empty()).then_some(line)
    }

    fn edit(&mut self, line: &mut Vec<u8>, key: u8) {
        match key {
            CONTROL_C => {
                *line = vec![b'\n'];
                self.echo(b"^C\n");
            }
            BACKSPACE | DELETE => {
                let starts_a_character = |byte: &u8| byte & 0xc0 != 0x80;
                if let Some(start) = line.iter().rposition(starts_a_character) {
                    line.truncate(start);
                    self.echo(b"\x08 \x08");
                }
            }
            _ => {
                let byte = if key == b'\r' { b'\n' } else { key };
                line.push(byte);
                self.echo(&[byte]);
            }
        }
    }

    /// Shows `bytes` only to a person who types.
    pub fn echo(&mut self, bytes: &[u8]) {
        if self.mode.is_terminal {
            self.write(Channel::Output, bytes);
        }
    }
}
