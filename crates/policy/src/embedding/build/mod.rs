//! Makes the embedding file: choose words, ask pretrained sentence models for their vectors, reduce the
//! width, tune on the vocabulary of phone interfaces, and quantise.

mod corpus;
mod progress;
mod reduce;
mod teacher;
mod tune;
mod vocabulary;

pub use corpus::{Corpus, Meaning};
use progress::Progress;
use teacher::Teacher;
use vocabulary::Vocabulary;

use super::{FILE_KIND, Vector, WIDTH, ZERO_POINT};
use crate::Error;
use crate::checkpoint::ModelWriter;
use crate::vectors::dot;

/// Puts 50 languages in one space.
const MULTILINGUAL: &str = "paraphrase-multilingual-MiniLM-L12-v2";
/// Knows better which English words share a topic, and lists whole English words.
const ENGLISH: &str = "all-MiniLM-L6-v2";

/// Builds the bytes of an embedding file. It downloads two sentence models (560 MB) into the hub's cache.
pub fn build_embedding(corpus: &Corpus, progress: Progress) -> Result<Vec<u8>, Error> {
    progress("Downloading the sentence models", 0, 2);
    let multilingual = Teacher::fetch(MULTILINGUAL)?;
    progress("Downloading the sentence models", 1, 2);
    let english = Teacher::fetch(ENGLISH)?;

    let vocabulary = Vocabulary::choose(corpus, &multilingual, &english);
    let all_words: Vec<&str> = vocabulary.words().collect();
    let every_language = multilingual.encode(&all_words, progress)?;
    let english_only = english.encode(&all_words[..vocabulary.english_words], progress)?;
    let mut vectors = reduce::to_width(every_language, english_only);
    for (vector, word) in vectors.iter_mut().zip(&all_words) {
        let weight = sif_weight(multilingual.frequency(word));
        vector.iter_mut().for_each(|value| *value *= weight);
    }
    // A pair starts out meaning nothing beyond its two words.
    vectors.resize(vocabulary.entries.len(), [0.0; WIDTH]);
    Ok(write(&vocabulary.entries, &tune::contrastive(&vectors, &vocabulary, corpus, progress)))
}

/// Smooth inverse frequency: near 0 for "the", near 1 for "bluetooth".
fn sif_weight(frequency: f32) -> f32 {
    const HALF_WEIGHT_AT: f32 = 1e-4;
    (HALF_WEIGHT_AT / (HALF_WEIGHT_AT + frequency)).max(0.1)
}

fn write(entries: &[String], vectors: &[Vector]) -> Vec<u8> {
    // The step that loses least of a normal distribution in 16 levels is 0.335 standard deviations.
    let scales: Vec<f32> = vectors.iter().map(|vector| 0.335 * (dot(vector, vector) / WIDTH as f32).sqrt()).collect();
    let codes = vectors.iter().zip(&scales).flat_map(|(vector, &scale)| {
        let code = move |value: f32| (value / scale + ZERO_POINT).round().clamp(0.0, 15.0) as u8;
        vector.as_chunks().0.iter().map(move |&[low, high]| code(low) | code(high) << 4)
    });
    let words = entries.join("\n").into_bytes();
    let mut writer = ModelWriter::default();
    writer.add_bytes("words", &[words.len()], words);
    writer.add_bytes("codes", &[vectors.len(), WIDTH / 2], codes.collect());
    writer.add_floats("scales", &[vectors.len()], &scales);
    writer.finish(FILE_KIND, None)
}
