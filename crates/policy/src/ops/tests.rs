//! Each kernel against its portable form, whose gradient is burn's own.

use burn::nn::LinearConfig;
use burn::tensor::Device;
use burn::tensor::activation::relu;

use super::*;
use crate::cpu::testing::check;

fn mixture(rows: &[&[(usize, f32)]]) -> Arc<Mixture> {
    let mut mixture = Mixture::default();
    rows.iter().for_each(|row| mixture.push(row.iter().copied()));
    Arc::new(mixture)
}

#[test]
fn norm_agrees() {
    check([[5, 37]], &|[rows]| norm(rows), &|[rows]| portable::norm(rows));
}

#[test]
fn linear_layers_agree() {
    let layer = |weights: &Tensor<2>, bias: Option<&Tensor<2>>| {
        let mut layer = LinearConfig::new(19, 7).with_bias(bias.is_some()).init(&Device::flex());
        layer.weight = burn::module::Param::initialized(layer.weight.id, weights.clone());
        layer.bias = bias.map(|bias| burn::module::Param::initialized(layer.weight.id, bias.clone().reshape([7])));
        layer
    };
    check([[5, 7], [5, 19], [19, 7]], &|[base, rows, weights]| add_linear(base, &layer(weights, None), rows), &|it| {
        it[0].clone() + it[1].clone().matmul(it[2].clone())
    });
    check([[5, 19], [19, 7], [1, 7]], &|[rows, weights, bias]| rectified(&layer(weights, Some(bias)), rows), &|it| {
        relu(it[0].clone().matmul(it[1].clone()) + it[2].clone())
    });
}

#[test]
fn mixing_agrees() {
    let mixture = mixture(&[&[(2, 0.5), (0, -1.0), (2, 2.0)], &[], &[(1, 1.0)]]);
    check([[4, 3]], &|[rows]| mix(&mixture, rows), &|[rows]| portable::mix(&mixture, rows));
}

#[test]
fn attention_agrees() {
    let segments = [(0..3, 0..17), (3..4, 20..21), (4..24, 21..53)];
    let segments: Arc<[Segment]> = segments.map(|(queries, keys)| Segment { queries, keys }).into();
    check([[24, 16], [53, 32]], &|[queries, both]| attend(&segments, 2, queries, both), &|[queries, both]| {
        portable::attend(&segments, 2, queries, both)
    });
}

#[test]
fn pointing_agrees() {
    let options = mixture(&[&[(0, 0.5), (3, 0.5), (4, 0.5)], &[(3, 1.0)], &[(1, 3.0), (0, 3.0)]]);
    check([[3, 20], [5, 20]], &|[queries, candidates]| point(&options, queries, candidates), &|[
        queries,
        candidates,
    ]| {
        portable::point(&options, queries, candidates)
    });
}
