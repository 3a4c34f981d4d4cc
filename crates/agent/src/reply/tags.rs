//! The tags and special tokens that give a conversation its structure.

pub const FENCE: &str = "```";
pub const THOUGHT_OPENERS: [&str; 2] = ["<think>", "<thinking>"];
pub const THOUGHT_CLOSERS: [&str; 2] = ["</think>", "</thinking>"];
pub const ANSWER_OPENERS: [&str; 2] = ["<answer>", "<ans>"];
/// What a model goes on to say after one of these is not its answer.
pub const STOPS: [&str; 4] = ["</answer>", "</ans>", "<|user|>", "<|observation|>"];

/// The marks whose names have neither a bar nor an underscore.
const PLAIN_NAMES: [&str; 15] = [
    "think", "thinking", "answer", "ans", "analysis", "image", "img", "video", "audio", "s", "bos", "eos", "sop",
    "eop", "pad",
];
const LONGEST_NAME: usize = 40;

/// The mark that `text` starts with, such as `</answer>`, `<|im_end|>` or `<end_of_turn>`.
pub fn mark_at(text: &str) -> Option<&str> {
    let inside = text.strip_prefix('<')?;
    let is_name = |c: char| c.is_ascii_alphanumeric() || "/_-|｜▁".contains(c);
    let (end, _) = inside.char_indices().take(LONGEST_NAME).find(|&(_, c)| !is_name(c)).filter(|&(_, c)| c == '>')?;
    let name = inside[..end].trim_start_matches('/');
    (name.contains(['|', '｜', '_']) || PLAIN_NAMES.contains(&name)).then(|| &text[..end + 2])
}

/// The text before the first of `marks`, and the text after it.
pub fn split_at_mark<'a>(text: &'a str, marks: &[&str]) -> Option<(&'a str, &'a str)> {
    text.match_indices('<').find_map(|(at, _)| {
        let (before, rest) = text.split_at(at);
        Some((before, marks.iter().find_map(|mark| rest.strip_prefix(mark))?))
    })
}

/// Whether a stop comes next.
pub fn stops(rest: &str) -> bool {
    mark_at(skip_wrapping(rest, char::is_whitespace)).is_some_and(|mark| STOPS.contains(&mark))
}

/// Whether the answer has no more words.
pub fn ends_reply(rest: &str) -> bool {
    stops(rest) || skip_wrapping(rest, char::is_whitespace).is_empty()
}

/// Whether this line has no more words.
pub fn ends_line(rest: &str) -> bool {
    stops(rest) || skip_wrapping(rest, |c| matches!(c, ' ' | '\t' | '\r')).chars().next().is_none_or(|c| c == '\n')
}

/// The text after any run of spaces, Markdown, full stops, and marks that are no stops.
fn skip_wrapping(mut text: &str, is_space: fn(char) -> bool) -> &str {
    loop {
        text = text.trim_start_matches(|c| is_space(c) || "`*.。".contains(c));
        match mark_at(text).filter(|mark| !STOPS.contains(mark)) {
            Some(mark) => text = &text[mark.len()..],
            None => return text,
        }
    }
}
