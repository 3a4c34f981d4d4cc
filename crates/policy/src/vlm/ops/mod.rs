//! The operations of a pretrained transformer, on matrices with one row for each token.
//!
//! `portable` builds each from burn's own operations, for any device. On the CPU, `cpu` does each in one pass and on
//! all cores, and `gradients` makes those differentiable.

mod cpu;
#[cfg(feature = "native")]
mod gradients;
mod portable;
mod sight;
#[cfg(all(test, feature = "native"))]
mod tests;
mod weights;

use burn::tensor::Tensor;
pub use cpu::Packed;
pub use sight::{SHARED_LANE, Sight};
pub use weights::{Encoding, Rows, Weights};

use crate::cpu::compute;

/// The result of `on_cpu` where the inputs are there, with the gradient of `kernel`; elsewhere that of `portable`.
macro_rules! fastest {
    ($inputs:expr, $on_cpu:expr, $kernel:expr, $portable:expr) => {{
        #[cfg(feature = "native")]
        if $inputs.iter().any(|input| input.is_autodiff()) {
            return crate::cpu::run($kernel, $inputs).unwrap_or_else(|| $portable);
        }
        crate::cpu::compute($inputs, $on_cpu).unwrap_or_else(|| $portable)
    }};
}
use fastest;

/// Each row divided by its root mean square, times `gain`: `[1, width]`.
pub fn rms_norm(rows: &Tensor<2>, gain: &Tensor<2>, epsilon: f32) -> Tensor<2> {
    fastest!(
        [rows, gain],
        |inputs| cpu::rms_norm(inputs, epsilon),
        gradients::RmsNorm(epsilon),
        portable::rms_norm(rows, gain, epsilon)
    )
}

/// Only vision towers use it, which are not trained.
pub fn layer_norm(rows: &Tensor<2>, gain: &Tensor<2>, bias: &Tensor<2>, epsilon: f32) -> Tensor<2> {
    compute([rows, gain, bias], |inputs| cpu::layer_norm(inputs, epsilon))
        .unwrap_or_else(|| portable::layer_norm(rows, gain, bias, epsilon))
}

/// GELU by its approximation with `tanh`. Only vision towers use it.
pub fn gelu_tanh(rows: &Tensor<2>) -> Tensor<2> {
    compute([rows], cpu::gelu_tanh).unwrap_or_else(|| portable::gelu_tanh(rows))
}

/// `silu(gates) * values`
pub fn gate(gates: &Tensor<2>, values: &Tensor<2>) -> Tensor<2> {
    fastest!([gates, values], cpu::gate, gradients::Gate, portable::gate(gates, values))
}

/// Turns each head's two halves against each other. A row of `angles` is their cosines and then their sines, and so
/// is as wide as a head.
pub fn rotate(rows: &Tensor<2>, angles: &Tensor<2>) -> Tensor<2> {
    fastest!([rows, angles], |inputs| cpu::rotate(inputs, 1.0), gradients::Rotate, portable::rotate(rows, angles))
}

/// Attention, in which several heads of the queries may share one of the keys. Keys beyond `sight`'s are spare room.
pub fn attend(queries: &Tensor<2>, [keys, values]: &[Tensor<2>; 2], head_size: usize, sight: &Sight) -> Tensor<2> {
    fastest!(
        [queries, keys, values],
        |inputs| cpu::attend(inputs, head_size, sight),
        gradients::Attend { head_size, sight: sight.clone() },
        portable::attend([queries, keys, values], head_size, sight)
    )
}
