//! How similar a label is to the instruction, in spelling and in meaning.
//!
//! These numbers mean the same on any screen in any language, which is why the model carries over from
//! generated screens to real ones.

use super::comparison::{self, COMPARISONS, LabelQuantities};
use super::label::parts;
use super::quantities::same_calendar_word;
use super::text::{EmbeddedWord, Text, spaced_identifier};
use crate::cpu::simd::add_scaled;
use crate::embedding::{Embedding, Script, Vector, WIDTH};
use crate::vectors::{dot, normalise};

/// Numbers for the label as a whole.
pub const SCORES: usize = 10;
/// Numbers for each word of the instruction: same spelling, closest word, closeness to the whole label.
pub const WORD_SCORES: usize = 3;

/// A label is read no further than this; a paragraph is known by its start.
const MAX_PARTS: usize = 12;
const MAX_WORDS_PER_PART: usize = 40;

pub struct Similarity {
    /// The label's meaning, of length 1 or zero.
    pub vector: Vector,
    pub part_count: usize,
    pub word_count: usize,
    pub scores: [f32; SCORES],
    pub by_word: Vec<[f32; WORD_SCORES]>,
    pub comparisons: [f32; COMPARISONS],
    pub quantities: LabelQuantities,
}

impl Similarity {
    /// Compares `label`, or the identifier `name` where there is no label.
    pub fn new(instruction: &Text, label: &str, name: &str, embedding: &Embedding) -> Self {
        let name = spaced_identifier(name);
        let label = if label.is_empty() { &name } else { label };
        let parts = parts(label).flat_map(str::lines).take(MAX_PARTS);
        let mut parts: Vec<Text> = parts.map(|part| Text::read(part, MAX_WORDS_PER_PART, embedding)).collect();
        parts.retain(|part| !part.words.is_empty());

        // Each part counts alike, however long, but for the first: it is usually the title.
        let mut vector = [0.0; WIDTH];
        for (index, part) in parts.iter().enumerate() {
            add_scaled(&mut vector, &part.vector, if index == 0 { 1.0 } else { 0.5 } * part.weight.min(1.0));
        }
        normalise(&mut vector);

        let label_words = || parts.iter().flat_map(|part| &part.words);
        let mut by_word: Vec<[f32; WORD_SCORES]> = (instruction.words.iter())
            .map(|word| {
                [
                    best(parts.iter().map(|part| spelled_in(word, part))),
                    best(label_words().map(|token| dot(&word.vector, &token.vector))),
                    dot(&word.vector, &vector),
                ]
            })
            .collect();
        // A time or a date counts as spelled out, however the label writes it.
        let (wanted, shown) = (&instruction.quantities, || parts.iter().map(|part| &part.quantities));
        let times =
            wanted.times.iter().filter(|time| shown().flat_map(|it| &it.times).any(|it| it.value == time.value));
        let dates =
            wanted.dates.iter().filter(|date| shown().flat_map(|it| &it.dates).any(|it| date.value.agrees(&it.value)));
        for word in times.flat_map(|time| time.words.clone()).chain(dates.flat_map(|date| date.words.clone())) {
            by_word[word][0] = 1.0;
        }
        let total_weight: f32 = instruction.words.iter().map(|word| word.weight).sum::<f32>().max(1e-3);
        let instruction_covered = |channel: usize| {
            let weighted = instruction.words.iter().zip(&by_word).map(|(word, scores)| word.weight * scores[channel]);
            weighted.sum::<f32>() / total_weight
        };
        let meanings: Vec<f32> = parts.iter().map(|part| dot(&instruction.vector, &part.vector)).collect();
        let covered: Vec<f32> = parts.iter().map(|part| share_spelled_in(part, instruction)).collect();
        let scores = [
            dot(&instruction.vector, &vector),
            best(parts.iter().map(|part| overlap(&part.trigrams, &instruction.trigrams))),
            best(parts.iter().map(|part| quoted_share(part, instruction))),
            instruction_covered(0),
            instruction_covered(1),
            meanings.first().copied().unwrap_or(0.0),
            best(meanings.iter().copied()),
            covered.first().copied().unwrap_or(0.0),
            best(covered.iter().copied()),
            best(parts.iter().map(|part| f32::from(quoted_share(part, instruction) > 0.0))),
        ];
        let (comparisons, quantities) = (comparison::compare(wanted, &parts), LabelQuantities::by(&parts));
        Self {
            comparisons,
            quantities,
            vector,
            part_count: parts.len(),
            word_count: label_words().count(),
            scores,
            by_word,
        }
    }

