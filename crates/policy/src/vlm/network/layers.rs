//! The layers that a block is made of. Each takes and gives `[tokens, width]`.

use burn::tensor::Tensor;

use super::Adapter;
use crate::vlm::ops::{self, Weights};

pub struct Linear {
    pub weights: Weights,
    pub bias: Option<Tensor<2>>,
    /// Its place in an adapter.
    pub slot: Option<usize>,
}

impl Linear {
    pub fn frozen(&self, rows: &Tensor<2>) -> Tensor<2> {
        self.weights.apply(rows, self.bias.as_ref())
    }

    pub fn forward(&self, rows: &Tensor<2>, adapter: &Adapter) -> Tensor<2> {
        match self.slot.and_then(|slot| adapter.change(slot, rows)) {
            Some(change) => self.frozen(rows) + change,
            None => self.frozen(rows),
        }
    }
}

/// A layer norm with a bias, and an RMS norm without.
pub struct Norm {
    pub gain: Tensor<2>,
    pub bias: Option<Tensor<2>>,
    pub epsilon: f32,
}

impl Norm {
    pub fn forward(&self, rows: &Tensor<2>) -> Tensor<2> {
        match &self.bias {
            Some(bias) => ops::layer_norm(rows, &self.gain, bias, self.epsilon),
            None => ops::rms_norm(rows, &self.gain, self.epsilon),
        }
    }
}

/// SwiGLU with a gate, and GELU without.
pub struct Mlp {
    pub gate: Option<Linear>,
    pub up: Linear,
    pub down: Linear,
}

impl Mlp {
    /// `linear` loads a layer by its name inside the MLP, and its shape.
    pub fn gated<E>(
        width: usize,
        hidden: usize,
        linear: impl Fn(&str, [usize; 2]) -> Result<Linear, E>,
    ) -> Result<Self, E> {
        Ok(Self {
            gate: Some(linear("mlp.gate_proj", [hidden, width])?),
            up: linear("mlp.up_proj", [hidden, width])?,
            down: linear("mlp.down_proj", [width, hidden])?,
        })
    }

    pub fn forward(&self, rows: &Tensor<2>, adapter: &Adapter) -> Tensor<2> {
        let wide = self.up.forward(rows, adapter);
        let active = match &self.gate {
            Some(gate) => ops::gate(&gate.forward(rows, adapter), &wide),
            None => ops::gelu_tanh(&wide),
        };
        self.down.forward(&active, adapter)
    }
}
