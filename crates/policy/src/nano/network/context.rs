//! A layer that reads each word of the instruction in its context.

use burn::module::Module;
use burn::nn::{Linear, LinearConfig};
use burn::tensor::{Device, Tensor};

use super::batch::Batch;
use super::block::{Block, WIDTH, norm};
use crate::ops::{linear_add, sparse_matmul};

/// The words that a convolution takes in, by their distance.
pub const WINDOW: [isize; 4] = [-2, -1, 1, 2];
/// What phrases mean is stored here, and an instruction has few tokens, so this is wider than elsewhere.
const INTERMEDIATE_SIZE: usize = 512;

/// Attention knows no word order, so a convolution goes before it.
#[derive(Module, Debug)]
pub struct ContextLayer {
    pub(super) convolution: Linear,
    pub(super) block: Block,
}

impl ContextLayer {
    pub fn new(device: &Device) -> Self {
        let convolution = LinearConfig::new(WINDOW.len() * WIDTH, WIDTH).with_bias(false).init(device);
        Self { convolution, block: Block::new(INTERMEDIATE_SIZE, device) }
    }

    pub fn forward(&self, words: &Tensor<2>, batch: &Batch) -> Tensor<2> {
        let windows = sparse_matmul(&batch.word_windows, &norm(words)).reshape([words.dims()[0], WINDOW.len() * WIDTH]);
        self.block.forward(&linear_add(words, &self.convolution, &windows), None, &batch.word_segments)
    }
}
