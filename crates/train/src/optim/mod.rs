//! Gradient accumulation and the optimizer, which all stages share.

mod adamw;
mod gradient;
mod muon;
mod parameters;

pub use adamw::{AdamW, OptimizerConfig};
pub use gradient::{GradAccumulator, micro_batches};
pub use parameters::{parameter_count, with_parameters};
