//! Rewrites the almost-XML that phones and clipboards produce as XML.
//!
//! It mends how things are spelt: raw `<`, `&` and quotes in values, forbidden characters, split emoji, `$` in tag
//! names, curly quotes. It never supplies a missing tag, so a cut-off dump stays an error.

use std::ops::Range;

use super::cost::MAX_OPEN_TAGS;
use super::reference;
use crate::label::one_line;
use crate::{Error, Position};

const QUOTES: [char; 6] = ['"', '\'', '“', '”', '‘', '’'];
/// Several times what any dialect writes. It bounds the search for repeats.
const MAX_ATTRIBUTES: usize = 200;
/// A value that runs into one of these has lost its closing quote.
const NODE_ATTRIBUTES: [&str; 4] = ["bounds", "text", "resource-id", "content-desc"];

/// Mends `text[range]`. An error's position counts from the start of `text`.
pub(super) fn mended(text: &str, range: Range<usize>) -> Result<String, Error> {
    let xml = String::with_capacity(range.len());
    let mut mender = Mender { text, end: range.end, rest: &text[range], xml, open: Vec::new(), attributes: Vec::new() };
    loop {
        mender.gap()?;
        if mender.rest.is_empty() {
            break;
        }
        mender.tag()?;
    }
    if mender.open.is_empty() { Ok(mender.xml) } else { Err(mender.truncated("a node is never closed")) }
}

struct Mender<'a> {
    text: &'a str,
    /// Where `rest` ends in `text`.
    end: usize,
    rest: &'a str,
    xml: String,
    /// The names of the open tags.
    open: Vec<&'a str>,
    /// The attribute names of the current tag.
    attributes: Vec<&'a str>,
}

impl<'a> Mender<'a> {
    /// Drops the text before the next tag, unless it shows that nodes were left out.
    fn gap(&mut self) -> Result<(), Error> {
        let (gap, rest) = self.rest.split_at(self.rest.find('<').unwrap_or(self.rest.len()));
        if !gap.trim().is_empty() {
            self.refuse_elision(gap)?;
            if gap.contains("=\"") || gap.contains("/>") {
                return Err(self.truncated("the start of a tag is missing"));
            }
        }
        self.xml.extend(gap.matches('\n'));
        self.rest = rest;
        Ok(())
    }

    fn refuse_elision(&self, note: &str) -> Result<(), Error> {
        let words = note.to_ascii_lowercase();
        let is_ellipsis = |word: &str| word.trim_start_matches(['[', '(']).starts_with("...") || word.contains('…');
        if words.split_whitespace().any(is_ellipsis)
            || ["truncated", "omitted", "elided"].iter().any(|mark| words.contains(mark))
        {
            return Err(self.truncated("a note stands in place of some nodes"));
        }
        Ok(())
    }

    fn tag(&mut self) -> Result<(), Error> {
        for (start, end) in [("<!--", "-->"), ("<?", "?>"), ("<!", ">")] {
            if self.rest.starts_with(start) {
                let (note, rest) = self.rest.split_once(end).ok_or_else(|| self.truncated("a comment never ends"))?;
                self.refuse_elision(note.strip_prefix(start).unwrap_or_default())?;
                self.rest = rest;
                return Ok(());
            }
        }
        if self.rest.starts_with("</") { self.end_tag() } else { self.start_tag() }
    }

    fn end_tag(&mut self) -> Result<(), Error> {
        let (name, rest) = split_name(&self.rest[2..]);
        let rest = rest.trim_start().strip_prefix('>').ok_or_else(|| self.malformed("a closing tag lacks its `>`"))?;
        if self.open.pop() != Some(name) {
            return Err(self.truncated("this closing tag does not match the open one, so a part before it is missing"));
        }
        self.xml.push_str("</");
        self.push_name(name);
        self.xml.push('>');
        self.rest = rest;
        Ok(())
    }

    fn start_tag(&mut self) -> Result<(), Error> {
        let (name, rest) = split_name(&self.rest[1..]);
        if name.is_empty() {
            return Err(self.malformed("a `<` is not followed by a tag name"));
        }
        if self.open.len() > MAX_OPEN_TAGS {
            return Err(Error::TooDeep(self.position()));
        }
        self.xml.push('<');
        self.push_name(name);
        self.attributes.clear();
        self.rest = rest.trim_start();
        loop {
            if let Some(end) = ["/>", ">"].into_iter().find(|end| self.rest.starts_with(end)) {
                self.open.extend((end == ">").then_some(name));
                self.xml.push_str(end);
                self.rest = &self.rest[end.len()..];
                return Ok(());
            }
            self.attribute()?;
        }
    }

