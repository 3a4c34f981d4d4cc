//! The trained part of `nano`: an encoder over words and items, and a pointer decoder.

mod batch;
mod block;
mod decoder;
mod encoder;

use batch::Batch;
use burn::module::Module;
use burn::tensor::{Device, Tensor};
use decoder::Decoder;
use encoder::Encoder;

use super::grammar::{Pick, SYMBOLS, symbol_row};
use super::input::Input;

const WIDTH: usize = 128;

/// The parameters of `nano`.
#[derive(Module, Debug)]
pub struct Network {
    encoder: Encoder,
    decoder: Decoder,
}

/// A batch of encoded turns.
pub struct Memory {
    /// `[batch, words + items, WIDTH]`
    tokens: Tensor<3>,
    /// `[batch, 1, words + items]`
    padding: Tensor<3>,
    words: usize,
    items: usize,
}

impl Network {
    pub(super) fn new(device: &Device) -> Self {
        Self { encoder: Encoder::new(device), decoder: Decoder::new(device) }
    }

    pub(super) fn encode(&self, inputs: &[&Input]) -> Memory {
        let batch = Batch::new(inputs, &self.devices()[0]);
        let (words, items) = (batch.words.dims()[1], batch.items.dims()[1]);
        Memory { tokens: self.encoder.forward(&batch), padding: batch.padding, words, items }
    }

    /// For each input and each of its prefixes, the log-probabilities of the next pick.
    pub(super) fn decode(&self, memory: &Memory, inputs: &[&Input], prefixes: &[Vec<&[Pick]>]) -> Tensor<3> {
        self.decoder.forward(memory, inputs, prefixes)
    }
}

impl Memory {
    /// Where `pick` stands among the decoder's candidates.
    pub fn column(&self, pick: Pick, input: &Input) -> usize {
        match pick {
            Pick::Word(index) => SYMBOLS + index,
            Pick::Element(index) => SYMBOLS + self.words + index,
            Pick::App(index) => SYMBOLS + self.words + input.elements.len() + index,
            Pick::Cell(index) => SYMBOLS + self.words + self.items + index,
            _ => symbol_row(pick),
        }
    }
}
