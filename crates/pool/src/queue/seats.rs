//! How many of a worker's phones are spoken for.
//!
//! A group's episodes end at different times. A worker that took its next group only when a whole one had ended would
//! leave most of its phones waiting for the slowest.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::Duration;

use tapwright_agent::{Action, Environment, Fault, Observation, Phone, Task};

use super::lock;

/// The episodes that have a phone, or wait for one.
#[derive(Default)]
pub struct Seats {
    taken: Mutex<usize>,
    freed: Condvar,
}

impl Seats {
    pub fn taken(&self) -> usize {
        *lock(&self.taken)
    }

    /// Whether one of `phones` is free, now or within `patience`.
    pub fn wait_for_room(&self, phones: usize, patience: Duration) -> bool {
        let waited = self.freed.wait_timeout_while(lock(&self.taken), patience, |taken| *taken >= phones);
        *waited.unwrap_or_else(PoisonError::into_inner).0 < phones
    }

    pub fn reserve(self: &Arc<Self>, count: usize) -> Shift {
        *lock(&self.taken) += count;
        Shift { seats: self.clone(), reserved: AtomicUsize::new(count), cut_short: AtomicUsize::new(0) }
    }

    fn free(&self, count: usize) {
        *lock(&self.taken) -= count;
        self.freed.notify_one();
    }
}

/// The seats of one job. Those that it has not used are freed when it ends.
pub struct Shift {
    seats: Arc<Seats>,
    reserved: AtomicUsize,
    pub(super) cut_short: AtomicUsize,
}

impl Shift {
    /// For a job that is about to be given back: so many of its attempts were cut short.
    pub fn count_faults(&self, attempts: usize) {
        self.cut_short.fetch_add(attempts, Relaxed);
    }

    /// `phone`, which frees a seat as soon as it is dropped.
    pub fn seat<P>(&self, phone: P) -> Seated<'_, P> {
        // An episode that is played again needs one more.
        if self.reserved.fetch_update(Relaxed, Relaxed, |reserved| reserved.checked_sub(1)).is_err() {
            *lock(&self.seats.taken) += 1;
        }
        Seated { phone, seats: &self.seats }
    }
}

impl Drop for Shift {
    fn drop(&mut self) {
        self.seats.free(*self.reserved.get_mut());
    }
}

/// A phone for one attempt at one episode of a job.
pub struct Seated<'a, P> {
    phone: P,
    seats: &'a Seats,
}

impl<P> Drop for Seated<'_, P> {
    fn drop(&mut self) {
        self.seats.free(1);
    }
}

impl<P: Phone> Phone for Seated<'_, P> {
    async fn observe(&mut self, picture_side: Option<u32>) -> Result<Observation, Fault> {
        self.phone.observe(picture_side).await
    }

    async fn act(&mut self, action: &Action) -> Result<(), Fault> {
        self.phone.act(action).await
    }

    async fn apps(&mut self) -> Result<Vec<String>, Fault> {
        self.phone.apps().await
    }
}

impl<P: Environment> Environment for Seated<'_, P> {
    async fn reset(&mut self, task: &Task) -> Result<String, Fault> {
        self.phone.reset(task).await
    }

    async fn score(&mut self) -> Result<bool, Fault> {
        self.phone.score().await
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seat_is_free_once_its_episode_ends_and_all_are_once_the_job_does() {
        let seats = Arc::new(Seats::default());
        let shift = seats.reserve(3);
        let (first, second) = (shift.seat(()), shift.seat(()));
        assert!(!seats.wait_for_room(3, Duration::ZERO));
        drop(first);
        assert!(seats.wait_for_room(3, Duration::ZERO));
        let (third, again) = (shift.seat(()), shift.seat(()));
        assert_eq!(seats.taken(), 3);
        drop((second, third, again));
        drop(seats.reserve(5));
        drop(shift);
        assert_eq!(seats.taken(), 0);
    }
}
