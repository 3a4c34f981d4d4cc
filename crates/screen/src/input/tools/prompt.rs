//! AndroidWorld's elements as its prompts list them: `UI element 3: UIElement(text='Wi-Fi', ...)`, one a line.

use super::literal::{Cause, Fault, Literal, NO_START};

pub(super) const ELEMENT: &str = "UIElement(";
const HEADING: &str = "UI element ";

/// Whether an element of a list starts here. One that a sentence of a log mentions is no screen.
pub(super) fn starts_at(text: &str, at: usize) -> bool {
    let is_first_in_line = || text[..at].trim_end_matches(' ').bytes().next_back().is_none_or(|byte| byte == b'\n');
    text[at..].starts_with(ELEMENT) && (number(&text[..at]).is_some() || is_first_in_line())
}

/// Reads the list whose first element is at `start`, and gives its end. The text from `unread` on belongs to no value.
pub(super) fn read(literal: &mut Literal, text: &str, unread: usize, start: usize) -> Result<usize, Fault> {
    let mut at = start;
    loop {
        let end = literal.read(text, at)?;
        if at == start && text.get(unread..start).is_some_and(has_fields) {
            return Err(Fault(Cause::Missing(NO_START), end));
        }
        let next = next(text, at, end);
        let gap = &text[end..next.unwrap_or(end)];
        if has_fields(gap) || gap.contains("...") || gap.contains('…') {
            return Err(Fault(Cause::Missing("part of the list of elements is missing"), end));
        }
        match next {
            Some(next) => at = next,
            None if is_cut_heading(&text[end..]) => {
                return Err(Fault(Cause::Missing("the list ends before its last element"), end));
            }
            None => return Ok(end),
        }
    }
}

/// Where the elements that follow a fault at `from` end, so that they do not pass for a list of their own.
pub(super) fn end_of_list(text: &str, from: usize) -> usize {
    let mut at = text[..from].rfind(ELEMENT).unwrap_or(from);
    while let Some(next) = next(text, at, from.max(at + 1)) {
        at = next;
    }
    from.max(at + 1)
}

/// The element after the one at `at`, from `from` on. Numbers have gaps, and start again with the next screen.
fn next(text: &str, at: usize, from: usize) -> Option<usize> {
    let next = from + text.get(from..)?.find(ELEMENT)?;
    let follows = match (number(&text[..at]), number(&text[..next])) {
        (Some(this), Some(next)) => this < next,
        (None, None) => starts_at(text, next),
        _ => false,
    };
    follows.then_some(next)
}

/// The number in the heading that `before` ends with.
fn number(before: &str) -> Option<usize> {
    let numbered = before.strip_suffix(": ")?;
    let heading = numbered.trim_end_matches(|c: char| c.is_ascii_digit());
    numbered[heading.len()..].parse().ok().filter(|_| heading.ends_with(HEADING))
}

/// Whether text outside any element holds the end of one.
fn has_fields(text: &str) -> bool {
    text.contains("=None,") || text.contains("=None)")
}

fn is_cut_heading(after: &str) -> bool {
    let after = after.trim_start();
    let line = after[..after.floor_char_boundary(40)].lines().next().unwrap_or_default().trim_end();
    match line.strip_prefix(HEADING) {
        Some(rest) => ELEMENT.starts_with(rest.trim_start_matches(|c: char| c.is_ascii_digit() || ": ".contains(c))),
        None => !line.is_empty() && HEADING.starts_with(line),
    }
}
