//! The operations in burn's own terms.

use burn::tensor::Tensor;
use burn::tensor::activation::{sigmoid, silu, softmax};

use super::Sight;
use crate::batching::blocks;
use crate::tensors::upload;

/// So many queries' scores are held at once.
const QUERIES_AT_ONCE: usize = 512;
/// Scores of pretrained models reach thousands.
const HIDDEN: f32 = -1e30;

pub fn rms_norm(rows: &Tensor<2>, gain: &Tensor<2>, epsilon: f32) -> Tensor<2> {
    let mean_square = (rows.clone() * rows.clone()).mean_dim(1);
    rows.clone() * (mean_square + epsilon).sqrt().recip() * gain.clone()
}

pub fn layer_norm(rows: &Tensor<2>, gain: &Tensor<2>, bias: &Tensor<2>, epsilon: f32) -> Tensor<2> {
    rms_norm(&(rows.clone() - rows.clone().mean_dim(1)), gain, epsilon) + bias.clone()
}

/// By the sigmoid, since some GPUs' `tanh` overflows on large numbers.
pub fn gelu_tanh(rows: &Tensor<2>) -> Tensor<2> {
    let [linear, cubic] = super::cpu::GELU;
    rows.clone() * sigmoid((rows.clone() * rows.clone() * cubic + linear) * rows.clone())
}

pub fn gate(gates: &Tensor<2>, values: &Tensor<2>) -> Tensor<2> {
    silu(gates.clone()) * values.clone()
}

pub fn rotate(rows: &Tensor<2>, angles: &Tensor<2>) -> Tensor<2> {
    let ([count, width], size) = (rows.dims(), angles.dims()[1]);
    let halves = |rows: &Tensor<2>, heads: usize| {
        [0, size / 2].map(|start| rows.clone().reshape([count, heads, size]).narrow(2, start, size / 2))
    };
    let ([x, y], [cos, sin]) = (halves(rows, width / size), halves(angles, 1));
    let turned = vec![x.clone() * cos.clone() - y.clone() * sin.clone(), y * cos + x * sin];
    Tensor::cat(turned, 2).reshape([count, width])
}

pub fn attend([queries, keys, values]: [&Tensor<2>; 3], size: usize, sight: &Sight) -> Tensor<2> {
    let ([count, width], key_heads) = (queries.dims(), keys.dims()[1] / size);
    let sharers = width / size / key_heads;
    let of_block = |block: std::ops::Range<usize>| {
        let (seen, count) = (sight.keys(&block), block.len());
        let by_head = |rows: &Tensor<2>| {
            rows.clone().narrow(0, seen.start, seen.len()).reshape([seen.len(), key_heads, size]).swap_dims(0, 1)
        };
        let mut mask = vec![0.0; count * seen.len()];
        mask.chunks_mut(seen.len()).zip(block.clone()).for_each(|(row, at)| sight.hide(at, seen.start, row, HIDDEN));
        // The heads that share keys become further rows, so that the keys need no copies.
        let asked = (queries.clone().narrow(0, block.start, count) / (size as f32).sqrt())
            .reshape([count, key_heads, sharers * size])
            .swap_dims(0, 1)
            .reshape([key_heads, count * sharers, size]);
        let scores = asked.matmul(by_head(keys).transpose()).reshape([key_heads, count, sharers, seen.len()]);
        let shares = softmax(scores + upload(mask, [1, count, 1, seen.len()], &keys.device()), 3);
        let mixed = shares.reshape([key_heads, count * sharers, seen.len()]).matmul(by_head(values));
        mixed.reshape([key_heads, count, sharers * size]).swap_dims(0, 1).reshape([count, width])
    };
    Tensor::cat(blocks(0..count, QUERIES_AT_ONCE).map(of_block).collect(), 0)
}
