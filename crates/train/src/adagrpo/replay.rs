//! AdaPR: good trajectories are learned from again, and bad ones are kept from crowding a batch.

use rand::Rng;
use rand::seq::index;
use serde::{Deserialize, Serialize};

use crate::settings::Adapr;

#[derive(Serialize, Deserialize)]
pub struct Buffer<T> {
    /// Highest advantage first, and the newest first among equals.
    entries: Vec<Entry<T>>,
}

#[derive(Serialize, Deserialize)]
struct Entry<T> {
    advantage: f64,
    replays: usize,
    trajectory: T,
}

impl<T> Default for Buffer<T> {
    fn default() -> Self {
        Self { entries: Vec::new() }
    }
}

impl<T: Clone> Buffer<T> {
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// What joins a batch of `played` fresh trajectories: at most gamma times as many, highest advantage first.
    pub fn replay(&mut self, played: usize, settings: &Adapr) -> Vec<(f64, T)> {
        let taken = self.entries.iter_mut().take((settings.gamma * played as f64) as usize).map(|entry| {
            entry.replays += 1;
            (entry.advantage, entry.trajectory.clone())
        });
        let taken = taken.collect();
        self.entries.retain(|entry| entry.replays < settings.replays);
        taken
    }

    /// Stores the best kappa of `played` fresh trajectories, as far as they are positive. `fresh` are those that have
    /// an advantage. A full buffer loses its lowest, and the oldest among equals.
    pub fn admit(&mut self, fresh: &[(f64, T)], played: usize, settings: &Adapr) {
        let mut best: Vec<_> = fresh.iter().filter(|(advantage, _)| *advantage > 0.0).collect();
        best.sort_by(|a, b| b.0.total_cmp(&a.0));
        best.truncate((settings.kappa * played as f64).ceil() as usize);
        let entry = |(advantage, trajectory): &(f64, T)| Entry {
            advantage: *advantage,
            replays: 0,
            trajectory: trajectory.clone(),
        };
        self.entries.splice(0..0, best.into_iter().map(entry));
        self.entries.sort_by(|a, b| b.advantage.total_cmp(&a.advantage));
        self.entries.truncate(settings.capacity);
    }
}

/// Drops negatives at random until there are at most `per_positive` for each positive, and says how many went.
pub fn prune_negatives<T>(batch: &mut Vec<(f64, T)>, per_positive: f64, dice: &mut impl Rng) -> usize {
    let count = |is_counted: fn(f64) -> bool| batch.iter().filter(|(advantage, _)| is_counted(*advantage)).count();
    let (positives, negatives) = (count(|it| it > 0.0), count(|it| it < 0.0));
    let excess = negatives.saturating_sub((per_positive * positives as f64) as usize);
    let mut is_dropped = vec![false; negatives];
    index::sample(dice, negatives, excess).into_iter().for_each(|negative| is_dropped[negative] = true);
    batch.retain(|(advantage, _)| *advantage >= 0.0 || is_dropped.pop() == Some(false));
    excess
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand_chacha::ChaCha8Rng;

    use super::*;

    fn names(trajectories: &[(f64, char)]) -> String {
        trajectories.iter().map(|(_, name)| name).collect()
    }

    #[test]
    fn the_best_quarter_is_replayed_once() {
        let (mut buffer, settings) = (Buffer::default(), Adapr::default());
        buffer.admit(&[(0.5, 'a'), (2.0, 'b'), (-1.0, 'c'), (1.0, 'd')], 8, &settings);
        assert_eq!(buffer.replay(8, &settings), [(2.0, 'b'), (1.0, 'd')]);
        assert_eq!(buffer.len(), 0);
        buffer.admit(&[(0.5, 'a'), (0.0, 'b'), (-1.0, 'c')], 100, &settings);
        assert_eq!(names(&buffer.replay(8, &settings)), "a");
    }

    #[test]
    fn gamma_caps_the_replayed_and_the_rest_waits() {
        let settings = Adapr { kappa: 1.0, gamma: 0.5, replays: 2, ..Adapr::default() };
        let mut buffer = Buffer::default();
        buffer.admit(&[(1.0, 'a'), (3.0, 'b'), (2.0, 'c')], 5, &settings);
        let replays = [(); 5].map(|()| names(&buffer.replay(5, &settings)));
        assert_eq!(replays, ["bc", "bc", "a", "a", ""]);
    }

    #[test]
    fn a_full_buffer_loses_the_lowest_and_then_the_oldest() {
        let settings = Adapr { kappa: 1.0, capacity: 3, ..Adapr::default() };
        let mut buffer = Buffer::default();
        buffer.admit(&[(1.0, 'a'), (0.5, 'b'), (3.0, 'c')], 3, &settings);
        buffer.admit(&[(1.0, 'd'), (2.0, 'e')], 2, &settings);
        assert_eq!(names(&buffer.replay(9, &settings)), "ced");
    }

    #[test]
    fn two_negatives_stay_for_each_positive() {
        let pruned = |advantages: &[f64], seed: u64| {
            let mut batch: Vec<(f64, char)> = advantages.iter().copied().zip('a'..).collect();
            let dropped = prune_negatives(&mut batch, 2.0, &mut ChaCha8Rng::seed_from_u64(seed));
            assert_eq!(dropped + batch.len(), advantages.len());
            names(&batch)
        };
        let survivors: Vec<String> = (0..40).map(|seed| pruned(&[2.0, -0.5, -0.5, -0.5, -1.0], seed)).collect();
        assert!(survivors.iter().all(|names| names.len() == 3 && names.starts_with('a')), "{survivors:?}");
        assert!("bcde".chars().all(|name| survivors.iter().any(|names| names.contains(name))));
        assert_eq!(pruned(&[1.0, -1.0, -1.0], 0), "abc");
        assert_eq!(pruned(&[-1.0, -1.0], 0), "");
    }
}
