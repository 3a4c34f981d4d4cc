//! The layers that a block is made of. Each takes and returns `[tokens, width]`.

use burn::tensor::Tensor;

use super::adapter::Adapter;
use crate::cpu::Threads;
use crate::ops::{self, FrozenWeights};

pub struct Linear {
    pub weight: FrozenWeights,
    pub bias: Option<Tensor<2>>,
    /// Its index in an adapter, if it is a LoRA target.
    pub lora_index: Option<usize>,
}

impl Linear {
    pub fn forward(&self, x: &Tensor<2>) -> Tensor<2> {
        self.weight.linear(x, self.bias.as_ref())
    }

    pub fn forward_lora(&self, x: &Tensor<2>, adapter: &Adapter) -> Tensor<2> {
        match self.lora_index.and_then(|index| adapter.delta(index, x)) {
            Some(delta) => self.forward(x) + delta,
            None => self.forward(x),
        }
    }
}

/// A layer norm if it has a bias, and otherwise an RMS norm.
pub struct Norm {
    pub weight: Tensor<2>,
    pub bias: Option<Tensor<2>>,
    pub eps: f32,
}

impl Norm {
    pub fn forward(&self, x: &Tensor<2>) -> Tensor<2> {
        match &self.bias {
            Some(bias) => ops::layer_norm(x, &self.weight, bias, self.eps),
            None => ops::rms_norm(x, Some(&self.weight), self.eps, Threads::All),
        }
    }
}

/// SwiGLU if it has a gate, and otherwise GELU.
pub struct Mlp {
    pub gate_proj: Option<Linear>,
    pub up_proj: Linear,
    pub down_proj: Linear,
}

impl Mlp {
    /// `linear` loads a layer, given its name inside the block and its shape.
    pub fn gated<E>(
        hidden_size: usize,
        intermediate_size: usize,
        linear: impl Fn(&str, [usize; 2]) -> Result<Linear, E>,
    ) -> Result<Self, E> {
        Ok(Self {
            gate_proj: Some(linear("mlp.gate_proj", [intermediate_size, hidden_size])?),
            up_proj: linear("mlp.up_proj", [intermediate_size, hidden_size])?,
            down_proj: linear("mlp.down_proj", [hidden_size, intermediate_size])?,
        })
    }

    pub fn forward(&self, x: &Tensor<2>, adapter: &Adapter) -> Tensor<2> {
        let up = self.up_proj.forward_lora(x, adapter);
        let activated = match &self.gate_proj {
            Some(gate_proj) => ops::swiglu(&gate_proj.forward_lora(x, adapter), &up),
            None => ops::gelu_tanh(&up),
        };
        self.down_proj.forward_lora(&activated, adapter)
    }
}
