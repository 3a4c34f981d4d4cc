//! The activation functions of the pretrained models.

use burn::tensor::{Tensor, activation};

#[cfg(feature = "native")]
use crate::cpu::Context;
use crate::cpu::simd::exp;
use crate::cpu::{self, Kernel, Matrix, Threads, View, map_rows};

/// The `tanh` approximation of GELU equals `x * sigmoid(GELU[0] * x + GELU[1] * x³)`.
const GELU: [f32; 2] = [1.595_769, 0.071_354_816];

/// It has no gradient, since only the frozen vision towers use it.
pub fn gelu_tanh(x: &Tensor<2>) -> Tensor<2> {
    cpu::run_no_grad([x], cpu_gelu_tanh).unwrap_or_else(|| portable_gelu_tanh(x))
}

/// `silu(gate) * up`
pub fn swiglu(gate: &Tensor<2>, up: &Tensor<2>) -> Tensor<2> {
    cpu::run(SwiGlu, [gate, up]).unwrap_or_else(|| portable_swiglu(gate, up))
}

/// By the sigmoid, since some GPUs' `tanh` overflows on large numbers.
fn portable_gelu_tanh(x: &Tensor<2>) -> Tensor<2> {
    x.clone() * activation::sigmoid((x.clone() * x.clone() * GELU[1] + GELU[0]) * x.clone())
}

fn portable_swiglu(gate: &Tensor<2>, up: &Tensor<2>) -> Tensor<2> {
    activation::silu(gate.clone()) * up.clone()
}

#[inline(always)]
fn sigmoid(x: f32) -> f32 {
    let small = exp(-x.abs());
    (if x < 0.0 { small } else { 1.0 }) / (1.0 + small)
}

fn cpu_gelu_tanh([x]: [View; 1]) -> Matrix {
    map_rows(
        x,
        Threads::All,
        #[inline(always)]
        |i, output| {
            for (y, &x) in output.iter_mut().zip(x.row(i)) {
                *y = x * sigmoid((GELU[0] + GELU[1] * x * x) * x);
            }
        },
    )
}

fn cpu_swiglu([gate, up]: [View; 2]) -> Matrix {
    map_rows(
        gate,
        Threads::All,
        #[inline(always)]
        |i, output| {
            for ((y, &gate), up) in output.iter_mut().zip(gate.row(i)).zip(up.row(i)) {
                *y = gate * sigmoid(gate) * up;
            }
        },
    )
}

#[derive(Debug)]
struct SwiGlu;

impl Kernel<2> for SwiGlu {
    fn forward(&self, inputs: [View; 2], _: bool) -> (Matrix, Vec<f32>) {
        (cpu_swiglu(inputs), Vec::new())
    }

    #[cfg(feature = "native")]
    fn backward(&self, Context { inputs: [gate, up], .. }: Context<2>, grad_output: View) -> [Option<Matrix>; 2] {
        let grad_gate = map_rows(
            gate,
            Threads::All,
            #[inline(always)]
            |i, grad_gate| {
                let inputs = gate.row(i).iter().zip(up.row(i)).zip(grad_output.row(i));
                for (grad_gate, ((&gate, up), dy)) in grad_gate.iter_mut().zip(inputs) {
                    let sigmoid = sigmoid(gate);
                    *grad_gate = dy * up * sigmoid * (1.0 + gate * (1.0 - sigmoid));
                }
            },
        );
        [Some(grad_gate), Some(cpu_swiglu([gate, grad_output]))]
    }
}

#[cfg(all(test, feature = "native"))]
mod tests {
    use super::*;
    use crate::ops::testing::{assert_near, assert_same_with_gradients, random};

    #[test]
    fn swiglu_matches_its_portable_form() {
        assert_same_with_gradients([[900, 24]; 2], &|[x, y]| swiglu(x, y), &|[x, y]| portable_swiglu(x, y));
    }

    #[test]
    fn gelu_matches_that_of_burn() {
        let x = random(0, [9, 24]) * 20.0;
        assert_near(gelu_tanh(&x), activation::gelu_approximate(x.clone()), 1e-4);
        assert_near(portable_gelu_tanh(&x), gelu_tanh(&x), 1e-4);
    }
}
