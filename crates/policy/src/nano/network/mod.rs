//! The trained part of `nano`: an encoder over words and items, and a pointer decoder.

mod batch;
mod block;
mod decoder;
mod encoder;

use batch::Batch;
use burn::module::Module;
use burn::tensor::Device;
use decoder::Decoder;
pub use decoder::{Memory, Prefix, Scores};
use encoder::Encoder;

use super::input::Tokens;
use crate::Error;
use crate::tensors::download;

const WIDTH: usize = 128;

/// The parameters of `nano`.
#[derive(Module, Debug)]
pub struct Network {
    encoder: Encoder,
    decoder: Decoder,
}

impl Network {
    pub(super) fn new(device: &Device) -> Self {
        Self { encoder: Encoder::new(device), decoder: Decoder::new(device) }
    }

    pub(super) fn encode<'a>(&self, turns: &[&'a Tokens]) -> Memory<'a> {
        let batch = Batch::new(turns, &self.devices()[0]);
        let encoded = self.encoder.forward(&batch);
        self.decoder.remember(turns, batch.segments, encoded)
    }

    /// For each prefix, the log-probabilities of the next pick.
    pub(super) fn decode(&self, memory: &Memory, prefixes: &[Prefix], temperature: f32) -> Scores {
        self.decoder.forward(memory, prefixes, temperature)
    }
}

impl Scores {
    /// The values, on the host.
    pub async fn read(&self) -> Result<Vec<f32>, Error> {
        let values = download(self.values.clone()).await?;
        if !values.iter().all(|value| value.is_finite()) {
            return Err(Error::Compute("it gave numbers that are not finite".to_owned()));
        }
        Ok(values)
    }
}
