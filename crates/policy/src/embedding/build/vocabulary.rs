//! Chooses the words that get a vector, within the size that the shipped files may have.

use std::collections::{BTreeMap, HashMap};
use std::ops::RangeInclusive;

use super::corpus::Corpus;
use super::teacher::Teacher;
use crate::embedding::words::{normalised, script, split};
use crate::embedding::{Script, Word, pair_key};

/// How many of the multilingual model's commonest words each script gets, by its first letter.
const SCRIPT_QUOTAS: [(RangeInclusive<char>, usize); 7] = [
    ('a'..='\u{24f}', 6000),
    ('\u{400}'..='\u{4ff}', 2500),
    ('\u{620}'..='\u{64a}', 3500),
    ('\u{900}'..='\u{97f}', 1000),
    ('\u{3040}'..='\u{30ff}', 1000),
    ('\u{4e00}'..='\u{9fff}', 13000),
    ('\u{ac00}'..='\u{d7af}', 1200),
];

const MAX_PAIRS: usize = 3000;

/// A Chinese or Japanese label this short is one word.
const MAX_ONE_WORD_LABEL_CHARS: usize = 3;

/// English words first, then other words, then pairs.
#[derive(Default)]
pub struct Vocabulary {
    pub entries: Vec<String>,
    pub english_words: usize,
    word_count: usize,
    rows: HashMap<String, usize>,
}

impl Vocabulary {
    pub fn choose(corpus: &Corpus, multilingual: &Teacher, english: &Teacher) -> Self {
        let mut vocabulary = Self::default();
        let is_english = |piece: &String| piece.bytes().all(|byte| byte.is_ascii_lowercase());
        vocabulary.add(english.pieces().into_iter().filter(is_english));
        vocabulary.add((0..=100).map(|number: u32| number.to_string()));
        // Words that hyphens must not split, and that the English list lacks.
        vocabulary.add(["wifi", "ebook"].map(str::to_owned));
        vocabulary.english_words = vocabulary.entries.len();

        let pieces: Vec<String> = multilingual.pieces().iter().filter_map(|piece| whole_word(piece)).collect();
        for (letters, quota) in SCRIPT_QUOTAS {
            let in_script = pieces.iter().filter(|word| word.starts_with(|letter| letters.contains(&letter)));
            let new: Vec<String> = in_script.filter(|word| !vocabulary.knows(word)).take(quota).cloned().collect();
            vocabulary.add(new);
        }

        let labels = corpus.meanings.iter().flat_map(|meaning| &meaning.labels);
        let short = |label: &&String| label.chars().count() <= MAX_ONE_WORD_LABEL_CHARS;
        vocabulary.add(labels.clone().filter(short).filter(|label| is_all(label, Script::Unspaced)).cloned());
        let paired = labels.chain(corpus.meanings.iter().flat_map(|meaning| &meaning.requests));
        for text in paired.clone().chain(&corpus.frames).chain(&corpus.other_texts) {
            let words = vocabulary.split(text).into_iter().filter(|word| word.script != Script::Digits);
            vocabulary.add(words.map(|word| word.text));
        }
        vocabulary.word_count = vocabulary.entries.len();
        vocabulary.add(vocabulary.commonest_pairs(paired));
        vocabulary
    }

    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.entries[..self.word_count].iter().map(String::as_str)
    }

    /// The rows whose vectors add up to that of `text`.
    pub fn rows_of(&self, text: &str) -> Vec<usize> {
        let words = self.split(text);
        let pairs = words.windows(2).map(|pair| pair_key(&pair[0], &pair[1]));
        let keys = words.iter().map(|word| word.text.clone()).chain(pairs);
        keys.filter_map(|key| self.rows.get(&key).copied()).collect()
    }

    fn knows(&self, word: &str) -> bool {
        self.rows.contains_key(word)
    }

    fn split(&self, text: &str) -> Vec<Word> {
        split(text, |word| self.knows(word)).collect()
    }

    fn add(&mut self, entries: impl IntoIterator<Item = String>) {
        for entry in entries {
            if !entry.is_empty() && !self.knows(&entry) {
                self.rows.insert(entry.clone(), self.entries.len());
                self.entries.push(entry);
            }
        }
    }

    fn commonest_pairs<'a>(&self, texts: impl Iterator<Item = &'a String>) -> Vec<String> {
        let mut counts = BTreeMap::new();
        for text in texts {
            for pair in self.split(text).windows(2) {
                *counts.entry(pair_key(&pair[0], &pair[1])).or_insert(0) += 1;
            }
        }
        let mut pairs: Vec<(String, usize)> = counts.into_iter().filter(|&(_, count)| count >= 3).collect();
        pairs.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        pairs.into_iter().take(MAX_PAIRS).map(|(pair, _)| pair).collect()
    }
}

fn is_all(text: &str, of: Script) -> bool {
    text.chars().all(|letter| script(letter) == Some(of))
}

/// A SentencePiece token as a word, unless it can only continue one. "▁" marks the start of a word.
fn whole_word(piece: &str) -> Option<String> {
    match piece.strip_prefix('▁') {
        Some(word) if is_all(word, Script::Letters) || is_all(word, Script::Unspaced) => Some(normalised(word)),
        None if is_all(piece, Script::Unspaced) => Some(piece.to_owned()),
        _ => None,
    }
}
