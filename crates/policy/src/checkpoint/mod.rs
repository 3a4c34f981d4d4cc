//! `nano`'s model files: safetensors with a versioned header and a checksum.

mod reader;
#[cfg(feature = "native")]
mod writer;

pub use reader::{ModelFile, checksum};
#[cfg(feature = "native")]
pub use {reader::floats, writer::ModelWriter};
