//! `nano`'s kernels for the native CPU, each with its own gradient.

mod attention;
mod dense;
mod sparse;

pub use attention::Attend;
pub use dense::{AddProduct, Norm, Rectified};
pub use sparse::{Mix, Point};
