//! What a training run stores, and the context through which the stages store it.

mod checkpoint;
mod context;
mod folder;

pub use context::{Context, ProgressEvent};
pub use folder::RunFolder;
