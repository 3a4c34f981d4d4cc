//! Grouped-query attention over one long sequence, a few queries at a time so that the scores stay in the cache.

use std::ops::Range;

use burn::tensor::Tensor;
use rayon::prelude::*;

use super::mask::AttentionMask;
use super::scaled_dot_product::{self, Tile, head_of};
use crate::batching::split_evenly;
use crate::cpu::panels::{MAX_TILE_ROWS, Panels};
use crate::cpu::simd::{add_scaled, dot, vectorised};
use crate::cpu::{self, Kernel, Matrix, View};
use crate::tensors::upload;

const TILE_QUERIES: usize = 4 * MAX_TILE_ROWS;
const PORTABLE_TILE_QUERIES: usize = 512;
/// For fewer queries, as in decoding, packing the keys takes longer than it saves.
const MIN_QUERIES_TO_PACK: usize = 8;
/// Scores of pretrained models reach thousands.
const MASKED_SCORE: f32 = -1e30;

/// `[queries, width]`. Keys and values beyond those of `mask` are a KV cache's spare capacity.
pub fn masked_attention(q: &Tensor<2>, [k, v]: &[Tensor<2>; 2], head_dim: usize, mask: &AttentionMask) -> Tensor<2> {
    cpu::run(MaskedAttention { head_dim, mask: mask.clone() }, [q, k, v])
        .unwrap_or_else(|| portable([q, k, v], head_dim, mask))
}

fn portable([q, k, v]: [&Tensor<2>; 3], head_dim: usize, mask: &AttentionMask) -> Tensor<2> {
    let ([tokens, width], kv_heads) = (q.dims(), k.dims()[1] / head_dim);
    let group_size = width / head_dim / kv_heads;
    let attend = |queries: Range<usize>| {
        let keys = mask.key_range(&queries);
        let (q_len, kv_len) = (queries.len(), keys.len());
        let mut bias = vec![0.0; q_len * kv_len];
        for (row, query) in bias.chunks_mut(kv_len).zip(queries.clone()) {
            mask.masked_fill(query, keys.start, row, MASKED_SCORE);
        }
        let bias = upload(bias, [1, q_len, 1, kv_len], &q.device());
        let [k, v] = [k, v]
            .map(|x| x.clone().narrow(0, keys.start, kv_len).reshape([kv_len, kv_heads, head_dim]).swap_dims(0, 1));
        // The heads of a group become further rows, so that the keys need not be repeated.
        let q = q.clone().narrow(0, queries.start, q_len).reshape([q_len, kv_heads, group_size * head_dim]);
        let q = q.swap_dims(0, 1).reshape([kv_heads, q_len * group_size, head_dim]);
        let output = scaled_dot_product::portable([q, k, v], |scores| {
            (scores.reshape([kv_heads, q_len, group_size, kv_len]) + bias).reshape([
                kv_heads,
                q_len * group_size,
                kv_len,
            ])
        });
        output.reshape([kv_heads, q_len, group_size * head_dim]).swap_dims(0, 1).reshape([q_len, width])
    };
    Tensor::cat(split_evenly(0..tokens, PORTABLE_TILE_QUERIES).map(attend).collect(), 0)
}

#[derive(Debug)]
struct MaskedAttention {
    head_dim: usize,
    mask: AttentionMask,
}

impl MaskedAttention {
    fn tile<'a>(&self, [q, k, v]: [View<'a>; 3], head: usize, queries: &Range<usize>, keys: &Range<usize>) -> Tile<'a> {
        let kv_head = head / (q.columns / k.columns);
        let [k, v] = [k, v].map(|all| head_of(all, keys, kv_head, self.head_dim));
        Tile { q: head_of(q, queries, head, self.head_dim), k, v }
    }

    /// Turns the unscaled scores of a tile, whose first query and key are given, into probabilities.
    fn softmax(&self, tile: &Tile, scores: &mut Matrix, [first_query, first_key]: [usize; 2]) {
        let scale = tile.scale();
        tile.softmax(
            scores,
            #[inline(always)]
            |query, row| {
                for score in row.iter_mut() {
                    *score *= scale;
                }
                self.mask.masked_fill(first_query + query, first_key, &mut row[..tile.k.rows], f32::MIN);
            },
        );
    }

    fn forward_one_query(&self, inputs: [View; 3], query: usize, head: usize, output: &mut [f32]) {
        let keys = self.mask.key_range(&(query..query + 1));
        let tile = self.tile(inputs, head, &(query..query + 1), &keys);
        let (q, mut probs) = (tile.q.row(0), tile.zero_scores());
        vectorised(
            #[inline(always)]
            || {
                for (key, score) in probs.values[..keys.len()].iter_mut().enumerate() {
                    *score = dot(q, tile.k.row(key));
                }
                self.softmax(&tile, &mut probs, [query, keys.start]);
                for (key, &prob) in probs.values[..keys.len()].iter().enumerate() {
                    add_scaled(output, tile.v.row(key), prob);
                }
            },
        );
    }

    /// What one query head adds to the gradient of each input.
    #[cfg(feature = "native")]
    fn backward_one_head(&self, inputs: [View; 3], grad_output: View, head: usize) -> [Matrix; 3] {
        let mut grads = inputs.map(|input| Matrix::zeros(input.rows, self.head_dim));
        for queries in split_evenly(0..inputs[0].rows, 2 * TILE_QUERIES) {
            let keys = self.mask.key_range(&queries);
            let tile = self.tile(inputs, head, &queries, &keys);
            let mut probs = tile.scores(1.0);
            self.softmax(&tile, &mut probs, [queries.start, keys.start]);
            let first_rows = [queries.start, keys.start, keys.start];
            let grad_output = head_of(grad_output, &queries, head, self.head_dim);
            tile.backward(probs.view(), grad_output, |input, scale, left, right| {
                grads[input].add_product([first_rows[input], 0], scale, left, right);
            });
        }
        grads
    }
}

