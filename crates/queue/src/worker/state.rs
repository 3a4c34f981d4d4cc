//! A worker's jobs in flight, its statistics and its backoff.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use super::handler::JobOutput;
use crate::records::WorkerStats;

const RATE_WINDOW: Duration = Duration::from_secs(60);
/// It doubles with each failure in a row, up to a minute.
const FIRST_BACKOFF: Duration = Duration::from_millis(500);

pub struct WorkerState {
    /// The ids of the jobs that it has not acknowledged yet.
    pub in_flight: Vec<String>,
    stats: WorkerStats,
    /// How many jobs have failed since one was played, and when the last did.
    failures: Option<(u32, Instant)>,
    /// The steps so far at each recent heartbeat, oldest first.
    samples: VecDeque<(Instant, u64)>,
}

impl Default for WorkerState {
    fn default() -> Self {
        Self {
            in_flight: Vec::new(),
            stats: WorkerStats::default(),
            failures: None,
            samples: [(Instant::now(), 0)].into(),
        }
    }
}

impl WorkerState {
    pub fn record_success(&mut self, output: &JobOutput) {
        self.failures = None;
        self.stats.groups += 1;
        self.stats.episodes += output.episodes as u64;
        self.stats.steps += output.steps as u64;
        self.stats.faults += output.faults as u64;
    }

    pub fn record_failure(&mut self) {
        self.failures = Some((self.failures.map_or(1, |(count, _)| count + 1), Instant::now()));
        self.stats.faults += 1;
    }

    /// A worker that fails at once always has free phones, and would use up the attempts of every waiting job.
    pub fn is_backing_off(&self) -> bool {
        self.failures.is_some_and(|(count, at)| at.elapsed() < FIRST_BACKOFF * (1 << (count - 1).min(7)))
    }

    pub fn record_claim(&mut self) {
        self.stats.taken_over += 1;
    }

    pub fn stats(&mut self) -> WorkerStats {
        let (since, steps_then) = self.samples[0];
        self.samples.push_back((Instant::now(), self.stats.steps));
        while self.samples.pop_front_if(|(at, _)| at.elapsed() > RATE_WINDOW).is_some() {}
        let steps_per_second = (self.stats.steps - steps_then) as f64 / since.elapsed().as_secs_f64().max(1.0);
        WorkerStats { steps_per_second, ..self.stats }
    }
}
