//! Frozen word vectors. A text's vector is the sum of its words', and a vector's length is its word's weight.

#[cfg(feature = "native")]
pub mod build;
mod words;

use std::collections::HashMap;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
#[cfg(test)]
pub use words::split as split_words;
pub use words::{Script, Word, trigrams};

use crate::Error;
use crate::checkpoint::ModelFile;
use crate::cpu::simd::add_scaled;
use crate::vectors::normalise;

pub const WIDTH: usize = 192;
pub type Vector = [f32; WIDTH];

const FILE_KIND: &str = "embedding";

/// Values are stored in 4 bits, as `(code - ZERO_POINT) * scale`.
const ZERO_POINT: f32 = 7.5;

/// Longer runs of letters are identifiers, in which no words are looked for.
const MAX_COMPOUND_CHARS: usize = 32;

/// The vocabulary, which also holds set pairs of words such as "turn off", and its vectors.
pub struct Embedding {
    rows: HashMap<String, usize>,
    codes: Vec<[u8; WIDTH / 2]>,
    scales: Vec<f32>,
    fingerprint: String,
    /// What it was loaded from, for a trainer to store beside new weights.
    #[cfg(feature = "native")]
    file: Vec<u8>,
}

impl Embedding {
    pub fn load(bytes: &[u8]) -> Result<Self, Error> {
        let file = ModelFile::open(FILE_KIND, bytes)?;
        let words = str::from_utf8(file.tensor("words")?.data()).map_err(|cause| file.damaged(cause))?;
        let count = words.split('\n').count();
        let codes = file.tensor("codes")?.data();
        if codes.len() != count * WIDTH / 2 {
            return Err(file.damaged("its words and vectors differ in number"));
        }
        Ok(Self {
            rows: words.split('\n').map(str::to_owned).zip(0..).collect(),
            codes: codes.as_chunks().0.to_vec(),
            scales: file.floats("scales", &[count])?,
            fingerprint: file.embedding_fingerprint().map_or_else(|| fingerprint(bytes), str::to_owned),
            #[cfg(feature = "native")]
            file: bytes.to_vec(),
        })
    }

    #[cfg(feature = "native")]
    pub fn file(&self) -> &[u8] {
        &self.file
    }

    /// Tells this embedding from any other, so that weights are never run with the wrong one.
    pub fn fingerprint(&self) -> &str {
        &self.fingerprint
    }

    pub fn knows(&self, word: &str) -> bool {
        self.rows.contains_key(word)
    }

    pub fn words(&self, text: &str) -> impl Iterator<Item = Word> {
        words::split(text, |word| self.knows(word))
    }

    /// A word's vector. An unseen word gets those of the known words inside it, plus its hashed spelling.
    pub fn word(&self, word: &Word) -> Vector {
        self.stored(&word.text).unwrap_or_else(|| {
            let letters: Vec<char> = word.text.chars().take(MAX_COMPOUND_CHARS).collect();
            let mut vector = [0.0; WIDTH];
            let covered = match word.script {
                Script::Letters => self.add_known_parts(&letters, letters.len(), &mut vector),
                _ => 0.0,
            };
            let weight = if word.script == Script::Symbol { 0.2 } else { 1.0 - 0.7 * covered };
            add_scaled(&mut vector, &hashed_spelling(&letters), weight);
            vector
        })
    }

    /// What two neighbouring words mean together beyond their sum.
    pub fn pair(&self, first: &Word, second: &Word) -> Option<Vector> {
        self.stored(&pair_key(first, second))
    }

    fn stored(&self, key: &str) -> Option<Vector> {
        let row = *self.rows.get(key)?;
        let (codes, scale) = (&self.codes[row], self.scales[row]);
        let mut vector = [0.0; WIDTH];
        for (pair, code) in vector.as_chunks_mut().0.iter_mut().zip(codes) {
            *pair = [code & 15, code >> 4].map(|code| (f32::from(code) - ZERO_POINT) * scale);
        }
        Some(vector)
    }

    /// Adds the longest known word inside `letters`, then those on either side of it, each by its share of
    /// `whole` letters. That covers inflections and compounds. Returns the share covered.
    fn add_known_parts(&self, letters: &[char], whole: usize, sum: &mut Vector) -> f32 {
        // Three Latin letters make a word by chance too often; an Arabic root has just three.
        let shortest = if letters.first().is_some_and(char::is_ascii) { 4 } else { 3 };
        for length in (shortest..=letters.len()).rev() {
            for (start, part) in letters.windows(length).enumerate() {
                if let Some(vector) = self.stored(&String::from_iter(part)) {
                    let share = length as f32 / whole as f32;
                    add_scaled(sum, &vector, share);
                    let before = self.add_known_parts(&letters[..start], whole, sum);
                    return share + before + self.add_known_parts(&letters[start + length..], whole, sum);
                }
            }
        }
        0.0
    }
}

/// FNV-1a: the standard library's hasher may change between Rust releases.
fn fingerprint(file: &[u8]) -> String {
    let add = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
    format!("{:016x}", file.iter().fold(0xcbf2_9ce4_8422_2325, add))
}

fn pair_key(first: &Word, second: &Word) -> String {
    [&first.text, " ", &second.text].concat()
}

/// A unit vector that is close for words that share trigrams, and unrelated to any other.
fn hashed_spelling(letters: &[char]) -> Vector {
    let mut vector = [0.0; WIDTH];
    for gram in trigrams(letters.iter().copied()) {
        let mut bits = ChaCha8Rng::seed_from_u64(gram);
        for values in vector.chunks_mut(64) {
            let signs = bits.next_u64();
            values.iter_mut().enumerate().for_each(|(i, value)| *value += (signs >> i & 1) as f32 - 0.5);
        }
    }
    normalise(&mut vector);
    vector
}
