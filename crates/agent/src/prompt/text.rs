//! Other people's words inside a prompt.

use crate::reply::quoting::opens_tag;
use crate::reply::tags::mark_at;

/// A `<` and a zero-width space: it reads the same, and starts no token.
const BROKEN_OPENER: &str = "<\u{200b}";

/// `words` with every tag and special token in them made plain text.
///
/// A server's tokenizer takes `<|user|>` or `<image>` for the real thing wherever it stands, so a web page could
/// otherwise speak as the user. All other text stays as it is.
pub fn escape_special_tokens(words: &str) -> String {
    escape_special_tokens_except(words, &[])
}

/// Like [`escape_special_tokens`], but the marks in `kept` stay marks.
pub fn escape_special_tokens_except(words: &str, kept: &[&str]) -> String {
    let mut text = String::with_capacity(words.len());
    for (at, c) in words.char_indices() {
        match mark_at(&words[at..]) {
            Some(mark) if !kept.contains(&mark) => text.push_str(BROKEN_OPENER),
            _ => text.push(c),
        }
    }
    text
}

/// `words` with all that could start a tag made plain text, for XML that has no escapes.
pub fn break_tags(words: &str) -> String {
    let is_tag = |at: usize| opens_tag(&words[at..]) || mark_at(&words[at..]).is_some();
    words.char_indices().map(|(at, c)| if is_tag(at) { BROKEN_OPENER } else { &words[at..at + c.len_utf8()] }).collect()
}

/// Undoes [`escape_special_tokens`] and [`break_tags`] in words that a model has copied.
pub fn restore(copied: &str) -> String {
    copied.replace(BROKEN_OPENER, "<")
}

/// `words` on one line, cut after `most` characters.
pub fn one_line(words: &str, most: usize) -> String {
    let line = words.split_whitespace().collect::<Vec<_>>().join(" ");
    line.char_indices().nth(most).map(|(end, _)| format!("{}…", &line[..end])).unwrap_or(line)
}
