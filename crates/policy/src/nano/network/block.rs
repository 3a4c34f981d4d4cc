//! One pre-norm transformer layer.

use std::sync::Arc;

use burn::module::Module;
use burn::nn::{Linear, LinearConfig};
use burn::tensor::{Device, Tensor};

use crate::cpu::Threads;
use crate::ops::{Segment, linear_add, linear_relu, rms_norm, varlen_attention};

pub const WIDTH: usize = 128;
const HEADS: usize = 4;
pub const INTERMEDIATE_SIZE: usize = 256;
const NORM_EPS: f32 = 1e-4;

/// RMS norm without a weight, which the linear layer after it would absorb.
pub fn norm(x: &Tensor<2>) -> Tensor<2> {
    rms_norm(x, None, NORM_EPS, Threads::One)
}

/// Its layers are what is elsewhere called `q_proj`, `kv_proj`, `o_proj`, `up_proj` and `down_proj`.
#[derive(Module, Debug)]
pub struct Block {
    query: Linear,
    key_and_value: Linear,
    pub(super) output: Linear,
    widen: Linear,
    pub(super) narrow: Linear,
}

impl Block {
    pub fn new(intermediate_size: usize, device: &Device) -> Self {
        let no_bias = |inputs, outputs| LinearConfig::new(inputs, outputs).with_bias(false).init(device);
        Self {
            query: no_bias(WIDTH, WIDTH),
            key_and_value: no_bias(WIDTH, 2 * WIDTH),
            output: no_bias(WIDTH, WIDTH),
            widen: LinearConfig::new(WIDTH, intermediate_size).init(device),
            narrow: no_bias(intermediate_size, WIDTH),
        }
    }

    /// The keys and values of normed hidden states: `[input tokens, 2 * WIDTH]`.
    pub fn kv(&self, normed: &Tensor<2>) -> Tensor<2> {
        self.key_and_value.forward(normed.clone())
    }

    /// Cross-attention to `kv` if there is one, and otherwise self-attention; then the MLP.
    pub fn forward(&self, hidden_states: &Tensor<2>, kv: Option<&Tensor<2>>, segments: &Arc<[Segment]>) -> Tensor<2> {
        let normed = norm(hidden_states);
        let kv = kv.cloned().unwrap_or_else(|| self.kv(&normed));
        let attended = varlen_attention(segments, HEADS, &self.query.forward(normed), &kv);
        let hidden_states = linear_add(hidden_states, &self.output, &attended);
        linear_add(&hidden_states, &self.narrow, &linear_relu(&self.widen, &norm(&hidden_states)))
    }
}
