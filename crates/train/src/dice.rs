//! Random numbers that need no saving: each generator is named by the run's seed, its use and a count.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::Stage;

#[derive(Clone, Copy)]
pub enum Use {
    Shuffle,
    Rehearsal,
    Candidates,
    Curriculum,
    Tasks,
    Pruning,
    Episode,
    Replay,
}

/// `counts` are what tells this draw from the others of its use, such as a round and an update.
pub fn dice(seed: u64, stage: Stage, purpose: Use, counts: [u64; 2]) -> ChaCha8Rng {
    let words = [seed, (stage as u64) << 32 | purpose as u64, counts[0], counts[1]].map(u64::to_le_bytes);
    ChaCha8Rng::from_seed(words.as_flattened().try_into().expect("four words are 32 bytes"))
}
