//! The hierarchies that other tools save, turned into uiautomator's XML.
//!
//! `scan` finds the values in the text, which `literal` reads, and `prompt` reads AndroidWorld's lines. `shape` tells
//! which value is a hierarchy, and whose. `view` gives a node's fields uiautomator's names, and `write` makes the XML.

mod literal;
mod prompt;
mod scan;
mod shape;
mod view;
mod write;

use std::borrow::Cow;

use scan::{Converted, unescape};

use super::escape::MAX_LAYERS;
use super::{lines, locate};
use crate::Error;

/// `None` leaves the text to the reader of XML.
pub(super) fn read(text: &str) -> Option<Result<Converted, Error>> {
    if locate::openings(text).is_empty() {
        return peel(text);
    }
    // An XML dump comes first, unless it is only a text on the screen.
    let converted = scan::has_marks(text).then(|| peel(text))??.ok()?;
    let nodes = converted.xml.trim_start_matches("<hierarchy").trim_end_matches("</hierarchy>");
    locate::ROOTS.iter().any(|root| nodes.contains(root)).then_some(Ok(converted))
}

/// What a log or a terminal did to the lines shows only as a failure that undoing it cures.
fn peel(text: &str) -> Option<Result<Converted, Error>> {
    let mut found = unescape(text, MAX_LAYERS);
    if matches!(found, Some(Ok(_))) || !text.trim().contains('\n') || !scan::has_marks(text) {
        return found;
    }
    let bare = first_bracket(text).map_or(Cow::Borrowed(text), |start| lines::without_prefixes(text, start));
    if let Cow::Owned(bare) = &bare {
        found = unescape(bare, MAX_LAYERS).or(found);
    }
    match found {
        Some(Ok(_)) => found,
        _ => unescape(&lines::unwrapped(&bare, ','), MAX_LAYERS).filter(Result::is_ok).or(found),
    }
}

/// Where JSON starts, be it on one line or on many. A key before it is no log's prefix.
fn first_bracket(text: &str) -> Option<usize> {
    let opens = |&at: &usize| text[at + 1..].starts_with(['"', '\'', '{', '\r', '\n']);
    memchr::memchr2_iter(b'{', b'[', text.as_bytes()).find(opens).filter(|&at| !scan::is_inside_before(&text[..at]))
}
