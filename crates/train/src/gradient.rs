//! The gradient of a batch, computed one shard a core.

use burn::module::{Module, ModuleVisitor, Param};
use burn::optim::{GradientsAccumulator, GradientsParams};
use burn::tensor::Tensor;
use rayon::prelude::*;

/// Sums the gradients of `loss` over `shards`, and returns them with what else `loss` gave for each.
///
/// Threads inside one operation gain little on a small model; whole shards side by side do. The sum is taken
/// in the shards' order, so the result does not depend on the number of cores.
pub fn of_shards<Network: Module + Sync, Shard: Sync, Extra: Send>(
    network: &Network,
    shards: &[Shard],
    loss: impl Fn(&Network, &Shard) -> (Tensor<1>, Extra) + Sync,
) -> (GradientsParams, Vec<Extra>) {
    let device = network.devices()[0].clone();
    let (gradients, extras): (Vec<_>, Vec<_>) = shards
        .par_iter()
        .map(|shard| {
            // A fork has a graph of its own, so the shards never wait for each other.
            let fork = network.clone().fork(&device);
            let (loss, extra) = loss(&fork, shard);
            (GradientsParams::from_grads(loss.backward(), &fork), extra)
        })
        .unzip();
    let mut sum = GradientsAccumulator::new();
    gradients.into_iter().for_each(|gradients| sum.accumulate(network, gradients));
    (sum.grads(), extras)
}

/// Scales the gradients down until their joint norm is at most `limit`, and returns the norm that they had.
pub fn clip(network: &impl Module, gradients: &mut GradientsParams, limit: f32) -> f32 {
    let mut visitor = Rescale { gradients, factor: 1.0, squares: 0.0 };
    network.visit(&mut visitor);
    let norm = visitor.squares.sqrt();
    if norm > limit {
        visitor.factor = limit / norm;
        network.visit(&mut visitor);
    }
    norm
}

/// Measures the gradients where `factor` is 1, and otherwise scales them.
struct Rescale<'a> {
    gradients: &'a mut GradientsParams,
    factor: f32,
    squares: f32,
}

impl ModuleVisitor for Rescale<'_> {
    fn visit_float<const D: usize>(&mut self, param: &Param<Tensor<D>>) {
        let Some(gradient) = self.gradients.get::<D>(param.id) else { return };
        if self.factor == 1.0 {
            self.squares += (gradient.clone() * gradient).sum().into_scalar::<f32>();
        } else {
            self.gradients.register(param.id, gradient * self.factor);
        }
    }
}
