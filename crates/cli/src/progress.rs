//! Bars for long work. Each clears itself when it is dropped, and is hidden where standard error is no terminal.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::note;

pub const BETWEEN_LINES: Duration = Duration::from_secs(30);

pub fn bar(template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("the template is valid");
    ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear)
}

pub fn counting(total: usize, things: &str) -> ProgressBar {
    let bar = bar(&format!("{{wide_bar}} {{human_pos}}/{{human_len}} {things}, {{eta}} left"));
    bar.set_length(total as u64);
    bar
}

/// For work that tells its own total, and may start again.
pub fn advance(bar: &ProgressBar, done: u64, total: u64) {
    if bar.is_finished() && done < total {
        bar.reset();
    }
    bar.set_length(total);
    if done < total { bar.set_position(done) } else { bar.finish_and_clear() }
}

/// A bar for work that may take hours, which writes a line now and then where it is hidden, as in a log.
pub struct Logged {
    pub bar: ProgressBar,
    last_line: Mutex<Instant>,
}

impl Logged {
    pub fn new(bar: ProgressBar) -> Self {
        Self { bar, last_line: Mutex::new(Instant::now()) }
    }

    pub fn inc(&self, amount: u64) {
        self.bar.inc(amount);
        let mut last_line = self.last_line.lock().unwrap_or_else(PoisonError::into_inner);
        if self.bar.is_hidden() && last_line.elapsed() > BETWEEN_LINES {
            *last_line = Instant::now();
            note(format_args!("{}% done", 100 * self.bar.position() / self.bar.length().unwrap_or(0).max(1)));
        }
    }
}
