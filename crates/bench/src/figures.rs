//! What every benchmark gives, and what some of them need.

use anyhow::Result;
use serde::Serialize;

/// Gives the most bytes that the heap grew by while the work ran. Only the owner of the allocator can tell.
pub type HeapMeter = fn(&mut dyn FnMut()) -> usize;

/// A benchmark's result, in both forms.
pub struct Figures {
    /// For people.
    pub table: String,
    /// For programs.
    pub json: String,
    /// Why the figures must not be trusted, if a check of the results has failed.
    pub failure: Option<&'static str>,
}

impl Figures {
    pub(crate) fn new<Report: Serialize>(report: &Report, table: impl Fn(&Report) -> String) -> Result<Self> {
        Ok(Self { table: table(report), json: serde_json::to_string(report)?, failure: None })
    }
}
