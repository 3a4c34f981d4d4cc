//! Staggers boots: a few at once, and no two at the same moment.

use std::sync::{Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::BETWEEN_LOOKS;

const BETWEEN_STARTS: Duration = Duration::from_millis(500);

pub struct Boots {
    /// How many more may begin, and when the next may.
    state: Mutex<(usize, Instant)>,
    ended: Condvar,
}

pub struct Turn<'a>(&'a Boots);

impl Boots {
    pub fn new(at_once: usize) -> Self {
        Self { state: Mutex::new((at_once.max(1), Instant::now())), ended: Condvar::new() }
    }

    pub fn wait_for_turn(&self, is_unwanted: impl Fn() -> bool) -> Option<Turn<'_>> {
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        while !is_unwanted() {
            if state.0 > 0 && state.1 <= Instant::now() {
                *state = (state.0 - 1, Instant::now() + BETWEEN_STARTS);
                return Some(Turn(self));
            }
            state = self.ended.wait_timeout(state, BETWEEN_LOOKS).unwrap_or_else(PoisonError::into_inner).0;
        }
        None
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        self.0.state.lock().unwrap_or_else(PoisonError::into_inner).0 += 1;
        self.0.ended.notify_one();
    }
}
