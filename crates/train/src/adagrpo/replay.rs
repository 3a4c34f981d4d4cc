//! Difficulty-adaptive positive replay (AdaPR): a replay buffer of positive advantages, and pruning of negative ones.

use rand::seq::index;
use rand::{Rng, RngExt};
use serde::{Deserialize, Serialize};

use crate::settings::Adapr;

/// Recent trajectories with high advantages.
#[derive(Serialize, Deserialize)]
pub struct ReplayBuffer<T> {
    /// The newest batch first, and within a batch the highest advantage.
    entries: Vec<Entry<T>>,
}

#[derive(Serialize, Deserialize)]
struct Entry<T> {
    advantage: f64,
    replays: usize,
    trajectory: T,
}

/// What [`ReplayBuffer::mix`] has done to a batch.
#[derive(Clone, Copy, Debug)]
pub struct Mixed {
    /// How many trajectories it has added.
    pub replayed: usize,
    /// How many negatives it has dropped.
    pub pruned: usize,
}

impl<T> Default for ReplayBuffer<T> {
    fn default() -> Self {
        Self { entries: Vec::new() }
    }
}

impl<T: Clone> ReplayBuffer<T> {
    /// The trajectories that it holds, the newest batch first.
    pub fn trajectories(&self) -> impl ExactSizeIterator<Item = &T> {
        self.entries.iter().map(|entry| &entry.trajectory)
    }

    /// One iteration of AdaPR. It stores the best of `batch`, which comes from `num_rollouts` fresh trajectories, adds
    /// replays of earlier ones to it, and prunes its negatives.
    pub fn mix(
        &mut self,
        batch: &mut Vec<(f64, T)>,
        num_rollouts: usize,
        settings: &Adapr,
        [mut replay_rng, mut pruning_rng]: [impl Rng; 2],
    ) -> Mixed {
        let mut replays = self.sample(num_rollouts, settings, &mut replay_rng);
        self.insert_best(batch, num_rollouts, settings);
        let replayed = replays.len();
        batch.append(&mut replays);
        Mixed { replayed, pruned: prune_negatives(batch, settings.negatives_per_positive, &mut pruning_rng) }
    }

    /// The replays for a batch of `num_rollouts` fresh trajectories: up to `gamma * kappa * num_rollouts`.
    ///
    /// Sampling is prioritised by advantage. With gamma at 1 a trajectory is replayed about once, as in the paper, and
    /// more often where successes are rare.
    fn sample(&mut self, num_rollouts: usize, settings: &Adapr, rng: &mut impl Rng) -> Vec<(f64, T)> {
        // Efraimidis and Spirakis: the largest of these keys are a weighted sample without replacement.
        let keyed = self.entries.iter_mut().map(|entry| (rng.random::<f64>().ln() / entry.advantage, entry));
        let mut drawn: Vec<_> = keyed.collect();
        drawn.sort_by(|a, b| b.0.total_cmp(&a.0));
        drawn.truncate((settings.gamma * settings.kappa * num_rollouts as f64).ceil() as usize);
        let replayed = Vec::from_iter(drawn.into_iter().map(|(_, entry)| {
            entry.replays += 1;
            (entry.advantage, entry.trajectory.clone())
        }));
        self.entries.retain(|entry| entry.replays < settings.replays);
        replayed
    }

    /// Stores the `kappa * num_rollouts` trajectories of `fresh` with the highest advantages, if those are positive. A
    /// full buffer evicts its oldest, which are the furthest off-policy.
    fn insert_best(&mut self, fresh: &[(f64, T)], num_rollouts: usize, settings: &Adapr) {
        let mut best: Vec<_> = fresh.iter().filter(|(advantage, _)| *advantage > 0.0).collect();
        best.sort_by(|a, b| b.0.total_cmp(&a.0));
        best.truncate((settings.kappa * num_rollouts as f64).ceil() as usize);
        let entry = |(advantage, trajectory): &(f64, T)| Entry {
            advantage: *advantage,
            replays: 0,
            trajectory: trajectory.clone(),
        };
        self.entries.splice(0..0, best.into_iter().map(entry));
        self.entries.truncate(settings.capacity);
    }
}

