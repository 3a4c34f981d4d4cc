//! Undoes what terminals and logs do to lines: colours, a prefix on each, and wrapping.

use std::borrow::Cow;

/// Longer text before a dump is not a log's prefix.
const MAX_PREFIX: usize = 256;
/// This many tokens in common with the prefix, a timestamp's worth, mark a line of the same log.
const TIMESTAMP_TOKENS: usize = 5;

/// Removes ANSI control sequences, such as the colours of `bat` or `logcat -v color`.
pub(super) fn without_colours(text: &str) -> Cow<'_, str> {
    if memchr::memchr(0x1b, text.as_bytes()).is_none() {
        return Cow::Borrowed(text);
    }
    let mut pieces = text.split("\x1b[");
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let command = piece.trim_start_matches(|c: char| c.is_ascii_digit() || matches!(c, ';' | '?'));
        plain.push_str(command.strip_prefix(|c: char| c.is_ascii_alphabetic()).unwrap_or(piece));
    }
    Cow::Owned(plain)
}

/// Joins lines that were wrapped at a fixed width, and puts back a space that was trimmed from the end of one.
///
/// Lines without `mark` are not the dump's, and do not show the width.
pub(super) fn unwrapped(text: &str, mark: char) -> String {
    let lines = || text.lines().map(|line| line.trim_end_matches('\r'));
    // Terminals give two columns to the characters from here on, and other tools one.
    let columns = |line: &str| line.chars().all(|c| c < '\u{2e80}').then(|| line.chars().count());
    let width = lines().filter(|line| line.contains(mark)).filter_map(columns).max();
    let is_one_short = |line: &str| columns(line).is_some_and(|columns| Some(columns + 1) == width);
    lines().flat_map(|line| [line, if is_one_short(line) { " " } else { "" }]).collect()
}

/// Removes a prefix that the dump's lines repeat: that of logcat, a CI log, a quoted mail or `cat -n`.
///
/// No log format is known by name. The prefix is whatever the text before `start` shares with later lines, with any
/// number matching any other. Logcat also cuts long messages, so the pieces are joined.
pub(super) fn without_prefixes(text: &str, start: usize) -> Cow<'_, str> {
    let first_line = text[..start].rfind('\n').map_or(0, |newline| newline + 1);
    let before = &text[first_line..start];
    let before = before.split("<?xml").next().unwrap_or(before);
    let before = &before[..before.floor_char_boundary(MAX_PREFIX)];
    if before.trim().is_empty() {
        return Cow::Borrowed(text);
    }
    let lines = || text[first_line..].lines().map(|line| line.trim_end_matches('\r'));
    let shared = lines().skip(1).map(|line| compare(before, line).prefix).max().unwrap_or_default();
    let prefix = &before[..shared];
    // A quote opens one of several string literals, which `escape` joins.
    if prefix.trim().is_empty() || prefix.ends_with(['"', '\'']) {
        return Cow::Borrowed(text);
    }

    let mut plain = text[..first_line].to_owned();
    for line in lines() {
        let found = compare(prefix, line);
        if found.prefix == prefix.len() {
            plain.push_str(if plain.ends_with('>') { "\n" } else { "" });
            plain.push_str(&line[found.line..]);
        } else if !is_foreign(line, found.tokens) {
            plain.extend(["\n", line]);
        }
    }
    Cow::Owned(plain)
}

/// Whether the line is another message that was logged in the middle of the dump.
fn is_foreign(line: &str, shared_tokens: usize) -> bool {
    let is_brief_logcat = matches!(line.as_bytes(), [b'V' | b'D' | b'I' | b'W' | b'E', b'/', ..]);
    (shared_tokens >= TIMESTAMP_TOKENS || is_brief_logcat) && !line.contains("bounds=") && !line.contains("hierarchy")
}

/// How far a line follows a prefix.
#[derive(Default)]
struct Shared {
    /// Bytes of the prefix, up to the end of its last whole word that matched.
    prefix: usize,
    /// The same place in the line.
    line: usize,
    /// Numbers and other characters that matched, in whole words or not.
    tokens: usize,
}

fn compare(prefix: &str, line: &str) -> Shared {
    let is_blank = |c: char| c == ' ' || c == '\t';
    let is_digit = |c: char| c.is_ascii_digit();
    let mut shared = Shared::default();
    let (mut wanted, mut rest) = (prefix, line);
    while let Some(first) = wanted.chars().next() {
        if is_blank(first) {
            let blanks = wanted.len() - wanted.trim_start_matches(is_blank).len();
            let found = rest.len() - rest.trim_start_matches(is_blank).len();
            wanted = &wanted[blanks..];
            // Padding varies inside a prefix, but blanks beyond its end belong to the dump.
            (shared.prefix, shared.line) = (prefix.len() - wanted.len(), line.len() - rest.len() + found.min(blanks));
            rest = &rest[found..];
            continue;
        }
        (wanted, rest) = match rest.strip_prefix(first) {
            _ if is_digit(first) && rest.starts_with(is_digit) => {
                (wanted.trim_start_matches(is_digit), rest.trim_start_matches(is_digit))
            }
            Some(rest) => (&wanted[first.len_utf8()..], rest),
            None => break,
        };
        shared.tokens += 1;
        if wanted.is_empty() {
            (shared.prefix, shared.line) = (prefix.len(), line.len() - rest.len());
        }
    }
    shared
}

pub(super) const QUOTES: [char; 3] = ['"', '\'', '`'];

/// Skips the seam in a string that is printed as one literal a line, as by Node's console and Python's `pprint`.
pub(super) fn next_literal(text: &str) -> Option<&str> {
    let rest = text.strip_prefix(QUOTES)?.trim_start_matches([' ', '+', '\r']).strip_prefix('\n')?;
    let rest = rest.trim_start_matches([' ', '\t', '+']);
    rest.strip_prefix('b').unwrap_or(rest).strip_prefix(QUOTES)
}
