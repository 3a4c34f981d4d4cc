//! A seeded random number generator, the same on every platform.

use std::cell::RefCell;
use std::ops::RangeInclusive;

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// A random generator behind `&self`, so that draws can nest inside one expression.
#[derive(Clone)]
pub struct Rng(RefCell<ChaCha8Rng>);

/// A seed of its own for each `name`, so that one thing's draws never shift another's.
pub fn derive_seed(seed: u64, name: &str) -> u64 {
    // FNV-1a, stirred after each byte. The standard library's hashers may change between releases.
    name.bytes().chain([0xff; 3]).fold(seed ^ 0xcbf2_9ce4_8422_2325, |hash, byte| {
        let hash = (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
        hash ^ (hash >> 29)
    })
}

impl Rng {
    pub fn new(seed: u64) -> Self {
        Self(RefCell::new(ChaCha8Rng::seed_from_u64(seed)))
    }

    pub fn bernoulli(&self, probability: f32) -> bool {
        self.uniform(0.0, 1.0) < probability
    }

    pub fn uniform(&self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.0.borrow_mut().random::<f32>()
    }

    pub fn randint(&self, range: RangeInclusive<usize>) -> usize {
        self.0.borrow_mut().random_range(*range.start() as u32..=*range.end() as u32) as usize
    }

    /// A seed for another generator.
    pub fn next_seed(&self) -> u64 {
        self.0.borrow_mut().random()
    }

    /// One of `options`, if there are any.
    pub fn choose<'a, T>(&self, options: &'a [T]) -> Option<&'a T> {
        Some(&options[self.randint(0..=options.len().checked_sub(1)?)])
    }

    /// One of `options`, which must not be empty.
    pub fn pick<T: Copy>(&self, options: &[T]) -> T {
        options[self.randint(0..=options.len() - 1)]
    }

    /// One of `options`, each as likely as its weight; `None` if nothing has weight.
    pub fn weighted<T>(&self, options: impl IntoIterator<Item = (f32, T)>) -> Option<T> {
        let options: Vec<_> = options.into_iter().filter(|(weight, _)| *weight > 0.0).collect();
        let mut left = self.uniform(0.0, options.iter().map(|(weight, _)| weight).sum());
        let reached = options.into_iter().take_while(|(weight, _)| {
            let before = left;
            left -= weight;
            before >= 0.0
        });
        reached.last().map(|(_, option)| option)
    }

    /// One of a fixed table of weighted options.
    pub fn categorical<T: Copy>(&self, table: &[(f32, T)]) -> T {
        self.weighted(table.iter().copied()).expect("a fixed table has an option with weight")
    }

    /// Some of `options`, none twice, in a random order: a number in `count`, or all if there are fewer.
    pub fn sample<T: Clone>(&self, options: &[T], count: RangeInclusive<usize>) -> Vec<T> {
        let mut options = options.to_vec();
        self.shuffle(&mut options);
        options.truncate(self.randint(count));
        options
    }

    pub fn shuffle<T>(&self, items: &mut [T]) {
        items.shuffle(&mut *self.0.borrow_mut());
    }
}
