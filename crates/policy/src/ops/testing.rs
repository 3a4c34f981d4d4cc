//! Compares a kernel, and its gradient, with the same function in burn's own operations.

use burn::tensor::{Device, Tensor};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::tensors::{upload, values};

pub fn random(seed: usize, shape: [usize; 2]) -> Tensor<2> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed as u64);
    upload((0..shape[0] * shape[1]).map(|_| rng.random_range(-2.0..2.0)).collect(), shape, &Device::flex())
}

type Operation<'a, const N: usize> = &'a dyn Fn(&[Tensor<2>; N]) -> Tensor<2>;

pub fn assert_same_with_gradients<const N: usize>(
    shapes: [[usize; 2]; N],
    kernel: Operation<N>,
    portable: Operation<N>,
) {
    let [kernel, portable] = [kernel, portable].map(|operation| {
        let inputs: [Tensor<2>; N] = std::array::from_fn(|i| random(i, shapes[i]).autodiff().require_grad());
        let untracked = operation(&inputs.clone().map(Tensor::inner)).inner();
        let output = operation(&inputs);
        let gradients = (output.clone() * random(9, output.dims())).sum().backward();
        let grad_inputs = inputs.iter().map(|input| input.grad(&gradients).unwrap());
        [untracked, output.inner()].into_iter().chain(grad_inputs).flat_map(values).collect::<Vec<f32>>()
    });
    assert_eq!(kernel.len(), portable.len());
    for (i, (kernel, portable)) in kernel.iter().zip(&portable).enumerate() {
        assert!((kernel - portable).abs() < 1e-4 * (1.0 + portable.abs()), "number {i}: {kernel} is not {portable}");
    }
}

pub fn assert_near(actual: Tensor<2>, expected: Tensor<2>, tolerance: f32) {
    assert_eq!(actual.dims(), expected.dims());
    for (actual, expected) in values(actual).into_iter().zip(values(expected)) {
        assert!((actual - expected).abs() < tolerance, "{actual} is not {expected}");
    }
}
