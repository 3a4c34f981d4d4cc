//! Upgrades a network to larger [`Sizes`].

use burn::module::{Module, ModuleMapper, Param};
use burn::nn::Linear;
use burn::tensor::Tensor;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::Network;
use super::block::{Block, INTERMEDIATE_SIZE};
use super::context::ContextLayer;
use crate::nano::sizes::Sizes;
use crate::tensors::upload;

impl Network {
    /// The new inputs have zero weights, and the new layers zero outputs, so every token is encoded as before.
    pub(in crate::nano) fn grown(mut self, sizes: Sizes) -> Self {
        let encoder = &mut self.encoder;
        for (table, rows) in [
            (&mut encoder.situation.weight, sizes.global_features),
            (&mut encoder.word.weight, sizes.word_features),
            (&mut encoder.item.weight, sizes.item_features),
            (&mut self.decoder.symbols, sizes.symbols),
        ] {
            let (old, [old_rows, columns]) = (table.val(), table.dims());
            if rows > old_rows {
                let zeros = Tensor::zeros([rows - old_rows, columns], &old.device());
                *table = Param::from_tensor(Tensor::cat(vec![old, zeros], 0));
            }
        }
        let (device, mut initialiser) = (encoder.item.weight.device(), Initialiser(ChaCha8Rng::seed_from_u64(0)));
        let silence = |layer: &mut Linear| layer.weight = Param::from_tensor(layer.weight.val().zeros_like());
        while encoder.context.len() < sizes.context_layers {
            let mut layer = ContextLayer::new(&device).map(&mut initialiser);
            [&mut layer.convolution, &mut layer.block.output, &mut layer.block.narrow].into_iter().for_each(silence);
            encoder.context.push(layer);
        }
        while encoder.joint.len() < sizes.joint_layers {
            let mut block = Block::new(INTERMEDIATE_SIZE, &device).map(&mut initialiser);
            [&mut block.output, &mut block.narrow].into_iter().for_each(silence);
            encoder.joint.push(block);
        }
        self
    }
}

/// Draws weights as burn does, but not from the device's generator, which all threads share.
struct Initialiser(ChaCha8Rng);

impl ModuleMapper for Initialiser {
    fn map_float<const D: usize>(&mut self, param: Param<Tensor<D>>) -> Param<Tensor<D>> {
        let shape = param.lazy_shape().dims::<D>();
        let bound = (shape[0] as f32).sqrt().recip();
        let values = (0..shape.iter().product::<usize>()).map(|_| self.0.random_range(-bound..bound));
        Param::from_tensor(upload(values.collect(), shape, &param.lazy_device()))
    }
}
