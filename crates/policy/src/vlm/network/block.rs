//! The transformer block of both vision towers and of the language model.

use burn::tensor::Tensor;

use super::Adapter;
use super::layers::{Linear, Mlp, Norm};
use crate::vlm::ops::{self, Sight};

pub struct Block {
    pub attention_norm: Norm,
    pub query: Linear,
    pub key: Linear,
    pub value: Linear,
    pub output: Linear,
    pub head_size: usize,
    pub mlp_norm: Norm,
    pub mlp: Mlp,
}

/// Some tokens on their way through a block.
pub struct Tokens<'a> {
    /// `[tokens, width]`
    pub rows: &'a Tensor<2>,
    /// See [`ops::rotate`].
    pub angles: Option<&'a Tensor<2>>,
    pub adapter: &'a Adapter,
}

impl Tokens<'_> {
    fn rotated(&self, heads: Tensor<2>) -> Tensor<2> {
        match self.angles {
            Some(angles) => ops::rotate(&heads, angles),
            None => heads,
        }
    }
}

impl Block {
    /// What the tokens offer to attention. That is a step of its own, since the rest can then take a few at a time.
    pub fn keys_and_values(&self, tokens: &Tokens) -> [Tensor<2>; 2] {
        let normed = self.attention_norm.forward(tokens.rows);
        [tokens.rotated(self.key.forward(&normed, tokens.adapter)), self.value.forward(&normed, tokens.adapter)]
    }

    /// The tokens' new rows. `attend` turns their queries into what they attend to.
    pub fn forward(&self, tokens: &Tokens, attend: impl FnOnce(Tensor<2>) -> Tensor<2>) -> Tensor<2> {
        let Tokens { rows, adapter, .. } = *tokens;
        let queries = tokens.rotated(self.query.forward(&self.attention_norm.forward(rows), adapter));
        let rows = self.output.forward(&attend(queries), adapter) + rows.clone();
        self.mlp.forward(&self.mlp_norm.forward(&rows), adapter) + rows
    }

    /// Both steps, for the patches of a picture.
    pub fn encode(&self, rows: &Tensor<2>, angles: Option<&Tensor<2>>, sight: &Sight) -> Tensor<2> {
        let tokens = Tokens { rows, angles, adapter: &Adapter::default() };
        let offered = self.keys_and_values(&tokens);
        self.forward(&tokens, |queries| ops::attend(&queries, &offered, self.head_size, sight))
    }
}
