//! Standard output, standard error, and the one progress bar. In a log, the bar is a line now and then.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;
use tapwright_engine::{Event, Progress};

const BETWEEN_LINES: Duration = Duration::from_secs(30);
const COUNT: &str = "{msg} {wide_bar} {human_pos}/{human_len}{prefix}";
const BYTES: &str = "{msg} {wide_bar} {bytes}/{total_bytes}{prefix}";

static BAR: Mutex<Option<Bar>> = Mutex::new(None);

struct Bar {
    bar: ProgressBar,
    activity: String,
}

/// Of each unfinished activity. It outlives the bar, since training goes back and forth between several.
static PACES: Mutex<BTreeMap<String, Pace>> = Mutex::new(BTreeMap::new());

struct Pace {
    start: Instant,
    done_at_start: u64,
    done: u64,
}

/// When the last line of progress went to a log. It outlives the bars, which change often in a training run.
static LAST_LINE: Mutex<Option<Instant>> = Mutex::new(None);

/// Writes a line to standard error. Unlike `eprintln!`, it does not panic when that is a closed pipe.
pub fn note(line: impl Display) {
    above_bar(|| _ = writeln!(io::stderr(), "{line}"));
}

/// Writes a command's result to standard output, in place of the bar.
pub fn print(text: impl Display) -> Result<()> {
    clear_bar();
    Ok(writeln!(io::stdout(), "{text}")?)
}

/// Prints `report` as JSON, or else as `text` has it.
pub fn print_report<R: Serialize>(report: &R, json: bool, text: impl FnOnce(&R) -> String) -> Result<()> {
    print(if json { serde_json::to_string(report)? } else { text(report) })
}

/// Text from a screen or a model, which must not reach the terminal as its control codes.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// Takes the bar away while `write` writes to the terminal. `write` must not call this module.
pub fn above_bar<T>(write: impl FnOnce() -> T) -> T {
    match &*bar() {
        Some(current) => current.bar.suspend(write),
        None => write(),
    }
}

pub fn clear_bar() {
    *bar() = None;
}

pub fn show(event: Event) {
    match event {
        Event::Info(line) => note(line),
        Event::Warning(line) => note(format_args!("warning: {line}")),
        Event::Status(text) => bar().get_or_insert_with(|| Bar::new("{msg}", "")).bar.set_message(text.to_owned()),
        Event::Progress(progress) => _ = advance(progress, COUNT),
        Event::Download(progress) => {
            let activity = &format!("downloading {}", progress.activity);
            // A log has no bars, and a long wait needs a reason there too.
            if advance(Progress { activity, ..progress }, BYTES) && !io::stderr().is_terminal() {
                note(format_args!("{activity}, {:.1} MB", progress.total as f64 / 1e6));
            }
        }
        _ => {}
    }
}

/// Returns whether this starts a bar.
fn advance(Progress { activity, done, total }: Progress, template: &str) -> bool {
    let mut slot = bar();
    slot.take_if(|current| done >= total || current.activity != activity || current.bar.position() > done);
    let mut paces = PACES.lock().unwrap_or_else(PoisonError::into_inner);
    if done >= total {
        paces.remove(activity);
        return false;
    }
    let is_new = slot.is_none();
    let Bar { bar, .. } = slot.get_or_insert_with(|| Bar::new(template, activity));
    let now = Instant::now();
    let pace = paces.entry(activity.to_owned()).or_insert_with(|| Pace::new(now, done));
    pace.advance(now, done, is_new);
    let left = pace.time_left(now, total);
    let left = left.map_or(String::new(), |left| format!(", {} left", HumanDuration(left)));
    let mut last_line = LAST_LINE.lock().unwrap_or_else(PoisonError::into_inner);
    if bar.is_hidden() && last_line.get_or_insert_with(Instant::now).elapsed() > BETWEEN_LINES {
        *last_line = None;
        _ = writeln!(io::stderr(), "{activity}: {done} of {total}{left}");
    }
    bar.set_length(total);
    bar.set_position(done);
    bar.set_prefix(left);
    is_new
}

fn bar() -> MutexGuard<'static, Option<Bar>> {
    BAR.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Bar {
    /// It clears itself when it is dropped.
    fn new(template: &str, activity: &str) -> Self {
        let style = ProgressStyle::with_template(template).expect("the template is valid");
        let bar = ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear);
        Self { bar: bar.with_message(activity.to_owned()), activity: activity.to_owned() }
    }
}

impl Pace {
    fn new(start: Instant, done: u64) -> Self {
        Self { start, done_at_start: done, done }
    }

    /// An activity that comes back no further than it was has begun anew.
    fn advance(&mut self, now: Instant, done: u64, comes_back: bool) {
        if comes_back && done <= self.done {
            *self = Self::new(now, done);
        }
        self.done = done;
    }

    /// At the mean pace so far. The bar's own estimate follows the last seconds, and swings by hours over a long run.
    fn time_left(&self, now: Instant, total: u64) -> Option<Duration> {
        let (done, to_do) = (self.done - self.done_at_start, total - self.done);
        Duration::try_from_secs_f64((now - self.start).as_secs_f64() * to_do as f64 / done as f64).ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_time_left_follows_the_mean_pace_with_its_pauses() {
        let start = Instant::now();
        let mut pace = Pace::new(start, 0);
        let mut seconds_left = |seconds, done, comes_back| {
            let now = start + Duration::from_secs(seconds);
            pace.advance(now, done, comes_back);
            pace.time_left(now, 100).map(|left| left.as_secs())
        };
        assert_eq!(seconds_left(10, 0, false), None);
        assert_eq!(seconds_left(30, 10, false), Some(270));
        assert_eq!(seconds_left(100, 20, true), Some(400));
        assert_eq!(seconds_left(110, 0, true), None);
        assert_eq!(seconds_left(120, 50, false), Some(10));
    }
}
