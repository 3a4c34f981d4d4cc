//! Shows a run's news: a bar on a terminal, and a line now and then in a log.

use std::cell::Cell;
use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};
use tapwright_train::News;

use crate::note;

const BETWEEN_LINES: Duration = Duration::from_secs(30);

pub struct Progress {
    bar: ProgressBar,
    last_line: Cell<Instant>,
}

impl Progress {
    pub fn new() -> Result<Self> {
        let style = ProgressStyle::with_template("{msg} {wide_bar} {human_pos}/{human_len}, {eta} left")?;
        let bar = ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear);
        Ok(Self { bar, last_line: Cell::new(Instant::now()) })
    }

    pub fn show(&self, news: News) {
        match news {
            News::Line(line) => self.bar.suspend(|| note(line)),
            News::Progress { stage, activity, done, total } => {
                self.advance(format!("{stage}: {activity}"), done, total)
            }
            _ => {}
        }
    }

    fn advance(&self, message: String, done: usize, total: usize) {
        let bar = &self.bar;
        let is_other_work = bar.message() != message || bar.position() > done as u64;
        bar.set_length(total as u64);
        bar.set_position(done as u64);
        if is_other_work {
            bar.set_message(message);
            bar.reset_eta();
        } else if bar.is_hidden() && self.last_line.get().elapsed() > BETWEEN_LINES {
            self.last_line.set(Instant::now());
            note(format_args!("{message}: {done} of {total}, {} left", HumanDuration(bar.eta())));
        }
    }
}