impl Kernel<3> for MaskedAttention {
    fn forward(&self, inputs: [View; 3], _: bool) -> (Matrix, Vec<f32>) {
        let ([q, k, v], head_dim) = (inputs, self.head_dim);
        let (heads, group_size) = (q.columns / head_dim, q.columns / k.columns);
        let mut output = Matrix::zeros(q.rows, q.columns);
        if q.rows < MIN_QUERIES_TO_PACK {
            let attend = |(i, output)| self.forward_one_query(inputs, i / heads, i % heads, output);
            output.values.par_chunks_mut(head_dim).enumerate().for_each(attend);
            return (output, Vec::new());
        }

        let all_keys = 0..self.mask.key_range(&(0..q.rows)).end;
        let pack = |kv_head| {
            let [k, v] = [k, v].map(|all| head_of(all, &all_keys, kv_head, head_dim));
            [Panels::of(k.transposed()), Panels::of(v)]
        };
        let packed: Vec<_> = (0..heads / group_size).into_par_iter().map(pack).collect();
        let mut rows_by_head: Vec<Vec<_>> = (0..heads).map(|_| Vec::new()).collect();
        output.values.chunks_mut(head_dim).enumerate().for_each(|(i, row)| rows_by_head[i % heads].push(row));
        rows_by_head.par_iter_mut().enumerate().for_each(|(head, rows)| {
            let [k, v] = &packed[head / group_size];
            rows.par_chunks_mut(TILE_QUERIES).enumerate().for_each(|(i, output)| {
                let queries = i * TILE_QUERIES..i * TILE_QUERIES + output.len();
                let keys = self.mask.key_range(&queries);
                let keys = keys.start - keys.start % k.width..keys.end;
                let tile = self.tile(inputs, head, &queries, &keys);
                let mut probs = tile.zero_scores();
                let mut scores: Vec<_> = probs.rows_mut().map(|row| &mut row[..keys.len()]).collect();
                k.multiply(tile.q, [0, keys.start], &mut scores);
                self.softmax(&tile, &mut probs, [queries.start, keys.start]);
                v.multiply(tile.unpadded(probs.view()), [keys.start, 0], output);
            });
        });
        (output, Vec::new())
    }

    #[cfg(feature = "native")]
    fn backward(&self, cpu::Context { inputs, .. }: cpu::Context<3>, grad_output: View) -> [Option<Matrix>; 3] {
        let (head_dim, heads) = (self.head_dim, inputs[0].columns / self.head_dim);
        let by_head: Vec<_> =
            (0..heads).into_par_iter().map(|head| self.backward_one_head(inputs, grad_output, head)).collect();
        std::array::from_fn(|input| {
            Some(cpu::map_rows(inputs[input], cpu::Threads::All, |row, sum| {
                let group_size = heads * head_dim / sum.len();
                for (head, grads) in by_head.iter().enumerate() {
                    add_scaled(&mut sum[head / group_size * head_dim..][..head_dim], grads[input].view().row(row), 1.0);
                }
            }))
        })
    }
}

#[cfg(all(test, feature = "native"))]
mod tests {
    use super::*;
    use crate::ops::attention::mask::SHARED_PREFIX;
    use crate::ops::testing::assert_same_with_gradients;

    #[test]
    fn the_kernel_matches_the_portable_form_with_a_shared_prefix_and_with_windows() {
        let replies = [vec![SHARED_PREFIX; 500], [1, 2, 3].repeat(20), vec![2; 9]].concat();
        let windows = [vec![1; 50], vec![2; 7], vec![3; 64]].concat();
        let cases = [
            (AttentionMask::causal(&replies), 569, 600),
            (AttentionMask::causal(&replies).with_query_offset(557), 5, 569),
            (AttentionMask::bidirectional(&windows), 121, 121),
        ];
        for (mask, queries, keys) in cases {
            assert_same_with_gradients(
                [[queries, 24], [keys, 12], [keys, 12]],
                &|[q, k, v]| masked_attention(q, &[k.clone(), v.clone()], 6, &mask),
                &|inputs| portable(inputs.each_ref(), 6, &mask),
            );
        }
    }
}
