//! The icon reader: a frozen classifier that names a well-known icon, so that a control with no label gets one.
//!
//! It gives words, and so every checkpoint can use it. The crate's example `icons` trains it.

#[cfg(feature = "native")]
mod training;

use std::sync::LazyLock;

#[cfg(feature = "native")]
pub use training::{IconExample, train_icon_reader};

use super::input::GLYPH_PIXELS;
use crate::Error;
use crate::checkpoint::ModelFile;
use crate::cpu::simd::{add_scaled, padded, softmax, vectorised};

const FILE_KIND: &str = "icons";
const HIDDEN_SIZES: [usize; 2] = [384, 192];
/// A wrong label misleads more than none.
const MIN_PROBABILITY: f32 = 0.5;

static SHIPPED: LazyLock<IconReader> = LazyLock::new(|| {
    IconReader::load(include_bytes!("../../../assets/icons.safetensors")).expect("the shipped icon reader is whole")
});

/// The label of the icon that `glyph` shows, and its probability; `None` if it is no icon that the reader knows.
pub fn read(glyph: &[f32; GLYPH_PIXELS]) -> Option<(&'static str, f32)> {
    SHIPPED.read(glyph)
}

/// A perceptron with ReLU. It has one output for each label, and a last one for anything else.
struct IconReader {
    labels: Vec<String>,
    /// Weights as `[inputs, outputs]`, and biases.
    layers: Vec<(Vec<f32>, Vec<f32>)>,
}

fn layer_shapes(labels: usize) -> [[usize; 2]; 3] {
    let [first, second] = HIDDEN_SIZES;
    [[GLYPH_PIXELS, first], [first, second], [second, labels + 1]]
}

impl IconReader {
    fn load(bytes: &[u8]) -> Result<Self, Error> {
        let file = ModelFile::open(FILE_KIND, bytes)?;
        let labels = str::from_utf8(file.tensor("labels")?.data()).map_err(|cause| file.damaged(cause))?;
        let labels = Vec::from_iter(labels.lines().map(str::to_owned));
        let layer = |(index, shape): (usize, [usize; 2])| {
            Ok((file.floats(&format!("{index}.weight"), &shape)?, file.floats(&format!("{index}.bias"), &shape[1..])?))
        };
        let layers = layer_shapes(labels.len()).into_iter().enumerate().map(layer).collect::<Result<_, Error>>()?;
        Ok(Self { labels, layers })
    }

    fn read(&self, glyph: &[f32; GLYPH_PIXELS]) -> Option<(&str, f32)> {
        let mut values = glyph.to_vec();
        for (weights, bias) in &self.layers {
            let inputs = std::mem::replace(&mut values, bias.clone());
            // A glyph has no negative values, so to skip those is the ReLU of the hidden layers.
            let rows = inputs.iter().zip(weights.chunks(bias.len())).filter(|(input, _)| **input > 0.0);
            vectorised(|| rows.for_each(|(&input, row)| add_scaled(&mut values, row, input)));
        }
        values.resize(padded(self.labels.len() + 1), 0.0);
        softmax(&mut values, self.labels.len() + 1);
        let (label, &probability) = self.labels.iter().zip(&values).find(|(_, it)| **it > MIN_PROBABILITY)?;
        Some((label, probability))
    }
}
