//! One pre-norm transformer layer.

use std::sync::Arc;

use burn::module::Module;
use burn::nn::{Linear, LinearConfig};
use burn::tensor::{Device, Tensor};

use super::WIDTH;
use crate::ops::{Segment, add_linear, attend, norm, rectified};

const HEADS: usize = 4;
const HIDDEN: usize = 256;

#[derive(Module, Debug)]
pub struct Block {
    query: Linear,
    key_and_value: Linear,
    output: Linear,
    widen: Linear,
    narrow: Linear,
}

impl Block {
    pub fn new(device: &Device) -> Self {
        let plain = |inputs, outputs| LinearConfig::new(inputs, outputs).with_bias(false).init(device);
        Self {
            query: plain(WIDTH, WIDTH),
            key_and_value: plain(WIDTH, 2 * WIDTH),
            output: plain(WIDTH, WIDTH),
            widen: LinearConfig::new(WIDTH, HIDDEN).init(device),
            narrow: plain(HIDDEN, WIDTH),
        }
    }

    /// What [`Block::forward`] needs of normed rows to attend to: `[rows, 2 * WIDTH]`.
    pub fn context(&self, normed: &Tensor<2>) -> Tensor<2> {
        self.key_and_value.forward(normed.clone())
    }

    /// Lets `state`, `[rows, WIDTH]`, attend to `context`, or to itself where there is none.
    pub fn forward(&self, state: &Tensor<2>, context: Option<&Tensor<2>>, segments: &Arc<[Segment]>) -> Tensor<2> {
        let normed = norm(state);
        let context = context.cloned().unwrap_or_else(|| self.context(&normed));
        let attended = attend(segments, HEADS, &self.query.forward(normed), &context);
        let state = add_linear(state, &self.output, &attended);
        add_linear(&state, &self.narrow, &rectified(&self.widen, &norm(&state)))
    }
}
