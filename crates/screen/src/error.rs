//! Why an input cannot be read: each message gives the cause, the place and what to do.

use std::fmt;

use crate::{MAX_BYTES, MAX_DEPTH};

/// Why an input is not a usable dump.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There is nothing but white space.
    #[error("the input is empty; get a dump with `adb exec-out uiautomator dump /dev/tty`")]
    Empty,
    /// The input is over [`MAX_BYTES`].
    #[error("the input is too large: the limit is {} MB; pass one screen's dump at a time", MAX_BYTES >> 20)]
    TooLarge,
    /// Nodes nest deeper than [`MAX_DEPTH`].
    #[error("the dump is nested too deeply at {0}: the limit is {MAX_DEPTH} levels; check the tool that wrote it")]
    TooDeep(Position),
    /// Part of the dump is missing.
    #[error("the dump is truncated at {at}: {cause}; copy all of it, or save it to a file and pass the file")]
    Truncated {
        /// What shows that a part is missing.
        cause: &'static str,
        /// Where it shows.
        at: Position,
    },
    /// The XML is broken beyond mending.
    #[error("the dump is not valid XML at {at}: {cause}; correct it there, or dump the screen again")]
    Malformed {
        /// What is wrong.
        cause: String,
        /// Where it is wrong.
        at: Position,
    },
    /// Another tool's hierarchy, in JSON or as Python prints it, is broken.
    #[error("the hierarchy is broken at {at}: {cause}; correct it there, or save it again")]
    MalformedJson {
        /// What is wrong.
        cause: &'static str,
        /// Where it is wrong.
        at: Position,
    },
    /// The dump is well formed and holds nothing.
    #[error("the dump has no nodes; wake and unlock the phone, wait for the app to draw, and dump again")]
    NoNodes,
    /// No node says where it is.
    #[error("no node has usable bounds such as bounds=\"[0,0][1080,2400]\"; dump again with uiautomator or Appium")]
    NoBounds,
    /// The input is a message from the phone or a tool instead of a dump.
    #[error("there is no dump, only the message \"{message}\"; {advice}")]
    DumpFailed {
        /// The line that holds the message.
        message: String,
        /// What to do about it.
        advice: String,
    },
    /// The input is some other kind of file.
    #[error("this is {found}, not an Android UI dump; {advice}")]
    NotADump {
        /// What it seems to be.
        found: String,
        /// How to get a dump instead.
        advice: &'static str,
    },
}

impl Error {
    /// The place in the input that the error is about, if it has one.
    pub fn position(&self) -> Option<&Position> {
        match self {
            Self::TooDeep(at)
            | Self::Truncated { at, .. }
            | Self::Malformed { at, .. }
            | Self::MalformedJson { at, .. } => Some(at),
            _ => None,
        }
    }
}

/// A place in the input. Where the dump was escaped or behind log prefixes, it counts the text without them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Position {
    /// The line, from 1.
    pub line: usize,
    /// The character in the line, from 1.
    pub column: usize,
    /// The text around the place, to search for: most dumps are one long line.
    pub near: String,
}

impl Position {
    pub(crate) fn new(text: &str, offset: usize) -> Self {
        let offset = text.floor_char_boundary(offset);
        let before = &text[..offset];
        let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
        let near = text.floor_char_boundary(offset.saturating_sub(24))..text.floor_char_boundary(offset + 24);
        Self {
            line: 1 + memchr::memchr_iter(b'\n', before.as_bytes()).count(),
            column: 1 + before[line_start..].chars().count(),
            near: crate::label::one_line(&text[near]).into_owned(),
        }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}, column {} (near `{}`)", self.line, self.column, self.near)
    }
}
