//! The word vectors of `nano`. They have a crate of their own, because with the weights they would be too large for one.

/// The bytes of `embedding.safetensors`.
pub const FILE: &[u8] = include_bytes!("../embedding.safetensors");
