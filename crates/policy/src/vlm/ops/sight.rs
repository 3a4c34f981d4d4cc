//! Which keys each query sees.

use std::ops::Range;
use std::sync::Arc;

/// The lane of a prompt, which all its replies see.
pub const SHARED_LANE: u32 = 0;

/// Each token is in a lane, and sees only its own and the shared one, whose tokens come first. A lane is one reply to
/// a prompt, or one window of a picture.
#[derive(Clone, Debug)]
pub struct Sight {
    lanes: Arc<[u32]>,
    shared: usize,
    /// Whether later tokens are hidden. If not, a lane's tokens must follow each other.
    is_causal: bool,
    /// The token that the first query belongs to.
    first: usize,
}

impl Sight {
    pub fn causal(lanes: &[u32]) -> Self {
        Self { is_causal: true, ..Self::windows(lanes) }
    }

    pub fn windows(lanes: &[u32]) -> Self {
        let shared = lanes.partition_point(|&lane| lane == SHARED_LANE);
        Self { lanes: lanes.into(), shared, is_causal: false, first: 0 }
    }

    /// For the queries from this token on.
    pub fn from(&self, first: usize) -> Self {
        Self { first, ..self.clone() }
    }

    /// A range that holds all keys which `queries` see.
    pub fn keys(&self, queries: &Range<usize>) -> Range<usize> {
        let (first, last) = (self.first + queries.start, self.first + queries.end - 1);
        if self.is_causal {
            return 0..last + 1;
        }
        let start = self.lanes[..first].iter().rposition(|&lane| lane != self.lanes[first]).map_or(0, |at| at + 1);
        start..last + self.lanes[last..].iter().take_while(|&&lane| lane == self.lanes[last]).count()
    }

    /// Sets the score of each key that `query` does not see to `hidden`. The scores are those from `first_key` on.
    #[inline(always)]
    pub fn hide(&self, query: usize, first_key: usize, scores: &mut [f32], hidden: f32) {
        let (token, end) = (self.first + query, first_key + scores.len());
        let past = if self.is_causal { end.min(token + 1) } else { end };
        scores[past - first_key..].fill(hidden);
        let (own, unshared) = (self.lanes[token], self.shared.clamp(first_key, past));
        for (score, &lane) in scores[unshared - first_key..].iter_mut().zip(&self.lanes[unshared..past]) {
            *score = if lane == own { *score } else { hidden };
        }
    }
}