/// Drops negatives at random until there are at most `per_positive` for each positive, and returns how many it dropped.
fn prune_negatives<T>(batch: &mut Vec<(f64, T)>, per_positive: f64, rng: &mut impl Rng) -> usize {
    let count = |is_counted: fn(f64) -> bool| batch.iter().filter(|(advantage, _)| is_counted(*advantage)).count();
    let (positives, negatives) = (count(|it| it > 0.0), count(|it| it < 0.0));
    let excess = negatives.saturating_sub((per_positive * positives as f64) as usize);
    let mut is_dropped = vec![false; negatives];
    index::sample(rng, negatives, excess).into_iter().for_each(|negative| is_dropped[negative] = true);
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

    fn contents(buffer: &ReplayBuffer<char>) -> String {
        buffer.trajectories().collect()
    }

    #[test]
    fn the_best_quarter_is_stored_if_positive() {
        let (mut buffer, settings) = (ReplayBuffer::default(), Adapr::default());
        buffer.insert_best(&[(0.5, 'a'), (2.0, 'b'), (-1.0, 'c'), (1.0, 'd')], 8, &settings);
        buffer.insert_best(&[(0.5, 'e'), (0.0, 'f'), (-1.0, 'g')], 100, &settings);
        assert_eq!(contents(&buffer), "ebd");
    }

    #[test]
    fn a_full_buffer_evicts_its_oldest() {
        let settings = Adapr { kappa: 1.0, capacity: 3, ..Adapr::default() };
        let mut buffer = ReplayBuffer::default();
        buffer.insert_best(&[(1.0, 'a'), (0.5, 'b'), (3.0, 'c')], 3, &settings);
        buffer.insert_best(&[(1.0, 'd'), (2.0, 'e')], 2, &settings);
        assert_eq!(contents(&buffer), "edc");
    }

    /// For each of 20 batches of 256 with `positives` each: the ages of what it replays, and the buffer's size.
    fn iterations(positives: usize, settings: &Adapr) -> Vec<(Vec<usize>, usize)> {
        let (mut buffer, mut rng) = (ReplayBuffer::default(), ChaCha8Rng::seed_from_u64(0));
        let iteration = |now: usize| {
            let replayed = buffer.sample(256, settings, &mut rng);
            buffer.insert_best(&vec![(1.0, now); positives], 256, settings);
            (replayed.into_iter().map(|(_, inserted)| now - inserted).collect(), buffer.entries.len())
        };
        (0..20).map(iteration).collect()
    }

    #[test]
    fn the_buffer_fills_across_iterations_and_gamma_and_capacity_count() {
        let last = |settings: Adapr| iterations(100, &settings).pop().unwrap();
        let (ages, size) = last(Adapr::default());
        assert_eq!((ages.len(), size, ages.iter().max()), (64, 256, Some(&4)));
        assert_eq!(last(Adapr { gamma: 0.5, ..Adapr::default() }).0.len(), 32);
        assert_eq!(last(Adapr { capacity: 64, ..Adapr::default() }), (vec![1; 64], 64));
    }

    #[test]
    fn rare_successes_are_replayed_as_often_as_they_may_be() {
        let (mut ages, size) = iterations(2, &Adapr::default()).pop().unwrap();
        ages.sort_unstable();
        assert_eq!((ages, size), (vec![1, 1, 2, 2], 4));
    }

    #[test]
    fn a_trajectory_is_sampled_by_its_advantage() {
        let settings = Adapr { kappa: 1.0, replays: usize::MAX, ..Adapr::default() };
        let (mut buffer, mut rng) = (ReplayBuffer::default(), ChaCha8Rng::seed_from_u64(0));
        buffer.insert_best(&[(1.0, 'a'), (3.0, 'b')], 2, &settings);
        let drawn: String = (0..4000).map(|_| names(&buffer.sample(1, &settings, &mut rng))).collect();
        assert!((2900..3100).contains(&drawn.matches('b').count()));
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
