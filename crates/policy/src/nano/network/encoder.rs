//! Reads the instruction, then each item in its light, then lets them all attend to each other.

use burn::module::Module;
use burn::nn::{Linear, LinearConfig};
use burn::tensor::activation::{relu, sigmoid};
use burn::tensor::{Device, Tensor};

use super::WIDTH;
use super::batch::Batch;
use super::block::Block;
use crate::nano::input::{ITEM_FEATURES, RELATIONS, SHARED_FEATURES, SITUATION_FEATURES, WORD_FEATURES, WORD_SCORES};
use crate::ops::{add_linear, mix, norm};

/// How many ways the words are weighted. One reading can stress the thing wanted and another its landmark.
const READINGS: usize = 3;
const MATCHES: usize = READINGS * WORD_SCORES;
/// What an item tells its neighbours.
const SHARED: usize = MATCHES + SHARED_FEATURES;
/// An item itself, and its neighbours.
const SIDES: usize = 1 + RELATIONS;
/// The readings and the situation.
const TASK: usize = (READINGS + 1) * WIDTH;
/// What an item learns of the words that it spells, such as whether they follow "from" or "to".
const WORD_ROLE: usize = 32;
const ITEM_HIDDEN: usize = 256;
const JOINT_LAYERS: usize = 2;

#[derive(Module, Debug)]
pub struct Encoder {
    situation: Linear,
    word: Linear,
    word_pair: Linear,
    word_block: Block,
    word_role: Linear,
    readings: Linear,
    sides: Linear,
    item: Linear,
    item_around: Linear,
    item_side: Linear,
    item_role: Linear,
    item_task: Linear,
    item_output: Linear,
    joint: Vec<Block>,
}

impl Encoder {
    pub fn new(device: &Device) -> Self {
        let linear = |inputs: usize, outputs: usize| LinearConfig::new(inputs, outputs).init(device);
        let plain = |inputs: usize, outputs: usize| LinearConfig::new(inputs, outputs).with_bias(false).init(device);
        Self {
            situation: linear(SITUATION_FEATURES, WIDTH),
            word: plain(WORD_FEATURES, WIDTH),
            word_pair: plain(2 * WIDTH, WIDTH),
            word_block: Block::new(device),
            word_role: plain(WIDTH, WORD_ROLE),
            readings: plain(WIDTH, READINGS),
            sides: linear(TASK, SIDES),
            item: plain(ITEM_FEATURES, ITEM_HIDDEN),
            item_around: plain(SIDES * SHARED, ITEM_HIDDEN),
            item_side: plain(SHARED, ITEM_HIDDEN),
            item_role: plain(WORD_ROLE, ITEM_HIDDEN),
            item_task: linear(TASK, ITEM_HIDDEN),
            item_output: plain(ITEM_HIDDEN, WIDTH),
            joint: (0..JOINT_LAYERS).map(|_| Block::new(device)).collect(),
        }
    }

    /// `[tokens, WIDTH]`, normed, turn by turn.
    pub fn forward(&self, batch: &Batch) -> Tensor<2> {
        let situations = self.situation.forward(batch.situations.clone());
        let words = add_linear(&mix(&batch.turn_of_word, &situations), &self.word, &batch.words);
        let beside = mix(&batch.adjacent_words, &words).reshape([words.dims()[0], 2 * WIDTH]);
        let words = self.word_block.forward(&add_linear(&words, &self.word_pair, &beside), None, &batch.word_segments);
        let items = self.read_items(batch, &norm(&words), &situations);
        let tokens = mix(&batch.by_turn, &Tensor::cat(vec![situations, words, items], 0));
        norm(&self.joint.iter().fold(tokens, |tokens, block| block.forward(&tokens, None, &batch.segments)))
    }

    fn read_items(&self, batch: &Batch, words: &Tensor<2>, situations: &Tensor<2>) -> Tensor<2> {
        let count = batch.items.dims()[0];
        // A softmax over each turn's words.
        let stress = self.readings.forward(words.clone()).clamp(-30.0, 30.0).exp();
        let readings = stress.clone() / mix(&batch.turn_of_word, &mix(&batch.words_of_turn, &stress));
        let read = |at: usize| mix(&batch.words_of_turn, &(words.clone() * readings.clone().narrow(1, at, 1)));
        let task = Tensor::cat((0..READINGS).map(read).chain([situations.clone()]).collect(), 1);

        let matches = mix(&batch.by_word, &readings).reshape([count, MATCHES]);
        let shared = Tensor::cat(vec![matches, batch.items.clone().narrow(1, 0, SHARED_FEATURES)], 1);
        let around = mix(&batch.surroundings, &shared);
        // "Left of X" wants the item whose right neighbour matches: the task says on which side to look.
        let sides = mix(&batch.turn_of_item, &sigmoid(self.sides.forward(task.clone()))).reshape([count * SIDES, 1]);
        let on_side = (around.clone() * sides).reshape([count, SIDES, SHARED]).sum_dim(1).reshape([count, SHARED]);

        let parts = [
            (&self.item, batch.items.clone()),
            (&self.item_around, around.reshape([count, SIDES * SHARED])),
            (&self.item_side, on_side),
            (&self.item_role, mix(&batch.spelled_words, &self.word_role.forward(words.clone()))),
        ];
        let of_task = mix(&batch.turn_of_item, &self.item_task.forward(task));
        self.item_output.forward(relu(parts.iter().fold(of_task, |sum, (layer, part)| add_linear(&sum, layer, part))))
    }
}
