//! What a worker holds, and what it has done.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use super::Played;
use crate::queue::Tally;

const RATE_WINDOW: Duration = Duration::from_secs(60);
/// It doubles with each failure in a row, up to a minute.
const FIRST_REST: Duration = Duration::from_millis(500);

pub struct Ledger {
    /// The ids of the orders that it has yet to answer.
    pub held: Vec<String>,
    tally: Tally,
    /// How many jobs have failed since one was played, and when the last did.
    failures: Option<(u32, Instant)>,
    /// The steps so far at each recent beat, oldest first.
    marks: VecDeque<(Instant, u64)>,
}

impl Default for Ledger {
    fn default() -> Self {
        Self { held: Vec::new(), tally: Tally::default(), failures: None, marks: [(Instant::now(), 0)].into() }
    }
}

impl Ledger {
    pub fn played(&mut self, played: &Played) {
        self.failures = None;
        self.tally.groups += 1;
        self.tally.episodes += played.episodes as u64;
        self.tally.steps += played.steps as u64;
        self.tally.faults += played.faults as u64;
    }

    pub fn failed(&mut self) {
        self.failures = Some((self.failures.map_or(1, |(count, _)| count + 1), Instant::now()));
        self.tally.faults += 1;
    }

    /// A worker that fails at once always has free phones, and would use up the attempts of every waiting job.
    pub fn is_resting(&self) -> bool {
        self.failures.is_some_and(|(count, at)| at.elapsed() < FIRST_REST * (1 << (count - 1).min(7)))
    }

    pub fn took_over(&mut self) {
        self.tally.taken_over += 1;
    }

    pub fn tally(&mut self) -> Tally {
        let (since, steps_then) = self.marks[0];
        self.marks.push_back((Instant::now(), self.tally.steps));
        while self.marks.pop_front_if(|(at, _)| at.elapsed() > RATE_WINDOW).is_some() {}
        let steps_per_second = (self.tally.steps - steps_then) as f64 / since.elapsed().as_secs_f64().max(1.0);
        Tally { steps_per_second, ..self.tally }
    }
}
