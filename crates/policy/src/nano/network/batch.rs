//! Packs the tokens of several turns into matrices.

use std::ops::Range;
use std::sync::Arc;

use burn::tensor::{Device, Tensor};

use super::context::WINDOW;
use crate::nano::input::{F16Vec, PromptFeatures, WORD_SCORES};
use crate::nano::sizes::Sizes;
use crate::ops::{Segment, SparseMatrix};
use crate::tensors::upload;

/// The rows of all turns follow each other, and each sparse matrix names rows of the same turn.
pub struct Batch {
    /// `[turns, global features]`
    pub globals: Tensor<2>,
    /// `[words, word features]`
    pub words: Tensor<2>,
    /// `[items, item features]`
    pub items: Tensor<2>,
    /// For each word, its turn.
    pub turn_of_word: Arc<SparseMatrix>,
    /// For each item, its turn.
    pub turn_of_item: Arc<SparseMatrix>,
    /// For each turn, the sum of its words.
    pub words_of_turn: Arc<SparseMatrix>,
    /// Two rows for each word: the one before it and the one after.
    pub adjacent_words: Arc<SparseMatrix>,
    /// For each word, a row for each word of its [`WINDOW`].
    pub word_windows: Arc<SparseMatrix>,
    /// [`WORD_SCORES`] rows for each item: the words, weighted by that score.
    pub by_word: Arc<SparseMatrix>,
    /// For each item, the mean of the words that it spells.
    pub spelled_words: Arc<SparseMatrix>,
    /// For each item a row for itself, and one for each neighbour.
    pub surroundings: Arc<SparseMatrix>,
    /// Takes all global tokens, then all words, then all items, and puts each turn's tokens together.
    pub by_turn: Arc<SparseMatrix>,
    /// The words of each turn.
    pub word_segments: Arc<[Segment]>,
    /// The tokens of each turn, after `by_turn`.
    pub segments: Arc<[Segment]>,
}

impl Batch {
    pub fn new(turns: &[&PromptFeatures], sizes: Sizes, device: &Device) -> Self {
        let (words, items) = (spans(turns, |it| it.word_count), spans(turns, PromptFeatures::item_count));
        let turn_index = |spans: &[Range<usize>]| {
            SparseMatrix::gather(spans.iter().enumerate().flat_map(|(turn, span)| span.clone().map(move |_| turn)))
        };
        let first_item = turns.len() + words.last().map_or(0, |span| span.end);
        let by_turn = (0..turns.len()).flat_map(|turn| {
            let words = words[turn].clone().map(|word| turns.len() + word);
            [turn].into_iter().chain(words).chain(items[turn].clone().map(move |item| first_item + item))
        });
        let [mut words_of_turn, mut adjacent_words, mut word_windows, mut by_word, mut spelled_words, mut surroundings] =
            <[SparseMatrix; 6]>::default();
        for ((turn, words), items) in turns.iter().zip(&words).zip(&items) {
            words_of_turn.push_sum(words.clone());
            push_windows(&mut adjacent_words, words, &[-1, 1]);
            push_windows(&mut word_windows, words, &WINDOW);
            for (row, scores) in turn.by_word.to_vec().chunks(words.len()).enumerate() {
                let scored = || words.clone().zip(scores.iter().copied()).filter(|&(_, score)| score != 0.0);
                by_word.push(scored().map(|(word, score)| (word, 3.0 * score)));
                if row % WORD_SCORES == 0 {
                    let total = scores.iter().sum::<f32>().max(1.0);
                    spelled_words.push(scored().map(|(word, score)| (word, score / total)));
                }
            }
            for (item, neighbours) in items.clone().zip(&turn.neighbours) {
                surroundings.push_sum([item]);
                neighbours.iter().for_each(|it| surroundings.push_sum(it.map(|it| items.start + usize::from(it))));
            }
        }
        Self {
            globals: stack_features(turns.iter().map(|it| &it.global), sizes.global_features, device),
            words: stack_features(turns.iter().map(|it| &it.words), sizes.word_features, device),
            items: stack_features(turns.iter().map(|it| &it.items), sizes.item_features, device),
            turn_of_word: turn_index(&words),
            turn_of_item: turn_index(&items),
            words_of_turn: words_of_turn.into(),
            adjacent_words: adjacent_words.into(),
            word_windows: word_windows.into(),
            by_word: by_word.into(),
            spelled_words: spelled_words.into(),
            surroundings: surroundings.into(),
            by_turn: SparseMatrix::gather(by_turn),
            word_segments: self_attention_segments(&words),
            segments: self_attention_segments(&spans(turns, PromptFeatures::len)),
        }
    }
}

/// For each of a turn's `words`, a row for the word at each offset. It is empty where that lies outside the turn.
fn push_windows(matrix: &mut SparseMatrix, words: &Range<usize>, offsets: &[isize]) {
    for near in words.clone().flat_map(|word| offsets.iter().map(move |&offset| word.wrapping_add_signed(offset))) {
        matrix.push_sum(words.contains(&near).then_some(near));
    }
}

/// `parts` one below the other.
pub fn stack_features<'a>(
    parts: impl Iterator<Item = &'a F16Vec> + Clone,
    columns: usize,
    device: &Device,
) -> Tensor<2> {
    let mut values = Vec::with_capacity(parts.clone().map(F16Vec::len).sum());
    parts.for_each(|part| part.append_to(&mut values));
    let rows = values.len() / columns;
    upload(values, [rows, columns], device)
}

/// The rows of each turn, where it has `count` of them.
fn spans(turns: &[&PromptFeatures], count: impl Fn(&PromptFeatures) -> usize) -> Vec<Range<usize>> {
    let mut end = 0;
    let next = |turn: &&PromptFeatures| {
        end += count(turn);
        end - count(turn)..end
    };
    turns.iter().map(next).collect()
}

fn self_attention_segments(spans: &[Range<usize>]) -> Arc<[Segment]> {
    spans.iter().map(|span| Segment { queries: span.clone(), keys: span.clone() }).collect()
}
