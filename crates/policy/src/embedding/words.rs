//! Splits text into words, in languages with spaces and without.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// The longest vocabulary word that is looked for in a script without spaces.
const MAX_UNSPACED_CHARS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Script {
    Letters,
    Digits,
    /// Chinese and Japanese, where only the vocabulary tells where a word ends.
    Unspaced,
    /// Punctuation, signs and emoji: one character a word.
    Symbol,
}

/// A word in its plain form, and where it stands in the text.
#[derive(Clone, Debug)]
pub struct Word {
    pub text: String,
    pub range: Range<usize>,
    pub script: Script,
}

/// The form under which a word is looked up and compared.
pub fn normalised(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    text.nfkc()
        .flat_map(char::to_lowercase)
        // Arabic is written with and without vowel marks, stretching and hamza.
        .filter(|letter| !matches!(letter, '\u{64b}'..='\u{652}' | '\u{640}'))
        .map(|letter| if matches!(letter, 'أ' | 'إ' | 'آ') { 'ا' } else { letter })
        .collect()
}

/// `None` for space and for what takes none.
pub fn script(letter: char) -> Option<Script> {
    match letter {
        '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{fe0f}' | '\u{feff}' => None,
        '\u{3040}'..='\u{30fa}' | '\u{30fc}' | '\u{3400}'..='\u{9fff}' => Some(Script::Unspaced),
        _ if letter.is_whitespace() || letter.is_control() => None,
        _ if letter.is_numeric() => Some(Script::Digits),
        _ if letter.is_alphabetic() || is_combining_mark(letter) => Some(Script::Letters),
        _ => Some(Script::Symbol),
    }
}

/// The words of `text`, where `is_known` tells what the vocabulary holds.
pub fn split(text: &str, is_known: impl Fn(&str) -> bool) -> impl Iterator<Item = Word> {
    let mut position = 0;
    std::iter::from_fn(move || {
        let (start, script) =
            text[position..].char_indices().find_map(|(i, letter)| Some((position + i, script(letter)?)))?;
        let rest = &text[start..];
        let (length, text) = match script {
            Script::Letters => spaced_word(rest, &is_known),
            Script::Digits => prefix(rest, run_length(rest, script)),
            Script::Unspaced => unspaced_word(rest, &is_known),
            Script::Symbol => prefix(rest, rest.ceil_char_boundary(1)),
        };
        position = start + length;
        Some(Word { text, range: start..position, script })
    })
}

fn prefix(text: &str, length: usize) -> (usize, String) {
    (length, normalised(&text[..length]))
}

fn run_length(text: &str, of: Script) -> usize {
    text.find(|letter| script(letter) != Some(of)).unwrap_or(text.len())
}

/// A run of letters; or two across a hyphen where the vocabulary has them as one, as "Wi-Fi" and "e-mail".
fn spaced_word(text: &str, is_known: impl Fn(&str) -> bool) -> (usize, String) {
    let (length, word) = prefix(text, run_length(text, Script::Letters));
    if let Some(after) = text[length..].strip_prefix(['-', '\u{2010}', '\u{2011}']) {
        let (second_length, second) = prefix(after, run_length(after, Script::Letters));
        let joined = format!("{word}{second}");
        if second_length > 0 && is_known(&joined) {
            return (text.len() - after.len() + second_length, joined);
        }
    }
    (length, word)
}

/// The longest known word that `text` starts with, or else its first character.
fn unspaced_word(text: &str, is_known: impl Fn(&str) -> bool) -> (usize, String) {
    let letters = text.char_indices().take_while(|&(_, letter)| script(letter) == Some(Script::Unspaced));
    let ends = letters.take(MAX_UNSPACED_CHARS).map(|(i, letter)| i + letter.len_utf8());
    let longest = ends.filter(|&end| is_known(&text[..end])).last();
    prefix(text, longest.unwrap_or(text.ceil_char_boundary(1)))
}

/// Hashes of the runs of three characters in `text`, its two ends included; sorted, each once.
pub fn trigrams(text: impl IntoIterator<Item = char>) -> Vec<u64> {
    let letters: Vec<char> = [' '].into_iter().chain(text).chain([' ']).collect();
    let pack = |window: &[char]| window.iter().fold(0, |hash, &letter| hash << 21 | u64::from(letter));
    let mut grams: Vec<u64> = letters.windows(3).map(pack).collect();
    grams.sort_unstable();
    grams.dedup();
    grams
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(text: &str, expected: &[&str]) {
        let known = |word: &str| ["wifi", "打开", "蓝牙"].contains(&word);
        assert_eq!(split(text, known).map(|word| word.text).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn splits_each_script_its_own_way() {
        check("Open Wi‑Fi, on-call 5G", &["open", "wifi", ",", "on", "-", "call", "5", "g"]);
        check("请打开蓝牙ＯＫ", &["请", "打开", "蓝牙", "ok"]);
        check("\u{200f}إِعدادات", &["اعدادات"]);
        check("wifi- \n", &["wifi", "-"]);
    }

    #[test]
    fn ranges_copy_the_original_spelling() {
        let text = "  type Éa@B.org";
        let words: Vec<Word> = split(text, |_| false).collect();
        assert_eq!(&text[words[1].range.start..words[5].range.end], "Éa@B.org");
    }
}
