//! Which keys each query attends to: as ranges of rows, or as a mask of sequence ids.

use std::ops::Range;
use std::sync::Arc;

/// Rows of queries, and the rows of keys that they attend to. In a list of segments, the `queries` leave no gaps.
#[derive(Clone, Debug)]
pub struct Segment {
    pub queries: Range<usize>,
    pub keys: Range<usize>,
}

/// The sequence id of a prompt, which all its replies attend to.
pub const SHARED_PREFIX: u32 = 0;

/// A token attends to the tokens with its own sequence id, and to the shared prefix, whose tokens come first.
/// A sequence is one reply to a prompt, or one attention window of an image.
#[derive(Clone, Debug)]
pub struct AttentionMask {
    sequence_ids: Arc<[u32]>,
    prefix_len: usize,
    /// Whether later tokens are masked. If not, each sequence must be contiguous.
    is_causal: bool,
    /// The index of the first query among the keys.
    query_offset: usize,
}

impl AttentionMask {
    pub fn causal(sequence_ids: &[u32]) -> Self {
        Self { is_causal: true, ..Self::bidirectional(sequence_ids) }
    }

    pub fn bidirectional(sequence_ids: &[u32]) -> Self {
        let prefix_len = sequence_ids.partition_point(|&id| id == SHARED_PREFIX);
        Self { sequence_ids: sequence_ids.into(), prefix_len, is_causal: false, query_offset: 0 }
    }

    /// For the queries from this token on.
    pub fn with_query_offset(&self, query_offset: usize) -> Self {
        Self { query_offset, ..self.clone() }
    }

    /// A range that covers every key which `queries` attend to.
    pub fn key_range(&self, queries: &Range<usize>) -> Range<usize> {
        let (first, last) = (self.query_offset + queries.start, self.query_offset + queries.end - 1);
        if self.is_causal {
            return 0..last + 1;
        }
        let start =
            self.sequence_ids[..first].iter().rposition(|&id| id != self.sequence_ids[first]).map_or(0, |i| i + 1);
        start..last + self.sequence_ids[last..].iter().take_while(|&&id| id == self.sequence_ids[last]).count()
    }

    /// Sets the scores of the keys that are masked for `query` to `fill`. `scores` start at `first_key`.
    #[inline(always)]
    pub fn masked_fill(&self, query: usize, first_key: usize, scores: &mut [f32], fill: f32) {
        let (token, end) = (self.query_offset + query, first_key + scores.len());
        let past = if self.is_causal { end.min(token + 1) } else { end };
        scores[past - first_key..].fill(fill);
        let (own, after_prefix) = (self.sequence_ids[token], self.prefix_len.clamp(first_key, past));
        for (score, &id) in scores[after_prefix - first_key..].iter_mut().zip(&self.sequence_ids[after_prefix..past]) {
            *score = if id == own { *score } else { fill };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_token_attends_to_the_prompt_and_to_its_own_past() {
        let mut scores = [1.0; 7];
        AttentionMask::causal(&[0, 0, 1, 2, 1, 2, 1]).with_query_offset(3).masked_fill(1, 0, &mut scores, 0.0);
        assert_eq!(scores, [1.0, 1.0, 1.0, 0.0, 1.0, 0.0, 0.0]);
        assert_eq!(AttentionMask::bidirectional(&[1, 1, 2, 2, 2, 3, 3]).key_range(&(3..4)), 2..5);
    }
}
