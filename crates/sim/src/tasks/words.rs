//! Text as words, so that letter case, spacing and punctuation make no difference.

use std::ops::Range;

#[derive(Clone, Debug)]
pub struct Word {
    /// In lower case, and a number without its leading zeros.
    pub text: String,
    pub range: Range<usize>,
}

/// The runs of letters and the runs of digits. Chinese has no spaces, so each of its characters is a word.
pub fn words(text: &str) -> Vec<Word> {
    let characters: Vec<(usize, char)> = text.char_indices().collect();
    let kind = |character: char| (character.is_alphanumeric(), character.is_ascii_digit());
    let word = |run: &[(usize, char)]| {
        let (last, character) = run[run.len() - 1];
        let range = run[0].0..last + character.len_utf8();
        let zeros = run[..run.len() - 1].iter().take_while(|(_, character)| *character == '0').count();
        Word { text: text[range.start + zeros..range.end].to_lowercase(), range }
    };
    let is_one_word = |a: char, b: char| kind(a) == kind(b) && !is_cjk(a) && !is_cjk(b);
    characters.chunk_by(|a, b| is_one_word(a.1, b.1)).filter(|run| run[0].1.is_alphanumeric()).map(word).collect()
}

pub fn is_cjk(character: char) -> bool {
    character >= '\u{2e80}'
}

/// Whether `word`, in lower case, is one that people swap for another or leave out.
pub fn is_article(word: &str) -> bool {
    ["a", "an", "the", "my"].contains(&word)
}

/// It is equal for texts that say the same, as `wifi` and `Wi-Fi` do.
pub fn spelling(text: &str) -> String {
    // Numbers stay apart, so that 1:15 is not 11:5.
    let spell = |word: Word| if word.text.starts_with(char::is_numeric) { word.text + "#" } else { word.text };
    words(text).into_iter().map(spell).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn case_spacing_and_leading_zeros_make_no_difference() {
        let same = |a, b| spelling(a) == spelling(b);
        assert!(same("Wi-Fi", "wifi") && same("09:05 AM", "9.05am") && same("Café", "CAFÉ!"));
        assert!(!same("1:15", "11:05") && !same("10", "1"));
    }
}