    /// Whether the instruction holds a whole part of the label.
    pub fn is_quoted(&self) -> bool {
        self.scores[9] > 0.0
    }

    /// How much of its best part the instruction spells.
    pub fn spelled_share(&self) -> f32 {
        self.scores[8]
    }

    /// One number for meaning and spelling together.
    pub fn overall(&self) -> f32 {
        (self.scores[0] + self.scores[1] + self.scores[2] + self.scores[3]) / 2.0
    }
}

pub fn best(scores: impl Iterator<Item = f32>) -> f32 {
    scores.fold(0.0, f32::max)
}

/// The cosine of two sorted sets.
fn overlap(a: &[u64], b: &[u64]) -> f32 {
    let shared = a.iter().filter(|gram| b.binary_search(gram).is_ok()).count();
    shared as f32 / ((a.len() * b.len()).max(1) as f32).sqrt()
}

/// 1 where `text` has the word, and less where it has one spelled nearly so.
fn spelled_in(token: &EmbeddedWord, text: &Text) -> f32 {
    let word = token.word.text.as_str();
    match token.word.script {
        // Two texts may be cut into words differently, so characters are compared.
        Script::Unspaced if text.concatenated.contains(word) => 1.0,
        Script::Unspaced => {
            let found = word.chars().filter(|&letter| text.concatenated.contains(letter)).count();
            0.7 * found as f32 / word.chars().count() as f32
        }
        Script::Letters if text.words.iter().any(|other| same_calendar_word(word, &other.word.text)) => 1.0,
        Script::Letters => {
            let nearest = best(text.words.iter().map(|other| overlap(&token.trigrams, &other.trigrams)));
            let in_compound = word.len() > 3 && text.concatenated.contains(word);
            if in_compound { nearest.max(0.7) } else { nearest * f32::from(nearest > 0.3) }
        }
        Script::Digits | Script::Symbol => {
            let is_same =
                |other: &EmbeddedWord| other.word.text.trim_start_matches('0') == word.trim_start_matches('0');
            f32::from(text.words.iter().any(is_same))
        }
    }
}

/// How much of `part`, by weight, the instruction spells.
fn share_spelled_in(part: &Text, instruction: &Text) -> f32 {
    let weight = |token: &EmbeddedWord| token.weight + 0.2;
    let spelled: f32 = part.content().map(|token| weight(token) * spelled_in(token, instruction)).sum();
    spelled / part.content().map(weight).sum::<f32>()
}

/// Where the instruction holds all of `part` in order, the share of it that this makes up; otherwise 0.
fn quoted_share(part: &Text, instruction: &Text) -> f32 {
    let mut edges = vec![0];
    for token in instruction.content() {
        let start = edges[edges.len() - 1];
        match token.word.script {
            Script::Unspaced => edges.extend(token.word.text.char_indices().map(|(i, c)| start + i + c.len_utf8())),
            _ => edges.push(start + token.word.text.len()),
        }
    }
    let quoted = edges.iter().any(|&start| {
        instruction.concatenated[start..].starts_with(&part.concatenated)
            && edges.contains(&(start + part.concatenated.len()))
    });
    if quoted { (part.concatenated.len() as f32 / instruction.concatenated.len().max(1) as f32).sqrt() } else { 0.0 }
}
