//! The WebAssembly surface of Tapwright.

#[cfg(feature = "nano")]
mod nano;
#[cfg(feature = "pruner")]
mod pruner;
