//! Muon: momentum whose singular values are all made about 1, for the weight matrices of a small network.
//!
//! The update is scaled to the size of AdamW's, as in "Muon is Scalable for LLM Training" (arXiv 2502.16982), so that
//! both take one learning rate and one weight decay.

use burn::tensor::{Device, Tensor, TensorData};

/// Narrower tensors are left to AdamW.
const MIN_SIDE: usize = 64;
const MOMENTUM: f32 = 0.95;
const ADAMW_UPDATE_RMS: f32 = 0.2;
/// The polynomial of the Newton-Schulz iteration, and how often it is applied.
const COEFFICIENTS: [f32; 3] = [3.4445, -4.7750, 2.0315];
const ITERATIONS: usize = 5;

/// The rows and columns of a tensor that Muon suits.
pub fn matrix_shape(shape: &[usize]) -> Option<[usize; 2]> {
    <[usize; 2]>::try_from(shape).ok().filter(|sides| sides.iter().all(|&side| side >= MIN_SIDE))
}

/// Adds `grads` to `momentum`, and gives what to subtract from the matrix at a learning rate of 1.
pub fn update(momentum: &mut [f32], grads: impl Iterator<Item = f32>, shape: [usize; 2]) -> Vec<f32> {
    let nesterov = |(momentum, grad): (&mut f32, f32)| {
        *momentum = super::adamw::flush_to_zero(MOMENTUM * *momentum + grad, 1e-15);
        MOMENTUM * *momentum + grad
    };
    let mut direction = Vec::from_iter(momentum.iter_mut().zip(grads).map(nesterov));
    let norm = direction.iter().map(|value| value * value).sum::<f32>().sqrt().max(1e-12);
    direction.iter_mut().for_each(|value| *value /= norm);
    let scale = ADAMW_UPDATE_RMS * (shape[0].max(shape[1]) as f32).sqrt();
    let update = orthogonalise(Tensor::from_data(TensorData::new(direction, shape), &Device::flex())) * scale;
    update.into_data().iter().collect()
}

/// `matrix` must have a norm of at most 1.
fn orthogonalise(matrix: Tensor<2>) -> Tensor<2> {
    let ([a, b, c], [rows, columns]) = (COEFFICIENTS, matrix.dims());
    (0..ITERATIONS).fold(matrix, |x, _| {
        // The Gram matrix of the shorter side is the cheaper one.
        let (left, right) = (x.clone(), x.clone().transpose());
        let gram = if rows <= columns { left.matmul(right) } else { right.matmul(left) };
        let polynomial = gram.clone() * b + gram.clone().matmul(gram) * c;
        x.clone() * a + if rows <= columns { polynomial.matmul(x) } else { x.matmul(polynomial) }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn large_and_small_singular_values_give_steps_of_one_size() {
        for shape @ [rows, columns] in [[64, 100], [100, 64]] {
            let singular_value =
                |at: usize| if at / columns == at % columns { 1.0 + (at / columns) as f32 / 4.0 } else { 0.0 };
            let update = update(&mut vec![0.0; rows * columns], (0..rows * columns).map(singular_value), shape);
            for (at, step) in update.into_iter().enumerate() {
                let expected = if singular_value(at) > 0.0 { 0.2 * 10.0 } else { 0.0 };
                assert!((step - expected).abs() <= 0.35 * expected, "{at}: {step}");
            }
        }
    }
}
