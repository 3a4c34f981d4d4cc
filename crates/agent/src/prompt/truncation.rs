//! Shortens a prompt that is too long: the oldest steps go first, and then the end of the screen's list.

/// No model's context holds more lines of elements.
pub const MOST_LINES: usize = 1 << 16;

/// What a prompt leaves out.
#[derive(Clone, Copy, Default)]
pub struct Truncation {
    /// The oldest ones.
    pub steps: usize,
    /// How many lines of the screen's list stay, if not all.
    pub lines_kept: Option<usize>,
}

impl Truncation {
    /// A line of its own, or nothing.
    pub fn remark_on_steps(self) -> String {
        if self.steps == 0 { String::new() } else { format!("\n(Up to step {}, steps are left out.)", self.steps) }
    }

    pub fn shorten(self, list: String) -> String {
        match self.lines_kept {
            Some(kept) if list.lines().nth(kept).is_some() => {
                list.split_inclusive('\n').take(kept).chain(["(The rest of the list is left out.)\n"]).collect()
            }
            _ => list,
        }
    }
}

/// The largest count up to `limit` that fits.
pub fn largest_fitting(limit: usize, fits: impl Fn(usize) -> bool) -> Option<usize> {
    Vec::from_iter(0..=limit).partition_point(|&count| fits(count)).checked_sub(1)
}
