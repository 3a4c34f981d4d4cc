//! What stands in quotes.

use std::ops::Range;

use super::words::is_spaced_letter;

/// Each opening mark, and the marks that close it, the likeliest first.
const MARKS: [(char, &[char]); 8] = [
    ('"', &['"', '”']),
    ('“', &['”', '"', '“']),
    ('”', &['”']),
    ('＂', &['＂']),
    ('「', &['」']),
    ('『', &['』']),
    ('\'', &['\'', '’']),
    ('‘', &['’', '\'']),
];

#[derive(Clone, Debug)]
pub struct Quotation {
    /// With its marks.
    pub outer: Range<usize>,
    pub inner: Range<usize>,
}

/// Whether it is a quotation mark that cannot be an apostrophe.
pub fn is_double_quote(character: char) -> bool {
    "\"“”＂「」『』".contains(character)
}

/// The outermost quotations, in order.
pub fn quotations(text: &str) -> Vec<Quotation> {
    let mut found: Vec<Quotation> = Vec::new();
    for (at, mark) in text.char_indices() {
        let Some((_, closers)) = MARKS.iter().find(|(opener, _)| *opener == mark) else { continue };
        let is_single = !is_double_quote(mark);
        if found.last().is_some_and(|last| at < last.outer.end) || is_single && text[..at].ends_with(is_spaced_letter) {
            continue;
        }
        let start = at + mark.len_utf8();
        let closed_by = |closer: &char| {
            let mut ends = text[start..].match_indices(*closer).map(|(end, _)| start + end);
            let end = ends.find(|end| !is_single || !text[end + closer.len_utf8()..].starts_with(is_spaced_letter))?;
            Some(Quotation { outer: at..end + closer.len_utf8(), inner: start..end })
        };
        found.extend(closers.iter().find_map(closed_by));
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn apostrophes_are_no_quotes() {
        let quoted = |text: &'static str| Vec::from_iter(quotations(text).into_iter().map(|it| &text[it.inner]));
        assert_eq!(quoted("Text Ann's dad 'I'm late' or ‘it’s off’"), ["I'm late", "it’s off"]);
        assert_eq!(quoted("把「a」和“say \"hi\"”发给'妈妈'吧"), ["a", "say \"hi\"", "妈妈"]);
        assert!(quoted("the kids' toys, 'tis 5\" wide").is_empty());
    }
}
