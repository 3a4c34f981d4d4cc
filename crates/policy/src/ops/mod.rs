//! The operations of both kinds of model. Each takes matrices with one row for each token, without padding.
//!
//! Each has a portable form, built from burn's own operations, that runs on any device. On the CPU those spend most of
//! their time on copies and on scalar `exp`, so a fused kernel with a custom gradient takes their place.

mod activation;
mod attention;
mod linear;
mod norm;
mod padding;
mod rope;
mod sparse;
#[cfg(all(test, feature = "native"))]
mod testing;
mod weights;

pub use activation::{gelu_tanh, swiglu};
pub use attention::{AttentionMask, SHARED_PREFIX, Segment, masked_attention, varlen_attention};
pub use linear::{linear_add, linear_relu};
pub use norm::{layer_norm, rms_norm};
pub use rope::apply_rope;
pub use sparse::{SparseMatrix, pointer_log_softmax, sparse_matmul};
pub use weights::FrozenWeights;
