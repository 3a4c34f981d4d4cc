//! `report.html`: a run's metrics as one self-contained page without scripts.

mod chart;
mod curriculum;
mod page;

pub use page::page;
