//! Finds the dump in what was pasted or saved.
//!
//! A clean dump goes straight to roxmltree. Anything else is peeled in the order it was wrapped: what a terminal or a
//! log added (`lines`), string escapes (`escape`), the text around the dump (`locate`), and the faults of the XML
//! itself (`mend`). `tools` turns other tools' hierarchies into such XML. Where there is no dump, `diagnose` says what
//! there is instead.

mod cost;
mod diagnose;
mod escape;
mod lines;
mod locate;
mod mend;
mod reference;
mod tools;

use std::borrow::Cow;
use std::ops::Range;

use memchr::memmem;
use roxmltree::Document;

use crate::label::one_line;
use crate::{Dump, Error, MAX_BYTES, Position, Warning};

impl Dump {
    /// Reads a uiautomator, Appium, uiautomator2 or accessibility-service dump, from among whatever text surrounds it.
    ///
    /// It also reads the hierarchies of Maestro, DroidBot, Rico, droidrun, AndroidWorld and HarmonyOS.
    pub fn parse(text: &str) -> Result<Self, Error> {
        if text.len() > MAX_BYTES {
            return Err(Error::TooLarge);
        }
        let mut dump = read(text)?;
        dump.input_bytes = text.len();
        // Whichever decoder made the text, this is its mark for bytes that it could not read.
        if memmem::find(text.as_bytes(), "\u{fffd}".as_bytes()).is_some() {
            dump.warn(Warning::Encoding);
        }
        Ok(dump)
    }

    /// Like [`Dump::parse`], from UTF-8, or from UTF-16 with a byte order mark. Invalid bytes give a warning.
    ///
    /// A call to this links in over 100 KB of encoding tables. In a browser, `FileReader.readAsText` decodes alike.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        if bytes.len() > MAX_BYTES {
            return Err(Error::TooLarge);
        }
        let (text, ..) = encoding_rs::UTF_8.decode(bytes);
        let mut dump = Self::parse(&text)?;
        dump.input_bytes = bytes.len();
        Ok(dump)
    }
}

fn read(text: &str) -> Result<Dump, Error> {
    find(text).map_err(|error| match error {
        // Some tools put a `hierarchy` around the nodes of another platform.
        Error::NoBounds => diagnose::lookalike(text).unwrap_or(error),
        _ => error,
    })
}

fn find(text: &str) -> Result<Dump, Error> {
    let trimmed = text.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
    if trimmed.is_empty() {
        return Err(Error::Empty);
    }
    let is_dump = |document: &Document<'_>| locate::ROOTS.contains(&document.root_element().tag_name().name());
    if let Some(document) = Some(trimmed).filter(|xml| xml.ends_with('>')).and_then(parse_clean).filter(is_dump) {
        return Dump::from_document(&document);
    }

    let text = lines::without_colours(text);
    let text = escape::joined_bytes(&text);
    if let Some(converted) = tools::read(&text).transpose()? {
        return Ok(last_of(converted.count, parse(&converted.xml, 0..converted.xml.len())?));
    }
    let mut dump = peel(&text).or_else(|error| match error {
        // Joining lines would only hide the stub in the prompt after it.
        Error::Truncated { cause: locate::LATER_DUMP_CUT, .. } => Err(error),
        // A wrapped line can break anywhere, so wrapping shows only as a failure that joining cures.
        Error::Malformed { .. } | Error::Truncated { .. } | Error::NotADump { .. } if text.trim().contains('\n') => {
            let joined = lines::unwrapped(&text, '=');
            // A prompt joined to a cut-off root tag can hide it too.
            let is_hidden = locate::openings(&joined).len() < locate::openings(&text).len();
            if is_hidden { Err(error) } else { peel(&joined).or(Err(error)) }
        }
        _ => Err(error),
    })?;
    if let Some(message) = diagnose::failure_beside_dump(&text) {
        dump.warn(Warning::Stale(message));
    }
    Ok(dump)
}

fn peel(text: &str) -> Result<Dump, Error> {
    let start = locate::openings(text).first().map(|opening| opening.at);
    let text = start.map_or(Cow::Borrowed(text), |start| lines::without_prefixes(text, start));
    let (text, earlier) = escape::unescaped(&text);
    let Some(found) = locate::last_dump(&text).transpose() else { return fragment(&text) };
    let read = |found: locate::Found| Ok((parse(&text, found.range)?, found.count));
    let (dump, count) = found.and_then(read).or_else(|error| match error {
        // Root tags in an unescaped text look like the ends of dumps, until the whole proves to be one tree.
        Error::Malformed { .. } | Error::Truncated { .. } => {
            locate::one_dump(&text).and_then(|found| read(found).ok()).ok_or(error)
        }
        _ => Err(error),
    })?;
    Ok(last_of(earlier + count, dump))
}

fn last_of(count: usize, mut dump: Dump) -> Dump {
    if count > 1 {
        dump.warn(Warning::SeveralDumps(count));
    }
    dump
}

/// Without a root tag, only one whole node with its children is accepted.
fn fragment(text: &str) -> Result<Dump, Error> {
    let Some(first_bounds) = text.find("bounds=\"[") else { return Err(diagnose::no_dump(text)) };
    let mut dump = parse(text, 0..text.len()).map_err(|error| match error {
        Error::TooDeep(_) => error,
        _ => Error::Truncated { cause: "its start, <hierarchy>, is missing", at: Position::new(text, first_bounds) },
    })?;
    dump.warn(Warning::Fragment);
    Ok(dump)
}

fn parse(text: &str, range: Range<usize>) -> Result<Dump, Error> {
    if let Some(document) = parse_clean(&text[range.clone()]) {
        return Dump::from_document(&document);
    }
    let start = range.start;
    let xml = mend::mended(text, range)?;
    let document = Document::parse(&xml).map_err(|error| Error::Malformed {
        cause: one_line(&error.to_string()).into_owned(),
        at: Position::new(text, start),
    })?;
    Dump::from_document(&document)
}

/// Parses XML that needs no mending. Text between tags is well formed, but may be a `...` in place of nodes.
fn parse_clean(xml: &str) -> Option<Document<'_>> {
    if cost::is_costly(xml) {
        return None;
    }
    let is_note = |node: roxmltree::Node<'_, '_>| {
        !node.is_element() && node.text().is_some_and(|text| !text.trim_ascii().is_empty())
    };
    Document::parse(xml).ok().filter(|document| !document.descendants().any(is_note))
}