    fn attribute(&mut self) -> Result<(), Error> {
        let Some((name, quote, rest)) = attribute_start(self.rest) else {
            return Err(if self.rest.is_empty() || self.rest.starts_with('<') {
                self.truncated("a tag never ends")
            } else {
                self.malformed("expected an attribute such as text=\"…\", or the end of the tag")
            });
        };
        if self.attributes.contains(&name) {
            return Err(self.malformed(&format!("a tag has `{name}` twice, as when a piece is cut out of the middle")));
        }
        if self.attributes.len() == MAX_ATTRIBUTES {
            return Err(self.malformed(&format!("a tag has more than {MAX_ATTRIBUTES} attributes")));
        }
        self.attributes.push(name);

        let closers: &[char] = match quote {
            '"' => &['"'],
            '\'' => &['\''],
            '“' | '”' => &['”', '“', '″', '"'],
            _ => &['’', '‘', '′', '\''],
        };
        let is_free_text =
            ["text", "desc", "hint", "title", "error", "resource"].iter().any(|kind| name.contains(kind));
        let unclosed = || format!("the value of `{name}` has no closing quote, or holds quotes that must be &quot;");
        let (mut quotes, mut has_pair) = (rest.match_indices(closers), false);
        while let Some((at, closer)) = quotes.next() {
            let (value, after) = (&rest[..at], rest[at + closer.len()..].trim_start());
            if ends_value(after) || (!is_free_text && !value.ends_with('=')) {
                self.xml.push(' ');
                self.push_name(name);
                self.push_value(value);
                self.rest = after;
                return Ok(());
            }
            if let Some(before) = value.strip_suffix('=') {
                // This quote opens the next value. Reading on would swallow attributes.
                if !is_free_text || NODE_ATTRIBUTES.iter().any(|name| before.ends_with(name)) {
                    return Err(self.malformed(&unclosed()));
                }
                // The text holds a pair such as `href="x"`, whose second quote closes nothing else.
                quotes.next();
                has_pair = true;
            }
        }
        Err(if has_pair { self.malformed(&unclosed()) } else { self.truncated("a value never ends") })
    }

    /// Appium makes tag names of class names, which can hold `$` or anything that an obfuscator chose.
    fn push_name(&mut self, name: &str) {
        if !name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') {
            self.xml.push('_');
        }
        self.xml
            .extend(name.chars().map(|c| if c.is_ascii_alphanumeric() || matches!(c, '.' | '-') { c } else { '_' }));
    }

    fn push_value(&mut self, mut value: &str) {
        self.xml.push_str("=\"");
        while let Some(first) = value.chars().next() {
            let decoded = if first == '&' { reference::decode(value) } else { None };
            let (character, rest) = decoded.unwrap_or((first, &value[first.len_utf8()..]));
            match character {
                // Raw, these are spaces to XML.
                '\n' | '\r' | '\t' if decoded.is_none() => self.xml.push(character),
                _ => push_character(&mut self.xml, character),
            }
            value = rest;
        }
        self.xml.push('"');
    }

    fn position(&self) -> Position {
        Position::new(self.text, self.end - self.rest.len())
    }

    fn truncated(&self, cause: &'static str) -> Error {
        Error::Truncated { cause, at: self.position() }
    }

    fn malformed(&self, cause: &str) -> Error {
        Error::Malformed { cause: one_line(cause).into_owned(), at: self.position() }
    }
}

/// Writes one character of an attribute's value.
pub(super) fn push_character(xml: &mut String, character: char) {
    match character {
        '&' => xml.push_str("&amp;"),
        '<' => xml.push_str("&lt;"),
        '"' => xml.push_str("&quot;"),
        // XML turns these into spaces unless they are references.
        '\n' => xml.push_str("&#10;"),
        '\r' => xml.push_str("&#13;"),
        '\t' => xml.push_str("&#9;"),
        // XML has no way to write the rest. Those that part words leave a space.
        '\x0b' | '\x0c' | '\x1c'..='\x1f' => xml.push(' '),
        '\0'..='\x1f' | '\u{fffe}' | '\u{ffff}' => {}
        _ => xml.push(character),
    }
}

fn split_name(text: &str) -> (&str, &str) {
    let ends_name = |c: char| c.is_whitespace() || matches!(c, '<' | '>' | '/' | '=') || QUOTES.contains(&c);
    text.split_at(text.find(ends_name).unwrap_or(text.len()))
}

/// Splits `name="rest` into the name, the quote and the rest.
fn attribute_start(text: &str) -> Option<(&str, char, &str)> {
    let (name, rest) = split_name(text);
    let mut rest = rest.trim_start().strip_prefix('=')?.trim_start().chars();
    let quote = rest.next().filter(|quote| QUOTES.contains(quote) && !name.is_empty())?;
    Some((name, quote, rest.as_str()))
}

/// A quote closes its value only if markup follows, because some services do not escape the quotes in a text.
fn ends_value(after: &str) -> bool {
    match after.strip_prefix("/>").or(after.strip_prefix('>')) {
        Some(rest) => rest.bytes().take(200).find(|byte| matches!(byte, b'<' | b'"')) != Some(b'"'),
        None => attribute_start(after).is_some(),
    }
}
