//! A worker's concurrency limit: one slot for each phone.
//!
//! A group's episodes end at different times. A worker that took its next group only when a whole one had ended would
//! leave most of its phones waiting for the slowest.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::Duration;

use tapwright_agent::{Action, Benchmark, Environment, Fault, Observation, Phone, Task};

use crate::sync::lock;

/// The episodes that have a phone, or wait for one.
#[derive(Default)]
pub struct Slots {
    taken: Mutex<usize>,
    freed: Condvar,
}

impl Slots {
    pub fn taken(&self) -> usize {
        *lock(&self.taken)
    }

    /// Whether one of `phones` is free, now or within `timeout`.
    pub fn wait_for_room(&self, phones: usize, timeout: Duration) -> bool {
        let waited = self.freed.wait_timeout_while(lock(&self.taken), timeout, |taken| *taken >= phones);
        *waited.unwrap_or_else(PoisonError::into_inner).0 < phones
    }

    pub fn reserve(self: &Arc<Self>, count: usize) -> Reservation {
        *lock(&self.taken) += count;
        Reservation { slots: self.clone(), reserved: AtomicUsize::new(count), faults: AtomicUsize::new(0) }
    }

    fn free(&self, count: usize) {
        *lock(&self.taken) -= count;
        self.freed.notify_one();
    }
}

/// The slots of one job. Those that it has not used are freed when it ends.
pub struct Reservation {
    slots: Arc<Slots>,
    reserved: AtomicUsize,
    pub(super) faults: AtomicUsize,
}

impl Reservation {
    /// For a job that is about to be given back: so many of its attempts were cut short.
    pub fn count_faults(&self, attempts: usize) {
        self.faults.fetch_add(attempts, Relaxed);
    }

    /// Ties one slot to `phone`. The slot is freed as soon as the guard is dropped.
    pub fn occupy<P>(&self, phone: P) -> SlotGuard<'_, P> {
        // An episode that is played again needs one more.
        if self.reserved.fetch_update(Relaxed, Relaxed, |reserved| reserved.checked_sub(1)).is_err() {
            *lock(&self.slots.taken) += 1;
        }
        SlotGuard { phone, slots: &self.slots }
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.slots.free(*self.reserved.get_mut());
    }
}

/// A phone for one attempt at one episode of a job.
pub struct SlotGuard<'a, P> {
    phone: P,
    slots: &'a Slots,
}

impl<P> Drop for SlotGuard<'_, P> {
    fn drop(&mut self) {
        self.slots.free(1);
    }
}

impl<P: Phone> Phone for SlotGuard<'_, P> {
    async fn observe(&mut self, image_side: Option<u32>) -> Result<Observation, Fault> {
        self.phone.observe(image_side).await
    }

    async fn act(&mut self, action: &Action) -> Result<(), Fault> {
        self.phone.act(action).await
    }

    async fn apps(&mut self) -> Result<Vec<String>, Fault> {
        self.phone.apps().await
    }
}

impl<P: Environment> Environment for SlotGuard<'_, P> {
    async fn reset(&mut self, task: &Task) -> Result<String, Fault> {
        self.phone.reset(task).await
    }

    fn benchmark(&self) -> Option<Benchmark> {
        self.phone.benchmark()
    }

    async fn score(&mut self) -> Result<f32, Fault> {
        self.phone.score().await
    }

    async fn score_giving_up(&mut self) -> Result<f32, Fault> {
        self.phone.score_giving_up().await
    }

    fn failed_check(&self) -> Option<String> {
        self.phone.failed_check()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slot_is_free_once_its_episode_ends_and_all_are_once_the_job_does() {
        let slots = Arc::new(Slots::default());
        let reservation = slots.reserve(3);
        let (first, second) = (reservation.occupy(()), reservation.occupy(()));
        assert!(!slots.wait_for_room(3, Duration::ZERO));
        drop(first);
        assert!(slots.wait_for_room(3, Duration::ZERO));
        let (third, again) = (reservation.occupy(()), reservation.occupy(()));
        assert_eq!(slots.taken(), 3);
        drop((second, third, again));
        drop(slots.reserve(5));
        drop(reservation);
        assert_eq!(slots.taken(), 0);
    }
}
