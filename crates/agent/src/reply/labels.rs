//! The `Thought:` and `Action:` that head the parts of some models' replies.

const THOUGHT: &str = "Thought:";
pub const ACTION: &str = "Action:";

/// Whether `prose` starts with one of them.
pub fn opens(prose: &str) -> bool {
    [THOUGHT, ACTION].iter().any(|label| prose.starts_with(label))
}

/// Where each `Action:` stands that opens a line.
pub fn actions(text: &str) -> impl Iterator<Item = usize> {
    text.match_indices(ACTION).map(|(at, _)| at).filter(|&at| opens_line(&text[..at]))
}

fn opens_line(before: &str) -> bool {
    before.trim_end_matches([' ', '\t']).chars().next_back().is_none_or(|c| c == '\n')
}

/// `thought` with its label, and with no line that could be taken for the action's.
pub fn labelled(thought: &str) -> String {
    thought.split('\n').fold(THOUGHT.to_owned(), |text, line| {
        let goes_on = text == THOUGHT || line.trim_start().starts_with(ACTION);
        if goes_on { format!("{} {line}", text.trim_end()) } else { text + "\n" + line }
    })
}

/// `prose` without its `Thought:`.
pub fn thought(prose: &str) -> &str {
    prose.trim().strip_prefix(THOUGHT).unwrap_or(prose).trim()
}

/// The thought, and the sentence after `Action:` without the quotes that Qwen3-VL puts around it.
pub fn split(prose: &str) -> (&str, &str) {
    let Some(at) = actions(prose).last() else { return (thought(prose), "") };
    let summary = prose[at + ACTION.len()..].trim();
    let unquoted = summary.strip_prefix('"').and_then(|it| it.strip_suffix('"'));
    (thought(&prose[..at]), unquoted.filter(|it| !it.contains('"')).unwrap_or(summary))
}
