//! The rate of steps in the steady state.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use tapwright_agent::Action;
use tapwright_engine::Counter;

pub struct Clock {
    episodes: Counter,
    steps: AtomicUsize,
    /// When each episode began, and the steps up to then.
    starts: Mutex<Vec<(Instant, usize)>>,
}

impl Clock {
    pub fn new(episodes: Counter) -> Self {
        Self { episodes, steps: AtomicUsize::new(0), starts: Mutex::default() }
    }

    pub fn started(&self) {
        self.starts.lock().expect("no thread has panicked").push((Instant::now(), self.steps()));
    }

    /// `Finish` takes no time, and would flatter the rate.
    pub fn acted(&self, action: &Action) {
        self.steps.fetch_add(action.reaches_the_phone().into(), Ordering::Relaxed);
    }

    pub fn ended(&self) {
        self.episodes.add(1);
    }

    pub fn steps(&self) -> usize {
        self.steps.load(Ordering::Relaxed)
    }

    /// Steps a second since the last call: from the start of the episode `first` to that of the last, after which
    /// phones find no more work.
    pub fn take_rate(&self, first: usize) -> f64 {
        let starts = std::mem::take(&mut *self.starts.lock().expect("no thread has panicked"));
        let ((from, steps_before), (to, steps_after)) = (starts[first], starts[starts.len() - 1]);
        (steps_after - steps_before) as f64 / (to - from).as_secs_f64()
    }
}
