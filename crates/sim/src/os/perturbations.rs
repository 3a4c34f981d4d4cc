//! Random perturbations, as a real phone has them: dropped taps, slow pages and pop-ups. Each kind is capped, so that
//! the longest task still fits in an episode.

use crate::rng::Rng;

/// How long an action takes, in milliseconds.
pub const ACTION_TIME: u32 = 600;
/// How long `Wait` waits, as in the paper.
pub const WAIT_TIME: u32 = 3000;

const MAX_PER_KIND: u8 = 2;

/// A random event that a person could take for a fault of the simulator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Perturbation {
    /// The last action was a tap, and the phone ignored it.
    DroppedTap,
    /// The page shows a spinner until more time has passed.
    Loading,
    /// A dialog that nobody asked for covers the page.
    PopUp,
}

#[derive(Clone)]
pub struct Perturbations {
    rng: Rng,
    /// Multiplies every probability.
    frequency: f32,
    dropped_taps: u8,
    late_loads: u8,
    pop_ups: u8,
}

fn triggers(rng: &Rng, probability: f32, so_far: &mut u8) -> bool {
    let triggers = rng.bernoulli(probability) && *so_far < MAX_PER_KIND;
    *so_far += u8::from(triggers);
    triggers
}

impl Perturbations {
    pub fn new(seed: u64) -> Self {
        Self { rng: Rng::new(seed), frequency: 1.0, dropped_taps: 0, late_loads: 0, pop_ups: 0 }
    }

    /// Four times as frequent, so that most episodes meet one.
    pub fn unlucky(seed: u64) -> Self {
        Self { frequency: 4.0, ..Self::new(seed) }
    }

    pub fn drops_tap(&mut self) -> bool {
        triggers(&self.rng, 0.02 * self.frequency, &mut self.dropped_taps)
    }

    /// For how many milliseconds a page that has just opened shows a spinner.
    pub fn loading_time(&mut self, is_slow: bool) -> u32 {
        let is_late = triggers(&self.rng, 0.04 * self.frequency, &mut self.late_loads);
        (u32::from(is_slow) + u32::from(is_late)) * self.rng.randint(1500..=WAIT_TIME as usize) as u32
    }

    /// Which of `kinds` pop-ups appears now, if any.
    pub fn pop_up(&mut self, kinds: usize) -> Option<usize> {
        triggers(&self.rng, 0.015 * self.frequency, &mut self.pop_ups).then(|| self.rng.randint(0..=kinds - 1))
    }
}
