//! Compares a kernel, and its gradient, with the same function in burn's own operations.

use burn::tensor::{Device, Tensor};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::tensors::{upload, values};

pub fn random(seed: usize, shape: [usize; 2]) -> Tensor<2> {
    let mut dice = ChaCha8Rng::seed_from_u64(seed as u64);
    upload((0..shape[0] * shape[1]).map(|_| dice.random_range(-2.0..2.0)).collect(), shape, &Device::flex())
}

type Operation<'a, const N: usize> = &'a dyn Fn(&[Tensor<2>; N]) -> Tensor<2>;

pub fn check<const N: usize>(shapes: [[usize; 2]; N], fast: Operation<N>, plain: Operation<N>) {
    let [fast, plain] = [fast, plain].map(|operation| {
        let inputs: [Tensor<2>; N] = std::array::from_fn(|at| random(at, shapes[at]).autodiff().require_grad());
        let untracked = operation(&inputs.clone().map(Tensor::inner)).inner();
        let output = operation(&inputs);
        let gradients = (output.clone() * random(9, output.dims())).sum().backward();
        let of_inputs = inputs.iter().map(|input| input.grad(&gradients).unwrap());
        [untracked, output.inner()].into_iter().chain(of_inputs).flat_map(values).collect::<Vec<f32>>()
    });
    assert_eq!(fast.len(), plain.len());
    for (at, (fast, plain)) in fast.iter().zip(&plain).enumerate() {
        assert!((fast - plain).abs() < 1e-4 * (1.0 + plain.abs()), "number {at}: {fast} is not {plain}");
    }
}
