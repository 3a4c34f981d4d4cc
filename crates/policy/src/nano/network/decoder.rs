//! Scores the next token of an answer, given the tokens so far.
//!
//! Symbols, words and items are candidates of one pointer, and cells of another. A prefix is read as the sum of its
//! tokens and its last token, so prefixes do not depend on each other: those of one answer, or of a beam, go in one
//! pass.

use std::ops::Range;
use std::sync::Arc;

use burn::module::{Initializer, Module, Param};
use burn::nn::{Linear, LinearConfig};
use burn::tensor::{Device, Tensor};

use super::batch::stack_features;
use super::block::{Block, INTERMEDIATE_SIZE, WIDTH, norm};
use crate::nano::grammar::{SLOTS, Slot, Token, allowed_tokens, candidate_index, next_slot};
use crate::nano::input::{CELL_FEATURES, CELLS, F16Vec, Input, PromptFeatures};
use crate::ops::{Segment, SparseMatrix, linear_add, linear_relu, pointer_log_softmax, sparse_matmul};

const CELL_WIDTH: usize = 48;

#[derive(Module, Debug)]
pub struct Decoder {
    /// `[symbols, WIDTH]`
    pub(super) symbols: Param<Tensor<2>>,
    /// `[SLOTS, WIDTH]`: the query for each thing that the next token can decide.
    slots: Param<Tensor<2>>,
    prefix: Linear,
    block: Block,
    pointer: Linear,
    cell: Linear,
    cell_pointer: Linear,
}

/// A batch of encoded turns.
pub struct Memory<'a> {
    turns: Vec<&'a PromptFeatures>,
    /// The rows of each turn's input tokens.
    segments: Arc<[Segment]>,
    /// `[symbols + input tokens, WIDTH]`
    candidates: Tensor<2>,
    /// `[input tokens, 2 * WIDTH]`
    kv: Tensor<2>,
}

/// The start of an answer.
pub struct Prefix<'a> {
    /// Its index among the encoded turns. Those of one turn should follow each other.
    pub turn: usize,
    pub tokens: &'a [Token],
    /// The turn's cells, which are needed only to choose one.
    pub cells: Option<&'a F16Vec>,
}

/// The log-probability of each token that may follow each prefix.
pub struct Scores {
    /// `[allowed tokens of all prefixes, 1]`
    pub values: Tensor<2>,
    /// For each prefix: the tokens that may follow it, and their rows of `values`.
    pub allowed: Vec<(Vec<Token>, Range<usize>)>,
}

impl Decoder {
    pub fn new(symbols: usize, device: &Device) -> Self {
        let linear = |inputs: usize, outputs: usize| LinearConfig::new(inputs, outputs).init(device);
        let unit_normal = || Initializer::Normal { mean: 0.0, std: 1.0 };
        Self {
            symbols: unit_normal().init([symbols, WIDTH], device),
            slots: unit_normal().init([SLOTS, WIDTH], device),
            prefix: LinearConfig::new(3 * WIDTH, WIDTH).with_bias(false).init(device),
            block: Block::new(INTERMEDIATE_SIZE, device),
            pointer: linear(WIDTH, WIDTH),
            cell: linear(CELL_FEATURES, CELL_WIDTH),
            cell_pointer: linear(WIDTH, CELL_WIDTH),
        }
    }

    pub fn symbol_count(&self) -> usize {
        self.symbols.dims()[0]
    }

