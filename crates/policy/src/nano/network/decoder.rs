//! Scores the next pick of an answer, given the picks so far.
//!
//! Symbols, words and items are candidates of one pointer, and cells of another. A prefix is read as the sum of its
//! picks and its last pick, so prefixes do not depend on each other: those of one answer, or of a beam, go in one pass.

use std::ops::Range;
use std::sync::Arc;

use burn::module::{Initializer, Module, Param};
use burn::nn::{Linear, LinearConfig};
use burn::tensor::{Device, Tensor};

use super::WIDTH;
use super::batch::matrix;
use super::block::Block;
use crate::nano::grammar::{Pick, SLOTS, SYMBOLS, Slot, candidate, next_slot, options};
use crate::nano::input::{CELL_FEATURES, CELLS, Halves, Input, Tokens};
use crate::ops::{Mixture, Segment, add_linear, mix, norm, point, rectified};

const CELL_WIDTH: usize = 48;

#[derive(Module, Debug)]
pub struct Decoder {
    /// `[SYMBOLS, WIDTH]`
    symbols: Param<Tensor<2>>,
    /// `[SLOTS, WIDTH]`
    slots: Param<Tensor<2>>,
    prefix: Linear,
    block: Block,
    pointer: Linear,
    cell: Linear,
    cell_pointer: Linear,
}

/// A batch of encoded turns.
pub struct Memory<'a> {
    turns: Vec<&'a Tokens>,
    /// The rows of each turn's tokens.
    segments: Arc<[Segment]>,
    /// `[SYMBOLS + tokens, WIDTH]`
    candidates: Tensor<2>,
    /// `[tokens, 2 * WIDTH]`
    context: Tensor<2>,
}

/// The start of an answer.
pub struct Prefix<'a> {
    /// Its place among the encoded turns. Those of one turn should follow each other.
    pub turn: usize,
    pub picks: &'a [Pick],
    /// The turn's cells, which are needed after `Point` alone.
    pub cells: Option<&'a Halves>,
}

/// The log-probability of each pick that may follow each prefix.
pub struct Scores {
    /// `[options of all prefixes, 1]`
    pub values: Tensor<2>,
    /// For each prefix: its options, and their rows of `values`.
    pub options: Vec<(Vec<Pick>, Range<usize>)>,
}

impl Decoder {
    pub fn new(device: &Device) -> Self {
        let linear = |inputs: usize, outputs: usize| LinearConfig::new(inputs, outputs).init(device);
        let unit_normal = || Initializer::Normal { mean: 0.0, std: 1.0 };
        Self {
            symbols: unit_normal().init([SYMBOLS, WIDTH], device),
            slots: unit_normal().init([SLOTS, WIDTH], device),
            prefix: LinearConfig::new(3 * WIDTH, WIDTH).with_bias(false).init(device),
            block: Block::new(device),
            pointer: linear(WIDTH, WIDTH),
            cell: linear(CELL_FEATURES, CELL_WIDTH),
            cell_pointer: linear(WIDTH, CELL_WIDTH),
        }
    }

    /// `encoded` is the encoder's output for `turns`, whose rows `segments` gives.
    pub fn remember<'a>(&self, turns: &[&'a Tokens], segments: Arc<[Segment]>, encoded: Tensor<2>) -> Memory<'a> {
        let context = self.block.context(&encoded);
        Memory {
            turns: turns.to_vec(),
            segments,
            candidates: Tensor::cat(vec![self.symbols.val(), encoded], 0),
            context,
        }
    }

    /// The logits are divided by `temperature`.
    pub fn forward(&self, memory: &Memory, prefixes: &[Prefix], temperature: f32) -> Scores {
        let state = self.read(memory, prefixes);
        let options: Vec<Vec<Pick>> = prefixes.iter().map(|it| options(it.picks, memory.turns[it.turn])).collect();
        let (of_cells, of_tokens): (Vec<usize>, Vec<usize>) =
            (0..prefixes.len()).partition(|&row| next_slot(prefixes[row].picks) == Some(Slot::Cell));
        let states = |rows: &[usize]| mix(&Mixture::selecting(rows.iter().copied()), &state);

        let (mut values, mut spans, mut pointed) = (Vec::new(), vec![0..0; prefixes.len()], Mixture::default());
        if !of_tokens.is_empty() {
            let scale = 1.0 / (temperature * (WIDTH as f32).sqrt());
            for (at, &row) in of_tokens.iter().enumerate() {
                pointed.push(options[row].iter().map(|&pick| (memory.row(prefixes[row].turn, pick), scale)));
                spans[row] = pointed.span(at);
            }
            values.push(point(&pointed.into(), &self.pointer.forward(states(&of_tokens)), &memory.candidates));
        }
        if !of_cells.is_empty() {
            let (first, mut pointed) = (values.first().map_or(0, |it| it.dims()[0]), Mixture::default());
            for (at, &row) in of_cells.iter().enumerate() {
                pointed.push((0..CELLS).map(|cell| (at * CELLS + cell, 1.0 / temperature)));
                spans[row] = first + at * CELLS..first + (at + 1) * CELLS;
            }
            let cells = of_cells.iter().map(|&row| prefixes[row].cells.expect("a point comes with its cells"));
            let cells = rectified(&self.cell, &matrix(cells, CELL_FEATURES, &state.device()));
            values.push(point(&pointed.into(), &self.cell_pointer.forward(states(&of_cells)), &cells));
        }
        Scores { values: Tensor::cat(values, 0), options: options.into_iter().zip(spans).collect() }
    }

    /// `[prefixes, WIDTH]`, normed.
    fn read(&self, memory: &Memory, prefixes: &[Prefix]) -> Tensor<2> {
        let (mut picked, mut segments) = (Mixture::default(), Vec::<Segment>::new());
        for (row, &Prefix { turn, picks, .. }) in prefixes.iter().enumerate() {
            let keys = &memory.segments[turn].keys;
            picked.push(picks.iter().map(|&pick| (memory.row(turn, pick), 0.5)));
            picked.push_sum(picks.last().map(|&pick| memory.row(turn, pick)));
            // The situation's token.
            picked.push_sum([SYMBOLS + keys.start]);
            match segments.last_mut().filter(|last| last.keys == *keys) {
                Some(last) => last.queries.end += 1,
                None => segments.push(Segment { queries: row..row + 1, keys: keys.clone() }),
            }
        }
        let slots = prefixes.iter().map(|it| next_slot(it.picks).expect("a complete answer is no prefix") as usize);
        let picked = mix(&picked.into(), &memory.candidates).reshape([prefixes.len(), 3 * WIDTH]);
        let state = add_linear(&mix(&Mixture::selecting(slots), &self.slots.val()), &self.prefix, &picked);
        norm(&self.block.forward(&state, Some(&memory.context), &segments.into()))
    }
}

impl<'a> Prefix<'a> {
    /// `input` is that of `turn`.
    pub fn of(turn: usize, picks: &'a [Pick], input: &'a Input) -> Self {
        Self { turn, picks, cells: (picks.last() == Some(&Pick::Point)).then(|| &**input.cells()) }
    }
}

impl Memory<'_> {
    /// Where a pick other than a cell stands among the candidates.
    fn row(&self, turn: usize, pick: Pick) -> usize {
        let row = candidate(pick, self.turns[turn]);
        if row < SYMBOLS { row } else { row + self.segments[turn].keys.start }
    }
}
