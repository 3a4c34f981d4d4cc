//! Finds the last hierarchy among other text, and the signs that it is not whole.

use std::borrow::Cow;

use memchr::{memchr3_iter, memmem};

use super::literal::{Cause, Fault, Literal, NO_START, Value};
use super::shape::Hierarchy;
use super::{prompt, write};
use crate::input::escape;
use crate::{Error, Position};

/// Keys that only a hierarchy has.
const MARKS: [&str; 12] = [
    "ignoreBoundsFiltering",
    "accessibilityText",
    "ui_schema",
    "hostWindowId",
    "foreground_activity",
    "temp_id",
    "is_keyboard_deployed",
    "visible-to-user",
    "a11y_tree",
    "boundsInScreen",
    "bbox_pixels",
    "content_description",
];
/// Keys that tell a hierarchy where there are `bounds` too.
const WEAK_MARKS: [&str; 5] = ["attributes", "children", "ancestors", "class", "className"];

/// Whether the text, escaped or not, seems to hold part of a hierarchy.
pub(super) fn has_marks(text: &str) -> bool {
    let has_key = |key: &&str| {
        memmem::find_iter(text.as_bytes(), key).any(|at| {
            let rest = &text[at + key.len()..];
            rest.starts_with("&quot;") || rest.trim_start_matches(['\\', '"', '\'', ' ']).starts_with(':')
        })
    };
    text.contains(prompt::ELEMENT)
        || MARKS.iter().any(has_key)
        || (has_key(&"bounds") && WEAK_MARKS.iter().any(has_key))
}

/// The last hierarchy, which must be whole: an earlier one would be a screen that is gone.
///
/// It may lie inside as many more strings as `layers` says. The quotes of `peeled` strings are left in the text.
pub(super) fn last_hierarchy(text: &str, layers: usize, peeled: usize) -> Option<Result<Converted, Error>> {
    let mut scan = Scan { layers, last: None, count: 0 };
    // A fault that came before anything showed the value to be a hierarchy.
    let mut early_fault = None;
    let (first, mut from) = (text.len() - text.trim_start().len(), 0);
    while let Some(start) = next_start(text, from) {
        let mut literal = Literal::default();
        let is_prompt = text[start..].starts_with(prompt::ELEMENT);
        let read = if is_prompt { prompt::read(&mut literal, text, from, start) } else { literal.read(text, start) };
        from = match read {
            Ok(end) | Err(Fault(_, end)) => end.max(start + 1),
        };
        let (before, value, after) = (&text[..start], &text[start..from], &text[from..]);
        let has_failed = matches!(scan.last, Some(Err(_)));
        match read {
            // What follows a fault is the rest of the same hierarchy.
            _ if has_failed && (is_inside_before(before) || (read.is_ok() && is_inside_after(after))) => {}
            Err(fault) if has_marks(value) => {
                scan.found(Err(Problem::At(fault)));
                if is_prompt {
                    from = prompt::end_of_list(text, from);
                }
            }
            Err(_) if start == first && after.trim_start().is_empty() => {
                let found = "JSON that is cut off before any node".to_owned();
                return Some(Err(Error::NotADump { found, advice: "copy all of it" }));
            }
            Err(fault) => early_fault = Some(fault),
            Ok(_)
                if (is_inside_after(after) || (early_fault.is_some() && is_inside_before(before)))
                    && has_marks(value) =>
            {
                scan.found(Err(Problem::At(early_fault.unwrap_or(Fault(Cause::Missing(NO_START), start)))));
            }
            // It is in a string, whose escapes are not its own.
            Ok(_) if ends_string(after, peeled) && value.contains('\\') => {}
            Ok(_) if is_prompt => scan.convert(&Hierarchy::of_elements(literal.values())),
            Ok(_) => literal.values().for_each(|value| scan.search(value)),
        }
    }
    let count = scan.count;
    Some(scan.last?.map(|xml| Converted { xml, count }).map_err(|problem| problem.into_error(text)))
}

/// Where the next list, object or element of a prompt seems to start.
fn next_start(text: &str, from: usize) -> Option<usize> {
    let from = text.ceil_char_boundary(from);
    memchr3_iter(b'{', b'[', b'U', &text.as_bytes()[from..]).map(|at| from + at).find(|&at| {
        let inside = || text[at + 1..].trim_start();
        match text.as_bytes()[at] {
            b'{' => inside().starts_with(|c: char| c == '"' || c == '\'' || c.is_ascii_alphabetic()),
            b'[' => inside().starts_with(['{', '[', '"']) || inside().starts_with(prompt::ELEMENT),
            _ => prompt::starts_at(text, at),
        }
    })
}

