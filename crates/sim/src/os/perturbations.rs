//! The bad luck of a real phone. Each kind is capped, so that the longest task still fits in an episode.

use crate::rng::Rng;

/// How long an action takes, in milliseconds.
pub const ACTION_TIME: u32 = 600;
/// How long `Wait` waits, as in the paper.
pub const WAIT_TIME: u32 = 3000;

const MOST_OF_A_KIND: u8 = 2;

/// Bad luck that a person could take for a fault of the simulator.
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
    dropped_taps: u8,
    late_loads: u8,
    pop_ups: u8,
}

fn strikes(rng: &Rng, probability: f32, so_far: &mut u8) -> bool {
    let strikes = rng.chance(probability) && *so_far < MOST_OF_A_KIND;
    *so_far += u8::from(strikes);
    strikes
}

impl Perturbations {
    pub fn new(seed: u64) -> Self {
        Self { rng: Rng::new(seed), dropped_taps: 0, late_loads: 0, pop_ups: 0 }
    }

    pub fn drops_tap(&mut self) -> bool {
        strikes(&self.rng, 0.02, &mut self.dropped_taps)
    }

    /// For how many milliseconds a page that has just opened shows a spinner.
    pub fn loading_time(&mut self, is_slow: bool) -> u32 {
        let is_late = strikes(&self.rng, 0.04, &mut self.late_loads);
        (u32::from(is_slow) + u32::from(is_late)) * self.rng.count(1500..=WAIT_TIME as usize) as u32
    }

    /// Which of `kinds` pop-ups appears now, if any.
    pub fn pop_up(&mut self, kinds: usize) -> Option<usize> {
        strikes(&self.rng, 0.015, &mut self.pop_ups).then(|| self.rng.count(0..=kinds - 1))
    }
}
