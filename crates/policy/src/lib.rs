//! Phone-agent models in burn.
//!
//! [`Nano`] is the small policy that ships with Tapwright. It runs on any burn [`Device`]; the `native`
//! feature adds what training needs.

mod checkpoint;
mod embedding;
mod error;
mod nano;
mod ops;
mod tensors;
#[cfg(feature = "native")]
mod trainable;

pub use burn::tensor::Device;
#[cfg(feature = "native")]
pub use embedding::build::{Corpus, Meaning, build_embedding};
pub use error::Error;
pub use nano::Nano;
#[cfg(feature = "native")]
pub use trainable::{Sample, Shape, Trainable};
