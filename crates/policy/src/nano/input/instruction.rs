//! The features of the instruction's words.

use super::Features;
use super::matching::{Likeness, WORD_SCORES, best};
use super::text::Text;
use crate::embedding::{Embedding, Script, WIDTH};

pub const WORD_FEATURES: usize = WIDTH + WORD_SCORES + 25;

const QUOTE_MARKS: &str = "\"'`“”‘’«»「」『』„";

/// `[words, WORD_FEATURES]`, where `text` is `instruction` as read, and `items` is how each item is like it.
pub fn describe(instruction: &str, text: &Text, items: &[Likeness], embedding: &Embedding) -> Vec<f32> {
    let mut features = Features::default();
    let count = text.tokens.len();
    let mut quoted = false;
    for (index, token) in text.tokens.iter().enumerate() {
        let word = &token.word;
        let (before, after) = (&instruction[..word.range.start], &instruction[word.range.end..]);
        let in_a_word = before.ends_with(|c: char| c.is_ascii_alphabetic()) && after.starts_with(char::is_alphabetic);
        let is_quote_mark = QUOTE_MARKS.contains(&word.text) && !in_a_word;
        quoted ^= is_quote_mark;

        features.extend(token.vector.map(|value| 6.0 * value));
        features.extend((0..WORD_SCORES).map(|score| 2.0 * best(items.iter().map(|item| item.by_word[index][score]))));
        let matched_items = items.iter().filter(|item| item.by_word[index][0] > 0.9).count();
        features.extend([token.weight.min(3.0), (matched_items as f32).ln_1p()]);
        features.extend([index as f32 / count as f32, (count as f32).ln() / 2.0]);
        features.one_hot(index, 6);
        features.one_hot(count - 1 - index, 4);
        for script in [Script::Letters, Script::Digits, Script::Unspaced, Script::Symbol] {
            features.flag(word.script == script);
        }
        features.flag(is_quote_mark);
        features.flag(quoted && !is_quote_mark);
        features.flag(instruction[word.range.clone()].starts_with(char::is_uppercase));
        features.flag(embedding.knows(&word.text));
        features.flag(before.ends_with(char::is_whitespace));
        features.flag(after.starts_with(char::is_whitespace));
        features.flag(text.tokens[..index].iter().any(|earlier| [",", ":"].contains(&earlier.word.text.as_str())));
    }
    features.0
}
