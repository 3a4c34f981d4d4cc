//! Scaled dot-product attention.
//!
//! The arithmetic is in `scaled_dot_product`. Two drivers tile it, because the two kinds of model need opposite things:
//!
//! | | `varlen`, for `nano` | `masked`, for pretrained models |
//! |---|---|---|
//! | input | many short segments, with no mask | one long sequence, with a mask and grouped-query heads |
//! | threads | one, as callers run a batch on each core | all |
//! | forward products | `gemm` on each whole segment | keys and values packed once for all tiles of queries |
//! | probabilities | saved, as they are small | recomputed, which is faster than reading them from memory |

mod mask;
mod masked;
mod scaled_dot_product;
mod varlen;
#[cfg(feature = "native")]
mod varlen_kernel;

pub use mask::{AttentionMask, SHARED_PREFIX, Segment};
pub use masked::masked_attention;
pub use varlen::varlen_attention;
