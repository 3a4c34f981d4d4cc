//! Encodes the instruction, then each item given the instruction, and then all tokens jointly.

use burn::module::Module;
use burn::nn::{Linear, LinearConfig};
use burn::tensor::activation::{relu, sigmoid};
use burn::tensor::{Device, Tensor};

use super::batch::Batch;
use super::block::{Block, INTERMEDIATE_SIZE, WIDTH, norm};
use super::context::ContextLayer;
use crate::nano::input::{RELATIONS, SHARED_FEATURES, WORD_SCORES};
use crate::nano::sizes::Sizes;
use crate::ops::{linear_add, sparse_matmul};

/// The heads of attention pooling over the words. One can pick out the target, and another a landmark beside it.
const POOLING_HEADS: usize = 3;
const MATCHES: usize = POOLING_HEADS * WORD_SCORES;
/// What an item tells its neighbours.
const SHARED: usize = MATCHES + SHARED_FEATURES;
/// An item itself, and its neighbours.
const SIDES: usize = 1 + RELATIONS;
/// The pooled words and the global token.
const TASK: usize = (POOLING_HEADS + 1) * WIDTH;
/// What an item learns of the words that it spells, such as whether they follow "from" or "to".
const WORD_ROLE: usize = 32;
const ITEM_HIDDEN: usize = 256;

#[derive(Module, Debug)]
pub struct Encoder {
    /// Embeds the global token.
    pub(super) situation: Linear,
    pub(super) word: Linear,
    word_pair: Linear,
    word_block: Block,
    word_role: Linear,
    /// The logits of attention pooling.
    readings: Linear,
    /// A gate for the item itself and for each of its neighbours.
    sides: Linear,
    pub(super) item: Linear,
    item_around: Linear,
    item_side: Linear,
    item_role: Linear,
    item_task: Linear,
    item_output: Linear,
    pub(super) joint: Vec<Block>,
    pub(super) context: Vec<ContextLayer>,
}

impl Encoder {
    pub fn new(sizes: Sizes, device: &Device) -> Self {
        let linear = |inputs: usize, outputs: usize| LinearConfig::new(inputs, outputs).init(device);
        let no_bias = |inputs: usize, outputs: usize| LinearConfig::new(inputs, outputs).with_bias(false).init(device);
        Self {
            situation: linear(sizes.global_features, WIDTH),
            word: no_bias(sizes.word_features, WIDTH),
            word_pair: no_bias(2 * WIDTH, WIDTH),
            word_block: Block::new(INTERMEDIATE_SIZE, device),
            word_role: no_bias(WIDTH, WORD_ROLE),
            readings: no_bias(WIDTH, POOLING_HEADS),
            sides: linear(TASK, SIDES),
            item: no_bias(sizes.item_features, ITEM_HIDDEN),
            item_around: no_bias(SIDES * SHARED, ITEM_HIDDEN),
            item_side: no_bias(SHARED, ITEM_HIDDEN),
            item_role: no_bias(WORD_ROLE, ITEM_HIDDEN),
            item_task: linear(TASK, ITEM_HIDDEN),
            item_output: no_bias(ITEM_HIDDEN, WIDTH),
            joint: (0..sizes.joint_layers).map(|_| Block::new(INTERMEDIATE_SIZE, device)).collect(),
            context: (0..sizes.context_layers).map(|_| ContextLayer::new(device)).collect(),
        }
    }

    /// The features of the global token, of a word and of an item.
    pub fn input_sizes(&self) -> [usize; 3] {
        [&self.situation, &self.word, &self.item].map(|layer| layer.weight.dims()[0])
    }

    /// `[input tokens, WIDTH]`, normed, turn by turn.
    pub fn forward(&self, batch: &Batch) -> Tensor<2> {
        let globals = self.situation.forward(batch.globals.clone());
        let words = linear_add(&sparse_matmul(&batch.turn_of_word, &globals), &self.word, &batch.words);
        let beside = sparse_matmul(&batch.adjacent_words, &words).reshape([words.dims()[0], 2 * WIDTH]);
        let words = self.word_block.forward(&linear_add(&words, &self.word_pair, &beside), None, &batch.word_segments);
        let words = self.context.iter().fold(words, |words, layer| layer.forward(&words, batch));
        let items = self.encode_items(batch, &norm(&words), &globals);
        let prompt = sparse_matmul(&batch.by_turn, &Tensor::cat(vec![globals, words, items], 0));
        norm(&self.joint.iter().fold(prompt, |prompt, block| block.forward(&prompt, None, &batch.segments)))
    }

    fn encode_items(&self, batch: &Batch, words: &Tensor<2>, globals: &Tensor<2>) -> Tensor<2> {
        let count = batch.items.dims()[0];
        // A softmax over each turn's words.
        let pool_weights = self.readings.forward(words.clone()).clamp(-30.0, 30.0).exp();
        let attention = pool_weights.clone()
            / sparse_matmul(&batch.turn_of_word, &sparse_matmul(&batch.words_of_turn, &pool_weights));
        let pool = |i: usize| sparse_matmul(&batch.words_of_turn, &(words.clone() * attention.clone().narrow(1, i, 1)));
        let task = Tensor::cat((0..POOLING_HEADS).map(pool).chain([globals.clone()]).collect(), 1);

        let matches = sparse_matmul(&batch.by_word, &attention).reshape([count, MATCHES]);
        let shared = Tensor::cat(vec![matches, batch.items.clone().narrow(1, 0, SHARED_FEATURES)], 1);
        let around = sparse_matmul(&batch.surroundings, &shared);
        // "Left of X" wants the item whose right neighbour matches: the task says on which side to look.
        let sides =
            sparse_matmul(&batch.turn_of_item, &sigmoid(self.sides.forward(task.clone()))).reshape([count * SIDES, 1]);
        let on_side = (around.clone() * sides).reshape([count, SIDES, SHARED]).sum_dim(1).reshape([count, SHARED]);

        let parts = [
            (&self.item, batch.items.clone()),
            (&self.item_around, around.reshape([count, SIDES * SHARED])),
            (&self.item_side, on_side),
            (&self.item_role, sparse_matmul(&batch.spelled_words, &self.word_role.forward(words.clone()))),
        ];
        let from_task = sparse_matmul(&batch.turn_of_item, &self.item_task.forward(task));
        self.item_output.forward(relu(parts.iter().fold(from_task, |sum, (layer, part)| linear_add(&sum, layer, part))))
    }
}
