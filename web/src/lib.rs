//! The WebAssembly surface of Tapwright.

#[cfg(feature = "pruner")]
mod pruner;
