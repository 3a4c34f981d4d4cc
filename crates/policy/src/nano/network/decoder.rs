//! Scores the next pick of an answer, given the picks so far.
//!
//! Symbols, words, items and cells are candidates of one pointer. A prefix is read as the sum of its picks and
//! its last pick, so prefixes do not depend on each other: those of one answer, or of a beam, go in one pass.

use burn::module::{Initializer, Module, Param};
use burn::nn::{Linear, LinearConfig};
use burn::tensor::activation::{log_softmax, relu};
use burn::tensor::{Device, Tensor};

use super::batch::stack;
use super::block::{Block, norm};
use super::{Memory, WIDTH};
use crate::nano::grammar::{Pick, SLOTS, SYMBOLS, Slot, next_slot, options};
use crate::nano::input::{CELL_FEATURES, CELLS, Input};
use crate::tensors::RULED_OUT;

const CELL_WIDTH: usize = 32;

/// Fills the row of one prefix of one input.
type WriteRow<'a> = &'a dyn Fn(&Input, &[Pick], &mut [f32]);

#[derive(Module, Debug)]
pub struct Decoder {
    /// `[SYMBOLS, WIDTH]`
    symbols: Param<Tensor<2>>,
    slot: Linear,
    prefix: Linear,
    block: Block,
    pointer: Linear,
    cell: Linear,
    cell_pointer: Linear,
}

impl Decoder {
    pub fn new(device: &Device) -> Self {
        let linear = |inputs: usize, outputs: usize| LinearConfig::new(inputs, outputs).init(device);
        let unit_normal = || Initializer::Normal { mean: 0.0, std: 1.0 };
        Self {
            symbols: unit_normal().init([SYMBOLS, WIDTH], device),
            slot: LinearConfig::new(SLOTS, WIDTH).with_initializer(unit_normal()).with_bias(false).init(device),
            prefix: linear(2 * WIDTH, WIDTH),
            block: Block::new(device),
            pointer: linear(WIDTH, WIDTH),
            cell: linear(CELL_FEATURES, CELL_WIDTH),
            cell_pointer: linear(WIDTH, CELL_WIDTH),
        }
    }

    /// Log-probabilities `[batch, prefixes, candidates]`, whose columns [`Memory::column`] gives.
    pub fn forward(&self, memory: &Memory, inputs: &[&Input], prefixes: &[Vec<&[Pick]>]) -> Tensor<3> {
        let device = memory.tokens.device();
        let size = inputs.len();
        let length = prefixes.iter().map(Vec::len).max().unwrap_or(0);
        // One row of `columns` for each prefix.
        let rows = |columns: usize, write: WriteRow| {
            stack(size, [length, columns], &device, |index, values| {
                let rows = values.chunks_mut(columns).zip(&prefixes[index]);
                rows.for_each(|(row, prefix)| write(inputs[index], prefix, row));
            })
        };
        let symbols = self.symbols.val().unsqueeze::<3>().expand([size, SYMBOLS, WIDTH]);
        let candidates = Tensor::cat(vec![symbols, memory.tokens.clone()], 1);
        let count = candidates.dims()[1];

        let slots = rows(SLOTS, &|_, prefix, row| next_slot(prefix).into_iter().for_each(|at| row[at as usize] = 1.0));
        let picked = rows(2 * count, &|input, prefix, row| {
            prefix.iter().for_each(|&pick| row[memory.column(pick, input)] += 0.5);
            prefix.last().into_iter().for_each(|&pick| row[count + memory.column(pick, input)] = 1.0);
        });
        let picked = picked.reshape([size, length * 2, count]).matmul(candidates.clone());
        let state = self.slot.forward(slots) + self.prefix.forward(picked.reshape([size, length, 2 * WIDTH]));
        let state = norm(self.block.forward(state, Some(memory.tokens.clone()), memory.padding.clone()));

        let mut logits = (self.pointer.forward(state.clone()) / (WIDTH as f32).sqrt()).matmul(candidates.transpose());
        if prefixes.iter().flatten().any(|prefix| next_slot(prefix) == Some(Slot::Cell)) {
            logits = Tensor::cat(vec![logits, self.cell_logits(state, inputs)], 2);
        }
        let forbidden = rows(logits.dims()[2], &|input, prefix, row| {
            row.fill(RULED_OUT);
            options(prefix, input).into_iter().for_each(|pick| row[memory.column(pick, input)] = 0.0);
        });
        log_softmax(logits + forbidden, 2)
    }

    /// The point head: `[batch, prefixes, CELLS]`.
    fn cell_logits(&self, state: Tensor<3>, inputs: &[&Input]) -> Tensor<3> {
        let cells = stack(inputs.len(), [CELLS, CELL_FEATURES], &state.device(), |index, values| {
            values[..inputs[index].cells.len()].copy_from_slice(&inputs[index].cells);
        });
        self.cell_pointer.forward(state).matmul(relu(self.cell.forward(cells)).transpose())
    }
}
