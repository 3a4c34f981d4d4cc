//! The building blocks of the kernels for burn's CPU back end.

#[cfg(feature = "native")]
mod autodiff;
#[cfg(feature = "native")]
mod gemm;
mod kernel;
mod matrix;
pub mod packed;
pub mod panels;
mod rows;
pub mod simd;

use burn::tensor::Tensor;
#[cfg(feature = "native")]
pub use kernel::Context;
pub use kernel::{Kernel, run_no_grad};
pub use matrix::{Matrix, View};
pub use rows::{Threads, map_rows};

/// Runs `kernel`, with autodiff if an input has it. `None` unless the inputs are on the CPU.
pub fn run<const N: usize>(kernel: impl Kernel<N>, inputs: [&Tensor<2>; N]) -> Option<Tensor<2>> {
    #[cfg(feature = "native")]
    if inputs.iter().any(|input| input.is_autodiff()) {
        return autodiff::run(kernel, inputs);
    }
    run_no_grad(inputs, |inputs| kernel.forward(inputs, false).0)
}
