//! The operations on the CPU, natively and in WebAssembly.

mod attention;
mod packed;
mod panels;
mod rows;

pub use attention::*;
pub use packed::{Packed, quantise};
pub use rows::*;
