//! Reads the instruction, then each item in its light, then lets them all attend to each other.

use burn::module::Module;
use burn::nn::{Linear, LinearConfig};
use burn::tensor::activation::{relu, sigmoid, softmax};
use burn::tensor::{Device, Tensor};

use super::WIDTH;
use super::batch::Batch;
use super::block::{Block, norm};
use crate::nano::input::{ITEM_FEATURES, RELATIONS, SHARED_FEATURES, WORD_FEATURES, WORD_SCORES};

/// How many ways the words are weighted. One reading can stress the thing wanted and another its landmark.
const READINGS: usize = 3;
const MATCHES: usize = READINGS * WORD_SCORES;
/// What an item tells its neighbours.
const SHARED: usize = MATCHES + SHARED_FEATURES;
const ITEM_HIDDEN: usize = 256;
const JOINT_LAYERS: usize = 2;

#[derive(Module, Debug)]
pub struct Encoder {
    word: Linear,
    word_pair: Linear,
    word_block: Block,
    readings: Linear,
    sides: Linear,
    item: Linear,
    item_matches: Linear,
    item_task: Linear,
    item_output: Linear,
    joint: Vec<Block>,
}

impl Encoder {
    pub fn new(device: &Device) -> Self {
        let linear = |inputs: usize, outputs: usize| LinearConfig::new(inputs, outputs).init(device);
        Self {
            word: linear(WORD_FEATURES, WIDTH),
            word_pair: linear(2 * WIDTH, WIDTH),
            word_block: Block::new(device),
            readings: linear(WIDTH, READINGS),
            sides: linear(READINGS * WIDTH, 1 + RELATIONS),
            item: linear(ITEM_FEATURES, ITEM_HIDDEN),
            item_matches: linear((2 + RELATIONS) * SHARED, ITEM_HIDDEN),
            item_task: linear(READINGS * WIDTH, ITEM_HIDDEN),
            item_output: linear(ITEM_HIDDEN, WIDTH),
            joint: (0..JOINT_LAYERS).map(|_| Block::new(device)).collect(),
        }
    }

    /// `[batch, words + items, WIDTH]`, normed.
    pub fn forward(&self, batch: &Batch) -> Tensor<3> {
        let words = self.read_words(batch);
        let items = self.read_items(batch, norm(words.clone()));
        let tokens = Tensor::cat(vec![words, items], 1);
        norm(self.joint.iter().fold(tokens, |tokens, block| block.forward(tokens, None, batch.padding.clone())))
    }

    fn read_words(&self, batch: &Batch) -> Tensor<3> {
        let [size, count, _] = batch.words.dims();
        let words = self.word.forward(batch.words.clone());
        let beside = batch.adjacent_words.clone().matmul(words.clone()).reshape([size, count, 2 * WIDTH]);
        self.word_block.forward(words + self.word_pair.forward(beside), None, batch.word_padding())
    }

    fn read_items(&self, batch: &Batch, words: Tensor<3>) -> Tensor<3> {
        let [size, count, _] = batch.items.dims();
        let readings = softmax(self.readings.forward(words.clone()).transpose() + batch.word_padding(), 2);
        let task = readings.clone().matmul(words).reshape([size, 1, READINGS * WIDTH]);

        let own = batch.by_word.clone().matmul(readings.transpose()).reshape([size, count, MATCHES]);
        let own = Tensor::cat(vec![own, batch.items.clone().narrow(2, 0, SHARED_FEATURES)], 2);
        let of_neighbours = batch.neighbours.clone().matmul(own.clone()).reshape([size, count, RELATIONS * SHARED]);
        let around = Tensor::cat(vec![own, of_neighbours], 2);
        // "Left of X" wants the item whose right neighbour matches: the task says on which side to look.
        let sides = sigmoid(self.sides.forward(task.clone())).unsqueeze_dim::<4>(3);
        let on_side = (around.clone().reshape([size, count, 1 + RELATIONS, SHARED]) * sides).sum_dim(2);
        let matches = self.item_matches.forward(Tensor::cat(vec![around, on_side.reshape([size, count, SHARED])], 2));

        let hidden = self.item.forward(batch.items.clone()) + matches + self.item_task.forward(task);
        self.item_output.forward(relu(hidden))
    }
}
