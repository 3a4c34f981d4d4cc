//! Whether a call is made, or only spoken of. One that is made is a sentence by itself, or follows a label.

use super::marks::{ends_line, mark_at};

const SENTENCE_ENDS: [char; 6] = ['.', '!', '?', '。', '！', '？'];
const COLONS: [char; 2] = [':', '：'];
/// Their full stop ends no sentence.
const ABBREVIATIONS: [&str; 6] = ["e.g.", "i.e.", " eg.", " ie.", " vs.", ".."];
const NEGATIONS: [&str; 8] = ["not", "never", "cannot", "avoid", "wrong", "incorrect", "instead", "dont"];
const NEGATION_PARTS: [&str; 9] = ["n't", "n’t", "不要", "不能", "不应", "不该", "不可", "禁止", "避免"];

/// Whether a call may begin after `prose`, whose last line has words.
pub fn may_follow(prose: &str) -> bool {
    let line = prose.rsplit('\n').next().unwrap_or(prose).trim_end_matches(is_wrapping).to_lowercase();
    match line.strip_suffix(COLONS) {
        Some(label) => !is_negative(label),
        None if matches!(line.trim_start(), "-" | "•") => true,
        None => line.ends_with(SENTENCE_ENDS) && !ABBREVIATIONS.iter().any(|it| line.ends_with(it)),
    }
}

/// As in "I must not do this:". Only the last clause counts.
fn is_negative(label: &str) -> bool {
    let clause = label.rsplit(|c| SENTENCE_ENDS.contains(&c) || ",;，；".contains(c)).next().unwrap_or(label);
    clause.split(|c: char| !c.is_alphabetic()).any(|word| NEGATIONS.contains(&word))
        || NEGATION_PARTS.iter().any(|part| clause.contains(part))
}

/// The words with which a call's sentence goes on, if it does. `after` is all that follows the call.
pub fn continuation(after: &str) -> Option<&str> {
    let next = after.trim_start_matches(is_wrapping);
    let rest = next.trim_start_matches([';', ' ']);
    let is_end = ends_line(rest) || mark_at(rest).is_some() || rest.starts_with(['.', '!', '。', '！', '#']);
    (!is_end).then_some(next)
}

/// Spaces and Markdown.
fn is_wrapping(c: char) -> bool {
    c != '\n' && c.is_whitespace() || "`*".contains(c)
}
