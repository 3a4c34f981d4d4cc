//! Durations, which flags give in seconds.

use std::time::Duration;

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.trim().trim_end_matches('s').parse().ok().filter(|seconds| (0.0..=86_400.0).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("give seconds, from 0 to a day")
}

pub fn time_limit(text: &str) -> Result<Duration, &'static str> {
    Some(seconds(text)?).filter(|limit| !limit.is_zero()).ok_or("nothing can be done in 0 seconds")
}
