//! Whether a call is made, or only spoken of. One that is made is a sentence by itself, or follows a label.

use super::tags::{ends_line, mark_at};

const STATEMENT_ENDS: [char; 4] = ['.', '!', '。', '！'];
const QUESTION_MARKS: [char; 2] = ['?', '？'];
const COLONS: [char; 2] = [':', '：'];
/// Their full stop ends no sentence.
const ABBREVIATIONS: [&str; 6] = ["e.g.", "i.e.", " eg.", " ie.", " vs.", ".."];
/// Words that negate their clause, and at the end of a line the next line too.
const OPEN_NEGATIONS: [&str; 3] = ["not", "never", "avoid"];
/// Words that negate only their own clause.
const CLOSED_NEGATIONS: [&str; 5] = ["cannot", "wrong", "incorrect", "instead", "dont"];
/// Like the open ones, but found inside words.
const NEGATION_PARTS: [&str; 10] = ["n't", "n’t", "不要", "不能", "不应", "不应该", "不该", "不可", "禁止", "避免"];
/// What a model says of a call that it does not make now.
const QUOTING_LABELS: [&str; 9] =
    ["previous action", "previous step", "last action", "example", "for instance", "上一步", "例如", "示例", "比如"];
const VERBS: [&str; 6] = ["do", "run", "call", "execute", "use", "perform"];
const VERB_PARTS: [&str; 3] = ["执行", "调用", "运行"];
const POINTERS: [&str; 2] = ["following", "below"];

/// Whether the last line of `prose` forbids or quotes a call that has the next line to itself.
///
/// A negation alone does not, since "I don't see it." is the usual reason for the call that follows.
pub fn rejects_next_call(prose: &str) -> bool {
    let line = prose.trim_end_matches(|c| c == '\n' || is_wrapping(c)).rsplit('\n').next().unwrap_or("").to_lowercase();
    let (clause, is_label) =
        (last_clause(line.trim_end_matches(COLONS).trim_end_matches(ends_sentence)), line.ends_with(COLONS));
    let words = Vec::from_iter(clause.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()));
    let breaks_off =
        line.rsplit(|c: char| !c.is_alphabetic()).next().is_some_and(|last| OPEN_NEGATIONS.contains(&last))
            || NEGATION_PARTS.iter().any(|it| line.ends_with(it));
    let after_negation = words.iter().skip_while(|word| !is_negation(word) && **word != "t");
    let has_verb =
        after_negation.clone().any(|word| VERBS.contains(word)) || VERB_PARTS.iter().any(|it| clause.contains(it));
    let points_on = is_label || after_negation.clone().any(|word| POINTERS.contains(word));
    breaks_off || (is_label && is_quoting(clause)) || (is_negative(clause) && has_verb && points_on)
}

fn is_quoting(label: &str) -> bool {
    QUOTING_LABELS.iter().any(|it| label.trim_end_matches(is_wrapping).ends_with(it))
}

fn last_clause(text: &str) -> &str {
    text.rsplit(|c| ends_sentence(c) || ",;，；".contains(c)).next().unwrap_or(text)
}

/// Whether a call may begin after `prose`, whose last line has words.
pub fn may_follow(prose: &str) -> bool {
    let line = prose.rsplit('\n').next().unwrap_or(prose).trim_end_matches(is_wrapping).to_lowercase();
    match line.strip_suffix(COLONS) {
        Some(label) => !is_negative(label) && !is_quoting(label),
        None if matches!(line.trim_start(), "-" | "•") => true,
        None => line.ends_with(ends_sentence) && !ABBREVIATIONS.iter().any(|it| line.ends_with(it)),
    }
}

/// As in "I must not do this:". Only the last clause counts.
fn is_negative(label: &str) -> bool {
    let clause = last_clause(label);
    clause.split(|c: char| !c.is_alphabetic()).any(is_negation)
        || NEGATION_PARTS.iter().any(|part| clause.contains(part))
}

/// The words with which a call's sentence goes on, if it does. `after` is all that follows the call.
pub fn continuation(after: &str) -> Option<&str> {
    let next = after.trim_start_matches(is_wrapping);
    let rest = next.trim_start_matches([';', ' ']);
    let is_end =
        ends_line(rest) || mark_at(rest).is_some() || rest.starts_with(STATEMENT_ENDS) || rest.starts_with('#');
    (!is_end).then_some(next)
}

fn is_negation(word: &str) -> bool {
    OPEN_NEGATIONS.iter().chain(&CLOSED_NEGATIONS).any(|it| *it == word)
}

fn ends_sentence(c: char) -> bool {
    STATEMENT_ENDS.contains(&c) || QUESTION_MARKS.contains(&c)
}

/// Spaces and Markdown.
fn is_wrapping(c: char) -> bool {
    c != '\n' && c.is_whitespace() || "`*".contains(c)
}
