//! The pre-norm transformer block of the vision towers and of the language model.

use burn::tensor::Tensor;

use super::adapter::Adapter;
use super::layers::{Linear, Mlp, Norm};
use crate::ops::{AttentionMask, apply_rope, masked_attention};

pub struct Block {
    pub attention_norm: Norm,
    pub q_proj: Linear,
    pub k_proj: Linear,
    pub v_proj: Linear,
    pub o_proj: Linear,
    pub head_dim: usize,
    pub mlp_norm: Norm,
    pub mlp: Mlp,
}

impl Block {
    /// The keys and values. They are a step of their own, so that [`Block::forward`] can take the tokens in chunks.
    pub fn kv(&self, hidden_states: &Tensor<2>, cos_sin: Option<&Tensor<2>>, adapter: &Adapter) -> [Tensor<2>; 2] {
        let normed = self.attention_norm.forward(hidden_states);
        [with_rope(self.k_proj.forward_lora(&normed, adapter), cos_sin), self.v_proj.forward_lora(&normed, adapter)]
    }

    /// The next hidden states. `attend` turns the queries into the output of attention.
    pub fn forward(
        &self,
        hidden_states: &Tensor<2>,
        cos_sin: Option<&Tensor<2>>,
        adapter: &Adapter,
        attend: impl FnOnce(Tensor<2>) -> Tensor<2>,
    ) -> Tensor<2> {
        let q = with_rope(self.q_proj.forward_lora(&self.attention_norm.forward(hidden_states), adapter), cos_sin);
        let hidden_states = self.o_proj.forward_lora(&attend(q), adapter) + hidden_states.clone();
        self.mlp.forward(&self.mlp_norm.forward(&hidden_states), adapter) + hidden_states
    }

    /// Both steps, for all patches of an image.
    pub fn encode(&self, hidden_states: &Tensor<2>, cos_sin: Option<&Tensor<2>>, mask: &AttentionMask) -> Tensor<2> {
        let adapter = Adapter::default();
        let kv = self.kv(hidden_states, cos_sin, &adapter);
        self.forward(hidden_states, cos_sin, &adapter, |q| masked_attention(&q, &kv, self.head_dim, mask))
    }
}

fn with_rope(x: Tensor<2>, cos_sin: Option<&Tensor<2>>) -> Tensor<2> {
    match cos_sin {
        Some(cos_sin) => apply_rope(&x, cos_sin),
        None => x,
    }
}
