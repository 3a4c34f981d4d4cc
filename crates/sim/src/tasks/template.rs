//! A kind of task.

use super::{Draw, Split};

/// A kind of task, such as adding a contact. A seed makes a [`Task`](tapwright_agent::Task) of it.
#[derive(Clone, Copy, Debug)]
pub struct Template {
    name: &'static str,
    pub(crate) phrasings: &'static [&'static str],
    pub(crate) draw: fn(&Draw) -> Option<()>,
    split: Split,
    needs_pixels: bool,
    is_dead_end: bool,
}

impl Template {
    /// In a phrasing, `{slot}` stands for a parameter and `[a/b]` for either text. `draw` gives `None` on a phone
    /// that lacks what the task needs, and another phone is tried.
    pub(crate) const fn new(
        name: &'static str,
        phrasings: &'static [&'static str],
        draw: fn(&Draw) -> Option<()>,
    ) -> Self {
        Self { name, phrasings, draw, split: Split::Instance, needs_pixels: false, is_dead_end: false }
    }

    /// Keeps it for the `template` split.
    pub(crate) const fn held_out(self) -> Self {
        Self { split: Split::Template, ..self }
    }

    /// Keeps it for the `app` split.
    pub const fn in_held_out_app(self) -> Self {
        Self { split: Split::App, ..self }
    }

    /// Marks it as one that the dump alone cannot solve.
    pub(crate) const fn in_pixels(self) -> Self {
        Self { needs_pixels: true, ..self }
    }

    /// Marks it as one whose goal no actions reach.
    pub(crate) const fn dead_end(self) -> Self {
        Self { is_dead_end: true, ..self }
    }

    /// Such as `contacts.add`.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Only templates of [`Split::Instance`] may be trained on.
    pub fn split(&self) -> Split {
        self.split
    }

    /// Whether it turns on something that only the screenshot shows.
    pub fn needs_pixels(&self) -> bool {
        self.needs_pixels
    }

    /// Whether it cannot be done. Training must learn to drop it, and evaluation leaves it out.
    pub fn is_dead_end(&self) -> bool {
        self.is_dead_end
    }
}
