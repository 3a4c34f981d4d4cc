//! `softmax(q kᵀ / √d + mask) v`: in burn's operations, and on the CPU for one head, with its gradient.

use std::ops::Range;

use burn::tensor::{Tensor, activation};

use crate::cpu::simd::{padded, softmax, vectorised};
use crate::cpu::{Matrix, View};

/// The inputs are `[.., tokens, head_dim]`. `add_mask` gets the scores, `[.., queries, keys]`.
pub fn portable<const D: usize>([q, k, v]: [Tensor<D>; 3], add_mask: impl FnOnce(Tensor<D>) -> Tensor<D>) -> Tensor<D> {
    let head_dim = q.dims()[D - 1];
    let scores = (q / (head_dim as f32).sqrt()).matmul(k.transpose());
    activation::softmax(add_mask(scores), D - 1).matmul(v)
}

/// One head's columns of some `rows`.
pub fn head_of<'a>(all: View<'a>, rows: &Range<usize>, head: usize, head_dim: usize) -> View<'a> {
    all.block(rows, head * head_dim..(head + 1) * head_dim)
}

/// Some queries of one head, with the keys and values that they attend to.
pub struct Tile<'a> {
    pub q: View<'a>,
    pub k: View<'a>,
    pub v: View<'a>,
}

impl Tile<'_> {
    pub fn scale(&self) -> f32 {
        (self.q.columns as f32).sqrt().recip()
    }

    /// `[queries, keys]`, with rows padded to whole SIMD vectors.
    pub fn zero_scores(&self) -> Matrix {
        Matrix::zeros(self.q.rows, padded(self.k.rows))
    }

    pub fn unpadded<'s>(&self, scores: View<'s>) -> View<'s> {
        scores.block(&(0..self.q.rows), 0..self.k.rows)
    }

    /// Turns scores into probabilities. `prepare` first gets each row with its index, to scale or mask it.
    #[inline(always)]
    pub fn softmax(&self, scores: &mut Matrix, prepare: impl Fn(usize, &mut [f32])) {
        vectorised(
            #[inline(always)]
            || {
                for (query, row) in scores.rows_mut().enumerate() {
                    prepare(query, row);
                    softmax(row, self.k.rows);
                }
            },
        );
    }

    /// `scale * q kᵀ`
    #[cfg(feature = "native")]
    pub fn scores(&self, scale: f32) -> Matrix {
        let mut scores = self.zero_scores();
        scores.add_product([0, 0], scale, self.q, self.k.transposed());
        scores
    }

    /// The gradients of `q`, `k` and `v` are each a product, `scale * left * right`. `accumulate` gets them as
    /// `(input, scale, left, right)`, so that the caller can add them in place.
    #[cfg(feature = "native")]
    pub fn backward(&self, probs: View, grad_output: View, mut accumulate: impl FnMut(usize, f32, View, View)) {
        let mut grad_scores = self.zero_scores();
        grad_scores.add_product([0, 0], 1.0, grad_output, self.v.transposed());
        vectorised(
            #[inline(always)]
            || {
                for (row, probs) in grad_scores.rows_mut().zip(probs.each_row()) {
                    let mean = crate::cpu::simd::dot(row, probs);
                    for (grad, prob) in row.iter_mut().zip(probs) {
                        *grad = (*grad - mean) * prob;
                    }
                }
            },
        );
        let grad_scores = self.unpadded(grad_scores.view());
        accumulate(0, self.scale(), grad_scores, self.k);
        accumulate(1, self.scale(), grad_scores.transposed(), self.q);
        accumulate(2, 1.0, self.unpadded(probs).transposed(), grad_output);
    }
}
