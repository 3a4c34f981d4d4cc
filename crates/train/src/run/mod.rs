//! A run: its folder, its checkpoint and its metrics, and the trainer that keeps them.

mod checkpoint;
mod folder;
pub mod metrics;
mod trainer;

pub use folder::RunFolder;
pub use trainer::{ProgressEvent, Trainer};
