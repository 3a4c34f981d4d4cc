//! Pads several inputs into tensors.

use burn::tensor::{Device, Tensor};

use crate::nano::input::{ITEM_FEATURES, Input, RELATIONS, WORD_FEATURES, WORD_SCORES};
use crate::tensors::{RULED_OUT, upload};

/// Look-ups are matrices of zeros and ones: a product is fast on every device, and so is its gradient.
pub struct Batch {
    /// `[batch, words, WORD_FEATURES]`
    pub words: Tensor<3>,
    /// `[batch, words * 2, words]`: the word before and the word after.
    pub adjacent_words: Tensor<3>,
    /// `[batch, items, ITEM_FEATURES]`
    pub items: Tensor<3>,
    /// `[batch, items * WORD_SCORES, words]`
    pub by_word: Tensor<3>,
    /// `[batch, items * RELATIONS, items]`
    pub neighbours: Tensor<3>,
    /// `[batch, 1, words + items]`: 0 for a token, and [`RULED_OUT`] for padding.
    pub padding: Tensor<3>,
}

impl Batch {
    pub fn new(inputs: &[&Input], device: &Device) -> Self {
        let words = inputs.iter().map(|input| input.word_ranges.len()).max().unwrap_or(0);
        let items = inputs.iter().map(|input| input.items.len()).max().unwrap_or(0);
        let table = |rows, columns, write: &dyn Fn(&Input, &mut [f32])| {
            stack(inputs.len(), [rows, columns], device, |index, values| write(inputs[index], values))
        };
        Self {
            words: table(words, WORD_FEATURES, &|input, values| {
                values[..input.words.len()].copy_from_slice(&input.words);
            }),
            adjacent_words: table(words * 2, words, &|input, values| {
                for word in 1..input.word_ranges.len() {
                    values[word * 2 * words + word - 1] = 1.0;
                    values[(word * 2 - 1) * words + word] = 1.0;
                }
            }),
            items: table(items, ITEM_FEATURES, &|input, values| {
                for (row, item) in values.chunks_mut(ITEM_FEATURES).zip(&input.items) {
                    row.copy_from_slice(&item.features);
                }
            }),
            by_word: table(items * WORD_SCORES, words, &|input, values| {
                for (at, row) in values.chunks_mut(words).take(input.items.len() * WORD_SCORES).enumerate() {
                    let by_word = &input.items[at / WORD_SCORES].by_word;
                    row.iter_mut().zip(by_word).for_each(|(value, scores)| *value = 3.0 * scores[at % WORD_SCORES]);
                }
            }),
            neighbours: table(items * RELATIONS, items, &|input, values| {
                let neighbours = input.items.iter().flat_map(|item| item.neighbours);
                for (row, neighbour) in values.chunks_mut(items).zip(neighbours) {
                    neighbour.into_iter().for_each(|neighbour| row[neighbour] = 1.0);
                }
            }),
            padding: table(1, words + items, &|input, values| {
                values[input.word_ranges.len()..words].fill(RULED_OUT);
                values[words + input.items.len()..].fill(RULED_OUT);
            }),
        }
    }

    /// `[batch, 1, words]`
    pub fn word_padding(&self) -> Tensor<3> {
        self.padding.clone().narrow(2, 0, self.words.dims()[1])
    }
}

/// A tensor of `count` matrices, each of which starts as zeros and is then handed to `write`.
pub fn stack(
    count: usize,
    [rows, columns]: [usize; 2],
    device: &Device,
    write: impl Fn(usize, &mut [f32]),
) -> Tensor<3> {
    let mut values = vec![0.0; count * rows * columns];
    values.chunks_mut(rows * columns).enumerate().for_each(|(index, matrix)| write(index, matrix));
    upload(values, [count, rows, columns], device)
}
