//! Where dumps start and end in a longer text.

use std::ops::Range;

use memchr::memmem;

use super::lines::next_literal;
use crate::{Error, Position};

/// The root tags: `displays` is that of `uiautomator dump --windows`, with a `hierarchy` for each window.
pub(super) const ROOTS: [&str; 2] = ["hierarchy", "displays"];

pub(super) const LATER_DUMP_CUT: &str = "a later dump is cut off at its start";

/// The ways in which a `<` gets written.
const BRACKETS: [&str; 11] =
    ["<", "&lt;", "&amp;lt;", "&#60;", "&#x3c;", "&#x3C;", "\\\\u003c", "\\u003c", "\\u003C", "\\x3c", "\\x3C"];

/// The start tag of a root, escaped or not.
#[derive(Clone, Copy)]
pub(super) struct Opening {
    pub at: usize,
    /// How its `<` is written.
    pub bracket: &'static str,
    pub root: &'static str,
}

pub(super) fn openings(text: &str) -> Vec<Opening> {
    let mut openings = Vec::new();
    for root in ROOTS {
        for name in memmem::find_iter(text.as_bytes(), root) {
            let Some(&bracket) = BRACKETS.iter().find(|bracket| text[..name].ends_with(**bracket)) else { continue };
            let rest = &text[name + root.len()..];
            let is_tag = match rest.strip_prefix('>') {
                // A sentence can mention <hierarchy> too.
                Some(rest) => {
                    !rest.trim_start_matches(' ').starts_with(|c: char| c.is_alphanumeric() || ".,?'\"`".contains(c))
                }
                None => rest.chars().next().is_none_or(|c| c.is_whitespace() || "/\\&".contains(c)),
            };
            let at = name - bracket.len();
            openings.extend((is_tag && !is_mention(&text[..at], rest)).then_some(Opening { at, bracket, root }));
        }
    }
    openings.sort_unstable_by_key(|opening| opening.at);
    openings
}

/// Whether the text on both sides of `<hierarchy` makes it part of a sentence, or a pattern as in `grep '<hierarchy '`.
fn is_mention(before: &str, after: &str) -> bool {
    let Some(after) = after.strip_prefix(' ') else { return false };
    let rest = after.trim_start_matches(' ').trim_start_matches(|c: char| c.is_ascii_alphabetic());
    let is_quoted = ['\'', '"', '`'].into_iter().any(|quote| before.ends_with(quote) && rest.starts_with(quote));
    let is_prose =
        before.ends_with(' ') && rest.strip_prefix(' ').is_some_and(|rest| rest.starts_with(char::is_alphanumeric));
    is_prose || (is_quoted && next_literal(rest).is_none())
}

pub(super) struct Found {
    pub range: Range<usize>,
    /// The number of dumps in the text, whole or not.
    pub count: usize,
}

/// The last dump, which must be whole: an earlier one would be a screen that is gone.
pub(super) fn last_dump(text: &str) -> Result<Option<Found>, Error> {
    let openings = openings(text);
    let openings: Vec<_> = openings.iter().filter(|opening| opening.bracket == "<").collect();
    let (mut last, mut count, mut index) = (None, 0, 0);
    while let Some(opening) = openings.get(index) {
        let next_of_kind = openings[index + 1..].iter().find(|next| next.root == opening.root);
        let limit = next_of_kind.map_or(text.len(), |next| next.at);
        let end = length(&text[opening.at..limit], opening.root).map(|length| opening.at + length);
        // The windows of a cut-off `displays` are not dumps of their own.
        let skip_to = end.unwrap_or(if opening.root == "displays" { limit } else { opening.at + 1 });
        index = openings.partition_point(|next| next.at < skip_to);
        count += 1;
        last = Some((opening.at, end));
        if end.is_none() && next_of_kind.is_none() {
            break;
        }
    }

    let truncated = |cause, at| Err(Error::Truncated { cause, at: Position::new(text, at) });
    let text_end = text.trim_end().len();
    match last {
        None => Ok(None),
        Some((_, None)) if count > 1 => truncated("the last of several dumps has no closing tag", text_end),
        Some((_, None)) => truncated("the text ends before the closing tag", text_end),
        Some((start, Some(end))) => match stray_part(&text[..start], &text[end..]) {
            Some(cause) => truncated(cause, end),
            None => Ok(Some(Found { range: start..end, count })),
        },
    }
}

/// All from the first root tag to the last closing one, if there are more root tags between them and none after.
pub(super) fn one_dump(text: &str) -> Option<Found> {
    let openings = openings(text);
    let first = openings.iter().find(|opening| opening.bracket == "<")?;
    let closer = ["</", first.root, ">"].concat();
    let end = first.at + text[first.at..].rfind(&closer)? + closer.len();
    let has_more = text[first.at..end].matches("hierarchy").nth(2).is_some();
    let is_last = openings.last()?.at < end && stray_part(&text[..first.at], &text[end..]).is_none();
    (has_more && is_last).then_some(Found { range: first.at..end, count: 1 })
}

/// The length of the root element that `text` starts with, if it ends.
fn length(text: &str, root: &str) -> Option<usize> {
    let first_tag = text.find('>')?;
    if text[..first_tag].ends_with('/') {
        return Some(first_tag + 1);
    }
    let closer = ["</", root].concat();
    let rest =
        text[memmem::find(text.as_bytes(), closer.as_bytes())? + closer.len()..].trim_start().strip_prefix('>')?;
    Some(text.len() - rest.len())
}

/// Signs in the text around a whole `hierarchy` that it is not the whole, or not the last, screen.
fn stray_part(before: &str, after: &str) -> Option<&'static str> {
    let after_declaration =
        after.rsplit_once("<?xml").map(|(_, rest)| rest.split_once("?>").map_or("", |(_, rest)| rest.trim()));
    let is_bare_declaration =
        after_declaration.is_some_and(|rest| !rest.starts_with('<') || "<hierarchy".starts_with(rest));
    if is_bare_declaration || after.lines().any(ends_in_first_tag) {
        Some(LATER_DUMP_CUT)
    } else if after.split_once("</hierarchy").is_some_and(|(nodes, _)| nodes.contains("bounds=")) {
        Some("nodes follow the closing tag, so a later dump has lost its start")
    } else if after.contains("</displays>") && !before.contains("<displays") {
        Some("its start, <displays>, is missing")
    } else {
        None
    }
}

/// Whether the line stops inside the name of a dump's first tag, as in `<hier`.
fn ends_in_first_tag(line: &str) -> bool {
    let line = line.trim().trim_end_matches("^C");
    let Some(tag) = line.rfind('<').map(|at| &line[at..]) else { return false };
    (tag.len() > 1 || tag == line || line.ends_with("><"))
        && ["<?xml", "<hierarchy", "<displays"].iter().any(|start| start.starts_with(tag))
}
