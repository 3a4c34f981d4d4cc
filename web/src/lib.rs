//! The WebAssembly surface of Tapwright.
