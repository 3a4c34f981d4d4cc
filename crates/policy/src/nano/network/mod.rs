//! The trained part of `nano`: an encoder over words and items, and a pointer decoder.
//!
//! The field names of these modules are the tensor names in a checkpoint, and so cannot change.

mod batch;
mod block;
mod context;
mod decoder;
mod encoder;
#[cfg(feature = "native")]
mod growth;

use batch::Batch;
use burn::module::Module;
use burn::tensor::Device;
use decoder::Decoder;
pub use decoder::{Memory, Prefix, Scores};
use encoder::Encoder;

use super::input::PromptFeatures;
use super::sizes::Sizes;
use crate::Error;
use crate::tensors::download;

/// The parameters of `nano`.
#[derive(Module, Debug)]
pub struct Network {
    encoder: Encoder,
    decoder: Decoder,
}

impl Network {
    pub(super) fn new(sizes: Sizes, device: &Device) -> Self {
        Self { encoder: Encoder::new(sizes, device), decoder: Decoder::new(sizes.symbols, device) }
    }

    pub(super) fn sizes(&self) -> Sizes {
        let [global_features, word_features, item_features] = self.encoder.input_sizes();
        let (context_layers, joint_layers) = (self.encoder.context.len(), self.encoder.joint.len());
        let symbols = self.decoder.symbol_count();
        Sizes { global_features, word_features, item_features, symbols, context_layers, joint_layers }
    }

    pub(super) fn encode<'a>(&self, turns: &[&'a PromptFeatures]) -> Memory<'a> {
        let batch = Batch::new(turns, self.sizes(), &self.devices()[0]);
        let encoded = self.encoder.forward(&batch);
        self.decoder.memory(turns, batch.segments, encoded)
    }

    /// For each prefix, the log-probabilities of the next token.
    pub(super) fn decode(&self, memory: &Memory, prefixes: &[Prefix], temperature: f32) -> Scores {
        self.decoder.forward(memory, prefixes, temperature)
    }
}

impl Scores {
    /// The values, on the host.
    pub async fn to_vec(&self) -> Result<Vec<f32>, Error> {
        let values = download(self.values.clone()).await?;
        if !values.iter().all(|value| value.is_finite()) {
            return Err(Error::Compute("it gave numbers that are not finite".to_owned()));
        }
        Ok(values)
    }
}
