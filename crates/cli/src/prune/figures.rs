//! What `--stats` prints, for one dump or summed over many.

use std::fmt;

use tapwright_screen::{Stats, Step};

pub struct Figures {
    /// Each measure's name, with its value before and after pruning.
    sizes: Vec<(&'static str, usize, usize)>,
    removed: Vec<(Step, usize)>,
}

impl Figures {
    pub fn new(stats: &Stats, tokens: Option<(usize, usize)>) -> Self {
        let mut sizes = vec![("nodes", stats.nodes_in, stats.nodes_out), ("bytes", stats.bytes_in, stats.bytes_out)];
        sizes.extend(tokens.map(|(before, after)| ("tokens", before, after)));
        Self { sizes, removed: stats.steps.iter().map(|count| (count.step, count.removed)).collect() }
    }

    /// The sum of two sets of figures from the same run.
    pub fn plus(mut self, other: Self) -> Self {
        for (sum, (_, before, after)) in self.sizes.iter_mut().zip(other.sizes) {
            sum.1 += before;
            sum.2 += after;
        }
        for (sum, (_, removed)) in self.removed.iter_mut().zip(other.removed) {
            sum.1 += removed;
        }
        self
    }
}

impl fmt::Display for Figures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for &(name, before, after) in &self.sizes {
            writeln!(f, "{name}: {before} -> {after} ({:.1}%)", 100.0 * after as f64 / before.max(1) as f64)?;
        }
        let steps: Vec<_> = self.removed.iter().map(|(step, removed)| format!("{} {removed}", step.name())).collect();
        write!(f, "nodes removed by step: {}", steps.join(", "))
    }
}
