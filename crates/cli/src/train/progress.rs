//! Shows a run's news: a bar on a terminal, and a line now and then in a log.

use std::cell::Cell;
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar};
use tapwright_train::News;

use crate::note;
use crate::progress::{BETWEEN_LINES, bar};

pub struct Progress {
    bar: ProgressBar,
    /// When the work on show began, and how much of it was done by then.
    start: Cell<(Instant, usize)>,
    last_line: Cell<Instant>,
}

impl Progress {
    pub fn new() -> Self {
        let bar = bar("{msg} {wide_bar} {human_pos}/{human_len}{prefix}");
        Self { bar, start: Cell::new((Instant::now(), 0)), last_line: Cell::new(Instant::now()) }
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

    pub fn advance(&self, message: String, done: usize, total: usize) {
        let bar = &self.bar;
        if bar.message() != message || bar.position() > done as u64 {
            bar.set_message(message.clone());
            self.start.set((Instant::now(), done));
        }
        let (start, done_at_start) = self.start.get();
        let left = time_left(start.elapsed(), done - done_at_start, total.saturating_sub(done));
        let left = left.map_or(String::new(), |left| format!(", {} left", HumanDuration(left)));
        if bar.is_hidden() && self.last_line.get().elapsed() > BETWEEN_LINES {
            self.last_line.set(Instant::now());
            note(format_args!("{message}: {done} of {total}{left}"));
        }
        bar.set_length(total as u64);
        bar.set_position(done as u64);
        bar.set_prefix(left);
    }
}

/// At the mean pace so far. The bar's own estimate follows the last seconds, and swings by hours over a long run.
fn time_left(taken: Duration, done: usize, to_do: usize) -> Option<Duration> {
    Duration::try_from_secs_f64(taken.as_secs_f64() * to_do as f64 / done as f64).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_time_left_follows_the_mean_pace_once_there_is_one() {
        assert_eq!(time_left(Duration::from_secs(30), 10, 90), Some(Duration::from_secs(270)));
        assert_eq!(time_left(Duration::from_secs(30), 0, 90), None);
    }
}
