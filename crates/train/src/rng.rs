//! Random number generators that are derived from the run's seed, so that a checkpoint need not store any.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::stage::Stage;

/// What the numbers are for. The discriminants enter the seed, so reordering these changes every run's weights.
#[derive(Clone, Copy)]
pub enum Stream {
    Shuffle,
    Rehearsal,
    Candidates,
    Curriculum,
    Tasks,
    Pruning,
    Episode,
    Replay,
    Chunks,
    Corrections,
}

/// `counters` distinguish the generators of one stream: a round and an update, for example.
pub fn derive_rng(seed: u64, stage: Stage, stream: Stream, counters: [u64; 2]) -> ChaCha8Rng {
    let words = [seed, (stage as u64) << 32 | stream as u64, counters[0], counters[1]].map(u64::to_le_bytes);
    ChaCha8Rng::from_seed(words.as_flattened().try_into().expect("four words are 32 bytes"))
}
