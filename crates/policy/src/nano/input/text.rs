//! An instruction or a label, read once into the forms that matching needs.

use super::quantities::Quantities;
use crate::cpu::simd::add_scaled;
use crate::embedding::{Embedding, Script, Vector, WIDTH, Word, trigrams};
use crate::vectors::normalise;

pub struct EmbeddedWord {
    pub word: Word,
    /// Of length 1.
    pub vector: Vector,
    pub weight: f32,
    pub trigrams: Vec<u64>,
}

pub struct Text {
    pub words: Vec<EmbeddedWord>,
    /// The meaning of the whole, of length 1; zero for an empty text.
    pub vector: Vector,
    pub weight: f32,
    /// The plain words run together without symbols, so that "Wi-Fi", "wi fi" and "WIFI" are the same.
    pub concatenated: String,
    pub trigrams: Vec<u64>,
    pub quantities: Quantities,
}

impl Text {
    pub fn read(text: &str, most_words: usize, embedding: &Embedding) -> Self {
        let mut words: Vec<EmbeddedWord> = Vec::new();
        let mut vector = [0.0; WIDTH];
        for word in embedding.words(text).take(most_words) {
            let mut own = embedding.word(&word);
            add_scaled(&mut vector, &own, 1.0);
            if let Some(pair) = words.last().and_then(|last| embedding.pair(&last.word, &word)) {
                add_scaled(&mut vector, &pair, 1.0);
            }
            let weight = normalise(&mut own);
            words.push(EmbeddedWord { trigrams: trigrams(word.text.chars()), word, vector: own, weight });
        }
        let weight = normalise(&mut vector);
        let quantities = Quantities::of(&words.iter().map(|token| &token.word).collect::<Vec<_>>());
        let mut text = Self { quantities, words, vector, weight, concatenated: String::new(), trigrams: Vec::new() };
        text.concatenated = text.content().map(|token| token.word.text.as_str()).collect();
        text.trigrams = trigrams(text.concatenated.chars());
        text
    }

    /// The tokens that are no symbols; or all, where symbols are all there is, as on a "+" key.
    pub fn content(&self) -> impl Iterator<Item = &EmbeddedWord> {
        let only_symbols = self.words.iter().all(|token| token.word.script == Script::Symbol);
        self.words.iter().filter(move |token| only_symbols || token.word.script != Script::Symbol)
    }
}

/// The words of an identifier: "btnSearch_go" is "btn Search_go", and splitting does the rest.
pub fn spaced_identifier(name: &str) -> String {
    let mut spaced = String::new();
    for letter in name.chars() {
        if letter.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(if letter == '_' { ' ' } else { letter });
    }
    spaced
}
