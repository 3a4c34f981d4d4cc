//! RMS norm and layer norm.

use burn::tensor::Tensor;

#[cfg(feature = "native")]
use crate::cpu::Context;
use crate::cpu::simd::dot;
use crate::cpu::{self, Kernel, Matrix, Threads, View, map_rows};

/// Divides each row by its root mean square, and multiplies it by `weight`, `[1, width]`, which is never trained.
pub fn rms_norm(x: &Tensor<2>, weight: Option<&Tensor<2>>, eps: f32, threads: Threads) -> Tensor<2> {
    let kernel = RmsNorm { eps, threads };
    match weight {
        Some(weight) => cpu::run(kernel, [x, weight]),
        None => cpu::run(kernel, [x]),
    }
    .unwrap_or_else(|| portable_rms_norm(x, weight, eps))
}

/// It has no gradient, since only the frozen vision towers use it.
pub fn layer_norm(x: &Tensor<2>, weight: &Tensor<2>, bias: &Tensor<2>, eps: f32) -> Tensor<2> {
    cpu::run_no_grad([x, weight, bias], |inputs| cpu_layer_norm(inputs, eps))
        .unwrap_or_else(|| portable_layer_norm(x, weight, bias, eps))
}

fn portable_rms_norm(x: &Tensor<2>, weight: Option<&Tensor<2>>, eps: f32) -> Tensor<2> {
    let mean_square = (x.clone() * x.clone()).mean_dim(1);
    let normed = x.clone() * (mean_square + eps).sqrt().recip();
    match weight {
        Some(weight) => normed * weight.clone(),
        None => normed,
    }
}

fn portable_layer_norm(x: &Tensor<2>, weight: &Tensor<2>, bias: &Tensor<2>, eps: f32) -> Tensor<2> {
    portable_rms_norm(&(x.clone() - x.clone().mean_dim(1)), Some(weight), eps) + bias.clone()
}

#[inline(always)]
fn inverse_rms(row: &[f32], eps: f32) -> f32 {
    (dot(row, row) / row.len() as f32 + eps).sqrt().recip()
}

/// Its inputs are `[x]` or `[x, weight]`.
#[derive(Debug)]
struct RmsNorm {
    eps: f32,
    threads: Threads,
}

impl<const N: usize> Kernel<N> for RmsNorm {
    fn forward(&self, inputs: [View; N], _: bool) -> (Matrix, Vec<f32>) {
        let output = map_rows(
            inputs[0],
            self.threads,
            #[inline(always)]
            |i, output| {
                let row = inputs[0].row(i);
                let (scale, pairs) = (inverse_rms(row, self.eps), output.iter_mut().zip(row));
                match inputs.get(1) {
                    Some(weight) => {
                        for ((y, x), w) in pairs.zip(weight.values) {
                            *y = x * scale * w;
                        }
                    }
                    None => {
                        for (y, x) in pairs {
                            *y = x * scale;
                        }
                    }
                }
            },
        );
        (output, Vec::new())
    }

    #[cfg(feature = "native")]
    fn backward(&self, Context { inputs, output, .. }: Context<N>, grad_output: View) -> [Option<Matrix>; N] {
        let mut grad_x = Some(map_rows(
            inputs[0],
            self.threads,
            #[inline(always)]
            |i, dx| {
                let (x, y, dy) = (inputs[0].row(i), output.row(i), grad_output.row(i));
                let (scale, width) = (inverse_rms(x, self.eps), x.len() as f32);
                // Both arms remove the gradient's component along the row. They round differently, and a seed
                // reproduces a model's trained weights only with the rounding that it has here.
                match inputs.get(1) {
                    Some(weight) => {
                        for ((dx, dy), w) in dx.iter_mut().zip(dy).zip(weight.values) {
                            *dx = dy * w * scale;
                        }
                        let along = dot(dx, x) * scale * scale / width;
                        cpu::simd::add_scaled(dx, x, -along);
                    }
                    None => {
                        let along = dot(y, dy) / width;
                        for ((dx, dy), y) in dx.iter_mut().zip(dy).zip(y) {
                            *dx = (dy - y * along) * scale;
                        }
                    }
                }
            },
        ));
        std::array::from_fn(|_| grad_x.take())
    }
}

fn cpu_layer_norm([x, weight, bias]: [View; 3], eps: f32) -> Matrix {
    let ones = vec![1.0; x.columns];
    map_rows(
        x,
        Threads::All,
        #[inline(always)]
        |i, output| {
            let mean = dot(x.row(i), &ones) / x.columns as f32;
            for (y, x) in output.iter_mut().zip(x.row(i)) {
                *y = x - mean;
            }
            let scale = inverse_rms(output, eps);
            for ((y, weight), bias) in output.iter_mut().zip(weight.values).zip(bias.values) {
                *y = *y * scale * weight + bias;
            }
        },
    )
}

#[cfg(all(test, feature = "native"))]
mod tests {
    use super::*;
    use crate::ops::testing::{assert_near, assert_same_with_gradients, random};

    #[test]
    fn rms_norm_matches_its_portable_form() {
        for (weight, threads) in [(None, Threads::One), (Some(random(5, [1, 37])), Threads::All)] {
            let weight = weight.as_ref();
            for (rows, eps) in [(5, 1e-4), (900, 0.1)] {
                assert_same_with_gradients([[rows, 37]], &|[x]| rms_norm(x, weight, eps, threads), &|[x]| {
                    portable_rms_norm(x, weight, eps)
                });
            }
        }
    }

    #[test]
    fn layer_norm_matches_its_portable_form() {
        let (x, weight, bias) = (random(0, [9, 24]) * 20.0, random(5, [1, 24]), random(6, [1, 24]));
        assert_near(layer_norm(&x, &weight, &bias, 0.1), portable_layer_norm(&x, &weight, &bias, 0.1), 1e-5);
    }
}
