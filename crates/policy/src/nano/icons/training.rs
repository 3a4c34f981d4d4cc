//! Trains the icon reader.

use std::f64::consts::PI;

use burn::module::Module;
use burn::nn::loss::CrossEntropyLossConfig;
use burn::nn::{Linear, LinearConfig};
use burn::optim::{AdamWConfig, GradientsParams};
use burn::tensor::activation::relu;
use burn::tensor::{Device, Int, Tensor, TensorData};
use rayon::prelude::*;
use tapwright_agent::Screenshot;

use super::{FILE_KIND, IconReader, layer_shapes};
use crate::checkpoint::ModelWriter;
use crate::nano::input::{GLYPH_PIXELS, ScreenImage};
use crate::tensors::upload;

const BATCH_SIZE: usize = 256;
const PEAK_LEARNING_RATE: f64 = 3e-3;

/// The icon-sized middle of a control, and the index of its label if it shows a known icon.
pub struct IconExample {
    /// About 24 pixels on each side.
    pub image: Screenshot,
    /// `None` for any other picture.
    pub label: Option<usize>,
}

impl IconExample {
    fn glyph(&self) -> [f32; GLYPH_PIXELS] {
        let size = self.image.size();
        ScreenImage::new(&self.image, size).appearance_of_all(size.to_rect()).glyph
    }
}

/// Trains on `example(0)` to `example(count - 1)`. Gives the bytes of the reader's file, and the label that it reads
/// in each of `tests`. `on_loss` is called after each batch, with the number of examples so far.
pub fn train_icon_reader(
    labels: &[&str],
    (count, example): (usize, impl Fn(usize) -> IconExample + Sync),
    tests: &[IconExample],
    mut on_loss: impl FnMut(usize, f32),
) -> (Vec<u8>, Vec<Option<String>>) {
    let device = Device::flex().autodiff();
    device.seed(0);
    let layers = layer_shapes(labels.len()).map(|[inputs, outputs]| LinearConfig::new(inputs, outputs).init(&device));
    let mut layers: Vec<Linear> = layers.into();
    let mut optimizer = AdamWConfig::new().with_weight_decay(0.05).init();
    let cross_entropy = CrossEntropyLossConfig::new().init(&device);
    for start in (0..count).step_by(BATCH_SIZE) {
        let batch = (start..start + BATCH_SIZE).into_par_iter().map(&example);
        let (glyphs, targets): (Vec<_>, Vec<_>) =
            batch.map(|it| (it.glyph(), it.label.unwrap_or(labels.len()) as i32)).unzip();
        let glyphs = upload(glyphs.into_flattened(), [BATCH_SIZE, GLYPH_PIXELS], &device);
        let logits = layers.iter().fold(glyphs, |values, layer| layer.forward(relu(values)));
        let targets = Tensor::<1, Int>::from_data(TensorData::new(targets, [BATCH_SIZE]), &device);
        let loss = cross_entropy.forward(logits, targets);
        let gradients = GradientsParams::from_grads(loss.backward(), &layers);
        let rate = PEAK_LEARNING_RATE * (1.0 + (PI * start as f64 / count as f64).cos()) / 2.0;
        layers = optimizer.step(rate, layers, gradients);
        on_loss(start + BATCH_SIZE, loss.into_scalar());
    }
    let mut writer = ModelWriter::default();
    let names = labels.join("\n").into_bytes();
    writer.add_bytes("labels", &[names.len()], names);
    layers.visit(&mut writer);
    let file = writer.finish(FILE_KIND, None);
    let reader = IconReader::load(&file).expect("it was just written");
    let read = tests.iter().map(|test| reader.read(&test.glyph()).map(|(label, _)| label.to_owned()));
    let read = read.collect();
    (file, read)
}
