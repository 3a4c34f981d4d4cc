//! Phone-agent models in burn.
//!
//! [`Nano`] is the small policy that ships with Tapwright, and [`vlm`] has the pretrained ones. They run on any burn
//! [`Device`]; the `native` feature adds files, downloads and what training needs.

mod checkpoint;
mod cpu;
mod embedding;
mod error;
mod nano;
mod ops;
mod tensors;
#[cfg(feature = "native")]
mod trainable;
pub mod vlm;

pub use burn::tensor::Device;
#[cfg(feature = "native")]
pub use embedding::build::{Corpus, Meaning, build_embedding};
pub use error::Error;
pub use nano::Nano;
#[cfg(feature = "native")]
pub use trainable::{Sample, Shape, Trainable};
