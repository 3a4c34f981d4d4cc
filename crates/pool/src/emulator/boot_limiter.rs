//! Staggers boots: a few at once, and no two at the same moment.

use std::sync::{Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

/// How often a wait for an emulator checks whether it is over.
pub const POLL_INTERVAL: Duration = Duration::from_millis(200);
const START_INTERVAL: Duration = Duration::from_millis(500);

pub struct BootLimiter {
    /// How many more may begin, and when the next may.
    state: Mutex<(usize, Instant)>,
    ended: Condvar,
}

pub struct BootPermit<'a>(&'a BootLimiter);

impl BootLimiter {
    pub fn new(at_once: usize) -> Self {
        Self { state: Mutex::new((at_once.max(1), Instant::now())), ended: Condvar::new() }
    }

    pub fn acquire(&self, is_cancelled: impl Fn() -> bool) -> Option<BootPermit<'_>> {
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        while !is_cancelled() {
            if state.0 > 0 && state.1 <= Instant::now() {
                *state = (state.0 - 1, Instant::now() + START_INTERVAL);
                return Some(BootPermit(self));
            }
            state = self.ended.wait_timeout(state, POLL_INTERVAL).unwrap_or_else(PoisonError::into_inner).0;
        }
        None
    }
}

impl Drop for BootPermit<'_> {
    fn drop(&mut self) {
        self.0.state.lock().unwrap_or_else(PoisonError::into_inner).0 += 1;
        self.0.ended.notify_one();
    }
}
