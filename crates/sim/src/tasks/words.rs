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
    let characters: Vec<(Range<usize>, char)> =
        text.char_indices().map(|(at, character)| (at..at + character.len_utf8(), narrow(character))).collect();
    let kind = |character: char| (character.is_alphanumeric(), character.is_ascii_digit());
    let word = |run: &[(Range<usize>, char)]| {
        let zeros = run[..run.len() - 1].iter().take_while(|(_, character)| *character == '0').count();
        let text = String::from_iter(run[zeros..].iter().map(|(_, character)| character));
        Word { text: text.to_lowercase(), range: run[0].0.start..run[run.len() - 1].0.end }
    };
    let is_one_word = |a: char, b: char| kind(a) == kind(b) && !is_cjk(a) && !is_cjk(b);
    characters.chunk_by(|a, b| is_one_word(a.1, b.1)).filter(|run| run[0].1.is_alphanumeric()).map(word).collect()
}

/// The ASCII for a full-width digit, letter, mark or space.
pub fn narrow(character: char) -> char {
    match character {
        '\u{ff01}'..='\u{ff5e}' => char::from((u32::from(character) - 0xfee0) as u8),
        '\u{3000}' => ' ',
        _ => character,
    }
}

/// Whether it is a letter or digit of a script that has spaces between its words.
pub fn is_spaced_letter(character: char) -> bool {
    character.is_alphanumeric() && !is_cjk(character)
}

pub fn has_chinese(text: &str) -> bool {
    text.chars().map(narrow).any(|character| is_cjk(character) && character.is_alphabetic())
}

pub fn is_cjk(character: char) -> bool {
    character >= '\u{2e80}'
}

/// Whether `word`, in lower case, is one that people swap for another or leave out.
pub fn is_article(word: &str) -> bool {
    ["a", "an", "the", "my", "的"].contains(&word)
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
        assert!(
            same("Wi-Fi", "wifi") && same("09:05 AM", "9.05am") && same("Café", "CAFÉ!") && same("１５：３０", "15:30")
        );
        assert!(!same("1:15", "11:05") && !same("10", "1"));
    }
}