    /// `encoded` is the encoder's output for `turns`, whose rows `segments` gives.
    pub fn memory<'a>(&self, turns: &[&'a PromptFeatures], segments: Arc<[Segment]>, encoded: Tensor<2>) -> Memory<'a> {
        let kv = self.block.kv(&encoded);
        Memory { turns: turns.to_vec(), segments, candidates: Tensor::cat(vec![self.symbols.val(), encoded], 0), kv }
    }

    /// The logits are divided by `temperature`.
    pub fn forward(&self, memory: &Memory, prefixes: &[Prefix], temperature: f32) -> Scores {
        let hidden_states = self.encode_prefixes(memory, prefixes);
        let allowed: Vec<Vec<Token>> =
            prefixes.iter().map(|it| allowed_tokens(it.tokens, memory.turns[it.turn])).collect();
        let (cell_rows, other_rows): (Vec<usize>, Vec<usize>) =
            (0..prefixes.len()).partition(|&row| next_slot(prefixes[row].tokens) == Some(Slot::Cell));
        let gather = |rows: &[usize]| sparse_matmul(&SparseMatrix::gather(rows.iter().copied()), &hidden_states);

        let (mut values, mut spans, mut pointer_mask) =
            (Vec::new(), vec![0..0; prefixes.len()], SparseMatrix::default());
        if !other_rows.is_empty() {
            let scale = 1.0 / (temperature * (WIDTH as f32).sqrt());
            for (i, &row) in other_rows.iter().enumerate() {
                pointer_mask.push(allowed[row].iter().map(|&token| (memory.row(prefixes[row].turn, token), scale)));
                spans[row] = pointer_mask.span(i);
            }
            values.push(pointer_log_softmax(
                &pointer_mask.into(),
                &self.pointer.forward(gather(&other_rows)),
                &memory.candidates,
            ));
        }
        if !cell_rows.is_empty() {
            let (first, mut pointer_mask) = (values.first().map_or(0, |it| it.dims()[0]), SparseMatrix::default());
            for (i, &row) in cell_rows.iter().enumerate() {
                pointer_mask.push((0..CELLS).map(|cell| (i * CELLS + cell, 1.0 / temperature)));
                spans[row] = first + i * CELLS..first + (i + 1) * CELLS;
            }
            let cells = cell_rows.iter().map(|&row| prefixes[row].cells.expect("a point comes with its cells"));
            let cells = linear_relu(&self.cell, &stack_features(cells, CELL_FEATURES, &hidden_states.device()));
            values.push(pointer_log_softmax(
                &pointer_mask.into(),
                &self.cell_pointer.forward(gather(&cell_rows)),
                &cells,
            ));
        }
        Scores { values: Tensor::cat(values, 0), allowed: allowed.into_iter().zip(spans).collect() }
    }

    /// `[prefixes, WIDTH]`, normed.
    fn encode_prefixes(&self, memory: &Memory, prefixes: &[Prefix]) -> Tensor<2> {
        let (mut pooled, mut segments) = (SparseMatrix::default(), Vec::<Segment>::new());
        for (row, &Prefix { turn, tokens, .. }) in prefixes.iter().enumerate() {
            let keys = &memory.segments[turn].keys;
            pooled.push(tokens.iter().map(|&token| (memory.row(turn, token), 0.5)));
            pooled.push_sum(tokens.last().map(|&token| memory.row(turn, token)));
            // The global token.
            pooled.push_sum([memory.turns[turn].symbol_count + keys.start]);
            match segments.last_mut().filter(|last| last.keys == *keys) {
                Some(last) => last.queries.end += 1,
                None => segments.push(Segment { queries: row..row + 1, keys: keys.clone() }),
            }
        }
        let slots = prefixes.iter().map(|it| next_slot(it.tokens).expect("a complete answer is no prefix") as usize);
        let pooled = sparse_matmul(&pooled.into(), &memory.candidates).reshape([prefixes.len(), 3 * WIDTH]);
        let hidden_states =
            linear_add(&sparse_matmul(&SparseMatrix::gather(slots), &self.slots.val()), &self.prefix, &pooled);
        norm(&self.block.forward(&hidden_states, Some(&memory.kv), &segments.into()))
    }
}

impl<'a> Prefix<'a> {
    /// `input` is that of `turn`.
    pub fn of(turn: usize, tokens: &'a [Token], input: &'a Input) -> Self {
        Self { turn, tokens, cells: (next_slot(tokens) == Some(Slot::Cell)).then(|| &**input.cells()) }
    }
}

impl Memory<'_> {
    /// Where a token other than a cell stands among the candidates.
    fn row(&self, turn: usize, token: Token) -> usize {
        let row = candidate_index(token, self.turns[turn]);
        if row < self.turns[turn].symbol_count { row } else { row + self.segments[turn].keys.start }
    }
}
