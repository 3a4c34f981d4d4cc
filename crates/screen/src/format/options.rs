//! The choices that change the output.

/// Choices that change the output. All are off by default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// Keeps nodes that are off the screen or outside their parent, in `paper`, `compact` and `json`.
    pub remain_nodes: bool,
    /// Numbers the elements of `compact` instead of giving their boxes.
    pub no_bounds: bool,
}

impl Options {
    /// With [`Options::remain_nodes`](#structfield.remain_nodes) set to this.
    #[must_use]
    pub const fn remain_nodes(self, remain_nodes: bool) -> Self {
        Self { remain_nodes, ..self }
    }

    /// With [`Options::no_bounds`](#structfield.no_bounds) set to this.
    #[must_use]
    pub const fn no_bounds(self, no_bounds: bool) -> Self {
        Self { no_bounds, ..self }
    }
}
