//! The part of attention's gradient that both kinds of model share.

use super::simd::{dot, widest};
use super::{Matrix, View};

/// Turns the gradient of each row's probabilities, `shares`, into that of their logits.
pub fn back_through_softmax(gradient: &mut Matrix, shares: View) {
    widest(
        #[inline(always)]
        || {
            for (row, shares) in gradient.rows_mut().zip(shares.each_row()) {
                let mean = dot(row, shares);
                for (value, share) in row.iter_mut().zip(shares) {
                    *value = (*value - mean) * share;
                }
            }
        },
    );
}
