//! Keeps text that is copied from between quotes inside them.

use std::ops::Range;

/// Each opening mark, and those that close it.
const PAIRS: [(char, &str); 10] = [
    ('"', "\""),
    ('\'', "'"),
    ('`', "`"),
    ('“', "”"),
    ('‘', "’"),
    ('„', "“”"),
    ('«', "»"),
    ('»', "«"),
    ('「', "」"),
    ('『', "』"),
];
/// These belong to a quoted text even if the span leaves them out.
const LEADING_SIGNS: [char; 9] = ['#', '@', '+', '-', '*', '$', '€', '£', '¥'];
/// Makes the sign before it an emoji, and is part of no word.
const EMOJI_SELECTOR: char = '\u{fe0f}';

/// The `span` of `task`. One that starts right after an opening quote stops at the closing quote.
pub fn copy(task: &str, span: Range<usize>) -> &str {
    let (before, rest) = task.split_at(task[..span.start].trim_end_matches(LEADING_SIGNS).len());
    let (before, rest) = if closing(before, rest).is_some() { (before, rest) } else { task.split_at(span.start) };
    let end = rest.len() - task[span.end..].trim_start_matches(EMOJI_SELECTOR).len();
    &rest[..closing(before, rest).filter(|&i| i > 0).map_or(end, |i| i.min(end))]
}

/// Where in `rest` the quote closes that the last character of `before` opens.
fn closing(before: &str, rest: &str) -> Option<usize> {
    let &(opener, closers) = PAIRS.iter().find(|(opener, _)| before.ends_with(*opener))?;
    let is_latin = |c: char| c.is_ascii_alphanumeric();
    if before[..before.len() - opener.len_utf8()].ends_with(is_latin) {
        return None;
    }
    let (mut depth, mut found) = (0, None);
    for (i, mark) in rest.char_indices().filter(|&(_, mark)| mark == opener || closers.contains(mark)) {
        let (left, right) = (&rest[..i], &rest[i + mark.len_utf8()..]);
        let starts_word = right.starts_with(char::is_alphanumeric);
        if matches!(mark, '\'' | '’') && left.ends_with(char::is_alphabetic) && right.starts_with(is_latin) {
            continue;
        }
        // A straight mark opens after a space; in Chinese, which has none, after the quote before it has closed.
        let follows_space = left.ends_with(char::is_whitespace) && right.starts_with(|c: char| !c.is_whitespace());
        let opens = !closers.contains(mark) || (mark == opener && (follows_space || (starts_word && found.is_some())));
        match (opens, depth) {
            (true, _) if found.is_some() => break,
            (true, _) => depth += 1,
            // The last is taken, since an earlier one may be the apostrophe of "kids' toys" or the sign for inches.
            (false, 0) => found = Some(i),
            (false, _) => depth -= 1,
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_span_stops_at_its_closing_quote() {
        // The span lies between the brackets.
        for (marked, expected) in [
            (r#"type "[On my way 🎉" into] the box"#, "On my way 🎉"),
            (r#"type "[50%" and then "C++]""#, "50%"),
            (r#"type "[Love ❤]️" here"#, "Love ❤️"),
            (r#"type "[say "hi" now" here]"#, r#"say "hi" now"#),
            ("type '[it's the kids' toys!' here]", "it's the kids' toys!"),
            ("type “[a “b” c?” here]", "a “b” c?"),
            ("输入「[你好!」然后]发送", "你好!"),
            (r#"输入"[好!"然后输入"再见]""#, "好!"),
            (r##"write "#[1 :)]" there"##, "#1 :)"),
            ("pay $[5] now", "5"),
            (r#"type "[one] two" here"#, "one"),
            (r#"type [a "b" c] here"#, r#"a "b" c"#),
            (r#"type "[never closed]"#, "never closed"),
            ("open Ann'[s and the kids' room]", "s and the kids' room"),
        ] {
            let span = marked.find('[').unwrap()..marked.find(']').unwrap() - 1;
            assert_eq!(copy(&marked.replace(['[', ']'], ""), span), expected, "{marked}");
        }
    }
}
