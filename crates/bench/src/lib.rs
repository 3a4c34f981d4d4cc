//! What `tapwright bench` runs: the measurements behind the figures in the docs.
//!
//! Each module has one `run`, which gives its [`Figures`].

mod clock;
mod figures;
pub mod grounding;
mod groups;
mod json_lines;
mod peer;
pub mod pool;
pub mod prune;
pub mod python;
pub mod queue;
pub mod replay;
mod screens;
pub mod sim;
pub mod steps;
pub mod training;
pub mod vlm;
pub mod wordings;

pub use figures::{Figures, HeapMeter};
