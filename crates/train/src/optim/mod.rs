//! Gradient accumulation and the optimizer, which all stages share.

mod adamw;
mod gradient;
mod parameters;

pub use adamw::{AdamW, OptimizerConfig};
pub use gradient::{GradAccumulator, micro_batches};
pub use parameters::with_parameters;
