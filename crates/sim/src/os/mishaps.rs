//! The bad luck of a real phone. Each kind is capped, so that the longest task still fits in an episode.

use crate::dice::Dice;

/// How long an action takes, in milliseconds.
pub const ACTION_TIME: u32 = 600;
/// How long `Wait` waits, as in the paper.
pub const WAIT_TIME: u32 = 3000;

const MOST_OF_A_KIND: u8 = 2;

/// Bad luck that a person could take for a fault of the simulator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mishap {
    /// The last action was a tap, and the phone ignored it.
    DroppedTap,
    /// The page shows a spinner until more time has passed.
    Loading,
    /// A dialog that nobody asked for covers the page.
    PopUp,
}

#[derive(Clone)]
pub struct Mishaps {
    dice: Dice,
    dropped_taps: u8,
    late_loads: u8,
    pop_ups: u8,
}

fn strikes(dice: &Dice, probability: f32, so_far: &mut u8) -> bool {
    let strikes = dice.chance(probability) && *so_far < MOST_OF_A_KIND;
    *so_far += u8::from(strikes);
    strikes
}

impl Mishaps {
    pub fn new(seed: u64) -> Self {
        Self { dice: Dice::new(seed), dropped_taps: 0, late_loads: 0, pop_ups: 0 }
    }

    pub fn drops_tap(&mut self) -> bool {
        strikes(&self.dice, 0.02, &mut self.dropped_taps)
    }

    /// For how many milliseconds a page that has just opened shows a spinner.
    pub fn loading_time(&mut self, is_slow: bool) -> u32 {
        let is_late = strikes(&self.dice, 0.04, &mut self.late_loads);
        (u32::from(is_slow) + u32::from(is_late)) * self.dice.count(1500..=WAIT_TIME as usize) as u32
    }

    /// Which of `kinds` pop-ups appears now, if any.
    pub fn pop_up(&mut self, kinds: usize) -> Option<usize> {
        strikes(&self.dice, 0.015, &mut self.pop_ups).then(|| self.dice.count(0..=kinds - 1))
    }
}
