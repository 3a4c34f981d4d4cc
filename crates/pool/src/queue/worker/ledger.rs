//! What a worker holds, and what it has done.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use super::Played;
use crate::queue::Tally;

const RATE_WINDOW: Duration = Duration::from_secs(60);

pub struct Ledger {
    /// The ids of the orders that it has yet to answer.
    pub held: Vec<String>,
    tally: Tally,
    /// The steps so far at each recent beat, oldest first.
    marks: VecDeque<(Instant, u64)>,
}

impl Default for Ledger {
    fn default() -> Self {
        Self { held: Vec::new(), tally: Tally::default(), marks: [(Instant::now(), 0)].into() }
    }
}

impl Ledger {
    pub fn played(&mut self, played: &Played) {
        self.tally.groups += 1;
        self.tally.episodes += played.episodes as u64;
        self.tally.steps += played.steps as u64;
        self.tally.faults += played.faults as u64;
    }

    pub fn failed(&mut self) {
        self.tally.faults += 1;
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
