//! A model's files, in the layout of Hugging Face.

pub mod config;
#[cfg(feature = "native")]
mod hub;
pub mod peft;
mod read;
#[cfg(feature = "native")]
mod source;
mod target_modules;
pub mod tensors;
mod weight_names;

pub use read::{ModelFiles, damaged, json, missing, problem, text, typed};
pub use tensors::{StoredTensor, WeightFiles};
pub use weight_names::WeightNames;
#[cfg(feature = "native")]
pub use {hub::hf_hub_download, read::read, source::Source};
