//! Takes a dump out of a string: JSON, a Python, Java or JavaScript literal, HTML, or a CSV cell.

use std::borrow::Cow;

use super::lines::{QUOTES, next_literal};
use super::locate::Opening;
use super::{locate, reference};

/// A WebDriver reply, in a JSON log, printed by Python, is three.
pub(super) const MAX_LAYERS: usize = 4;

pub(super) enum Layer {
    Backslashes,
    Html,
    DoubledQuotes,
}

impl Layer {
    pub fn remove(self, escaped: &str) -> String {
        match self {
            Self::Backslashes => replace(escaped, &['\\', '"', '\'', '`'], literal_escape),
            Self::Html => replace(escaped, &['&'], |text, plain| push(reference::decode(text), plain)),
            Self::DoubledQuotes => escaped.replace("\"\"", "\""),
        }
    }
}

/// Removes the layers of escapes from the dumps at the end of `text`, and counts the plain dumps dropped before them.
pub(super) fn unescaped(text: &str) -> (Cow<'_, str>, usize) {
    let (mut text, mut dropped) = (Cow::Borrowed(text), 0);
    for _ in 0..MAX_LAYERS {
        let openings = locate::openings(&text);
        let plain: Vec<_> = openings.iter().filter(|&&opening| layer(&text, opening).is_none()).collect();
        // What looks like an escaped dump inside a plain one is text on its screen.
        let end = |last: &&Opening| text[last.at..].find("</hierarchy").map_or(text.len(), |end| last.at + end);
        let plain_end = plain.last().map_or(0, end);
        let mut later = openings.iter().filter(|opening| opening.at >= plain_end);
        let Some((start, layer)) = later.find_map(|&opening| Some((opening.at, layer(&text, opening)?))) else { break };
        dropped += plain.len();
        text = Cow::Owned(layer.remove(&text[start..]));
    }
    (text, dropped)
}

/// Joins the literals of Python's `pprint` of bytes. It cuts anywhere, even inside a tag's name or a character.
pub(super) fn joined_bytes(text: &str) -> Cow<'_, str> {
    fn seam<'a>(text: &'a str, _: &mut String) -> Option<&'a str> {
        let indented = text[1..].trim_start_matches('\r').strip_prefix("\n ")?;
        indented.trim_start_matches(' ').strip_prefix('b')?.strip_prefix(QUOTES)
    }
    let has_bytes = [" b'", " b\""].iter().any(|start| text.contains(start));
    if has_bytes { Cow::Owned(replace(text, &QUOTES, seam)) } else { Cow::Borrowed(text) }
}

/// Judges by the markup around the root tag only, since the screen's own text may hold any escape.
fn layer(text: &str, opening: Opening) -> Option<Layer> {
    let head = &text[opening.at..text.floor_char_boundary(opening.at + 200)];
    let before = &text[text.floor_char_boundary(opening.at.saturating_sub(100))..opening.at];
    let (before, declaration) = before.rsplit_once("<?xml").unwrap_or((before, ""));
    let first_value = head.split_once('=').map_or("", |(_, value)| value);
    let after_tag = head.split_once('>').map_or("", |(_, rest)| rest);
    let has_backslash = |text: &str| text.starts_with('\\');
    // Python's single quotes leave the double quotes of XML as they are.
    let is_in_single_quotes =
        has_backslash(after_tag) || declaration.contains('\\') || before.ends_with('\'') || before.ends_with("b\"");
    let has_seam = head.match_indices(' ').any(|(at, _)| next_literal(&head[at + 1..]).is_some());

    if opening.bracket.starts_with('&') || (opening.bracket == "<" && first_value.starts_with('&')) {
        Some(Layer::Html)
    } else if has_backslash(opening.bracket) || has_backslash(first_value) || is_in_single_quotes || has_seam {
        Some(Layer::Backslashes)
    } else {
        let rest = first_value.strip_prefix("\"\"")?;
        rest.starts_with(|c: char| c.is_alphanumeric() || c == '"').then_some(Layer::DoubledQuotes)
    }
}

/// Copies `text`. At each of `marks`, `decode` may write something else and give the text to go on with.
fn replace(mut text: &str, marks: &[char], decode: for<'a> fn(&'a str, &mut String) -> Option<&'a str>) -> String {
    let mut plain = String::with_capacity(text.len());
    while let Some(at) = text.find(marks) {
        plain.push_str(&text[..at]);
        text = decode(&text[at..], &mut plain).unwrap_or_else(|| {
            plain.push_str(&text[at..=at]);
            &text[at + 1..]
        });
    }
    plain + text
}

fn push<'a>(decoded: Option<(char, &'a str)>, plain: &mut String) -> Option<&'a str> {
    let (character, rest) = decoded?;
    plain.push(character);
    Some(rest)
}

pub(super) fn literal_escape<'a>(text: &'a str, plain: &mut String) -> Option<&'a str> {
    let Some(escape) = text.strip_prefix('\\') else { return next_literal(text) };
    let character = match escape.chars().next()? {
        'u' | 'U' => return push(reference::character(text, code_point), plain),
        'x' | '0'..='3' => return byte_run(text, plain),
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        'b' => '\x08',
        'f' => '\x0c',
        same @ ('\\' | '/' | '"' | '\'' | '`') => same,
        _ => return None,
    };
    push(Some((character, &escape[1..])), plain)
}

/// `\u00e9`, `\U0001f600` or `\u{e9}`.
fn code_point(text: &str) -> Option<(u32, &str)> {
    let (digits, rest) = if let Some(braced) = text.strip_prefix("\\u{") {
        let (digits, rest) = braced.split_at(braced.find(|c: char| !c.is_ascii_hexdigit())?);
        (digits, rest.strip_prefix('}')?)
    } else if let Some(short) = text.strip_prefix("\\u") {
        short.split_at_checked(4)?
    } else {
        text.strip_prefix("\\U")?.split_at_checked(8)?
    };
    Some((u32::from_str_radix(digits, 16).ok()?, rest))
}

/// A run of `\xe7` or `\347`: UTF-8 in a string of bytes, and one character each in a string of text.
fn byte_run<'a>(mut text: &'a str, plain: &mut String) -> Option<&'a str> {
    let mut bytes = Vec::new();
    while let Some((byte, rest)) = byte(text) {
        bytes.push(byte);
        text = rest;
    }
    match str::from_utf8(&bytes) {
        Ok(decoded) => plain.push_str(decoded),
        Err(_) => plain.extend(bytes.iter().copied().map(char::from)),
    }
    (!bytes.is_empty()).then_some(text)
}

fn byte(text: &str) -> Option<(u8, &str)> {
    let (digits, rest) = text.strip_prefix('\\')?.split_at_checked(3)?;
    let (digits, radix) = digits.strip_prefix('x').map_or((digits, 8), |hex| (hex, 16));
    Some((u8::from_str_radix(digits, radix).ok()?, rest))
}