/// Whether a value after this text is an item of a list, or the value of a key.
pub(super) fn is_inside_before(before: &str) -> bool {
    // A hierarchy that follows one that was cut off starts a line.
    let before = if before.ends_with('\n') { "" } else { before.trim_end() };
    before.ends_with([',', '[']) || before.strip_suffix(':').is_some_and(|key| key.trim_end().ends_with(['"', '\'']))
}

fn ends_string(after: &str, peeled: usize) -> bool {
    after.starts_with('\\') || after.bytes().take_while(|byte| b"'\"".contains(byte)).nth(peeled).is_some()
}

/// Whether a list or an object goes on, or ends, in this text after a value.
fn is_inside_after(after: &str) -> bool {
    let after = after.trim_start();
    after.starts_with([']', '}'])
        || after.strip_prefix(',').is_some_and(|next| next.trim_start().starts_with(['{', '"', '\'']))
}

struct Scan {
    layers: usize,
    last: Option<Result<String, Problem>>,
    count: usize,
}

impl Scan {
    fn found(&mut self, xml: Result<String, Problem>) {
        self.last = Some(xml);
        self.count += 1;
    }

    fn convert(&mut self, hierarchy: &Hierarchy<'_>) {
        self.found(write::xml(hierarchy).map_err(Problem::At));
    }

    /// Looks through a value, since replies, logs and recorded episodes put their own keys around a hierarchy.
    fn search(&mut self, root: Value<'_>) {
        let mut stack = vec![(root, root)];
        while let Some((value, owner)) = stack.pop() {
            if let Some(hierarchy) = Hierarchy::of(value, owner) {
                self.convert(&hierarchy);
            } else if let Some(inner) = value.string() {
                self.search_string(inner);
            } else {
                let first = stack.len();
                let inside = value.items().chain(value.members().map(|(_, member)| member));
                let may_hold = |inner: &Value<'_>| inner.is_list() || inner.is_object() || inner.string().is_some();
                stack.extend(inside.filter(may_hold).map(|inner| (inner, value)));
                stack[first..].reverse();
            }
        }
    }

    fn search_string(&mut self, inner: &str) {
        if self.layers == 0 || !inner.contains(['{', '(']) || !has_marks(inner) {
            return;
        }
        match unescape(inner, self.layers - 1) {
            Some(Ok(Converted { xml, count })) => {
                self.found(Ok(xml));
                self.count += count - 1;
            }
            Some(Err(error)) => self.found(Err(Problem::InString(error))),
            None => {}
        }
    }
}

enum Problem {
    /// Only the last gets a line and a column, since each takes a pass over the text.
    At(Fault),
    InString(Error),
}

impl Problem {
    fn into_error(self, text: &str) -> Error {
        let Fault(cause, offset) = match self {
            Self::At(fault) => fault,
            Self::InString(error) => return error,
        };
        let (at, rest) = (Position::new(text, offset), &text[offset..]);
        let is_elision = ["...", "…", "Object]", "Array]"].iter().any(|dots| rest.starts_with(dots));
        match cause {
            Cause::TooDeep => Error::TooDeep(at),
            Cause::Missing(cause) => Error::Truncated { cause, at },
            Cause::Syntax(_) if is_elision => Error::Truncated { cause: "a placeholder stands for part of it", at },
            Cause::Syntax(_) if !rest.contains('}') && !rest.contains("=None") => {
                Error::Truncated { cause: "the hierarchy ends before its closing bracket", at }
            }
            Cause::Syntax(cause) | Cause::Inconsistent(cause) => Error::MalformedJson { cause, at },
        }
    }
}

pub(crate) struct Converted {
    pub xml: String,
    /// The number of hierarchies in the text, whole or not. The XML is the last one's.
    pub count: usize,
}

/// Takes off one layer of escapes after another, until a hierarchy shows.
pub(super) fn unescape(text: &str, layers: usize) -> Option<Result<Converted, Error>> {
    let mut text = Cow::Borrowed(text);
    let mut failure = None;
    for peeled in 0..=layers {
        match last_hierarchy(&text, layers - peeled, peeled) {
            Some(Ok(converted)) => return Some(Ok(converted)),
            found => failure = failure.or(found),
        }
        let Some(layer) = layer(&text).filter(|_| has_marks(&text)) else { break };
        text = Cow::Owned(layer.remove(&text));
    }
    failure
}

/// Judges by how the end of a key is written, since the screen's own text may hold any escape.
fn layer(text: &str) -> Option<escape::Layer> {
    let end_of_key = |end: &str| ["bounds", "InScreen", "pixels"].iter().any(|key| text.contains(&[key, end].concat()));
    if end_of_key("&") {
        Some(escape::Layer::Html)
    } else if end_of_key("\"\"") {
        Some(escape::Layer::DoubledQuotes)
    } else {
        text.contains('\\').then_some(escape::Layer::Backslashes)
    }
}
