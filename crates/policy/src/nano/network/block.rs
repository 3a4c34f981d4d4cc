//! One pre-norm transformer layer.

use burn::module::Module;
use burn::nn::{Linear, LinearConfig};
use burn::tensor::activation::{relu, softmax};
use burn::tensor::{Device, Tensor};

use super::WIDTH;

const HEADS: usize = 4;
const HIDDEN: usize = 256;

#[derive(Module, Debug)]
pub struct Block {
    query: Linear,
    key: Linear,
    value: Linear,
    output: Linear,
    widen: Linear,
    narrow: Linear,
}

impl Block {
    pub fn new(device: &Device) -> Self {
        let square = || LinearConfig::new(WIDTH, WIDTH).with_bias(false).init(device);
        Self {
            query: square(),
            key: square(),
            value: square(),
            output: square(),
            widen: LinearConfig::new(WIDTH, HIDDEN).init(device),
            narrow: LinearConfig::new(HIDDEN, WIDTH).with_bias(false).init(device),
        }
    }

    /// Lets `state` attend to `context`, which is already normed, or to itself where there is none.
    ///
    /// - `state`: `[batch, length, WIDTH]`, as is the result
    /// - `padding`: `[batch, 1, context length]`, added to the attention logits
    pub fn forward(&self, state: Tensor<3>, context: Option<Tensor<3>>, padding: Tensor<3>) -> Tensor<3> {
        let [batch, length, _] = state.dims();
        let heads = |tensor: Tensor<3>| {
            let [batch, length, _] = tensor.dims();
            tensor.reshape([batch, length, HEADS, WIDTH / HEADS]).swap_dims(1, 2)
        };
        let normed = norm(state.clone());
        let context = context.unwrap_or_else(|| normed.clone());
        let query = heads(self.query.forward(normed) / ((WIDTH / HEADS) as f32).sqrt());
        let logits = query.matmul(heads(self.key.forward(context.clone())).transpose()) + padding.unsqueeze_dim(1);
        let mixed = softmax(logits, 3).matmul(heads(self.value.forward(context)));
        let state = state + self.output.forward(mixed.swap_dims(1, 2).reshape([batch, length, WIDTH]));
        self.narrow.forward(relu(self.widen.forward(norm(state.clone())))) + state
    }
}

/// RMS norm. It has no gain, which the linear layer after it would absorb.
pub fn norm(state: Tensor<3>) -> Tensor<3> {
    let mean_square = (state.clone() * state.clone()).mean_dim(2);
    state * (mean_square + 1e-4).sqrt().recip()
}
