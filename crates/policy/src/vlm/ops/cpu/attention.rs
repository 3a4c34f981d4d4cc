//! Attention, for one head and a few queries at a time, so that the scores never leave the cache.

use std::ops::Range;

use rayon::prelude::*;

use super::panels::{Panels, TALLEST_TILE};
use crate::cpu::simd::{add_scaled, dot, padded, softmax, widest};
use crate::cpu::{Matrix, View};
use crate::vlm::ops::Sight;

pub const QUERIES_AT_ONCE: usize = 4 * TALLEST_TILE;
/// For fewer queries, laying the keys out takes longer than it saves.
const FEW_QUERIES: usize = 8;

/// One head's columns of some rows.
pub fn head<'a>(all: View<'a>, rows: &Range<usize>, head: usize, size: usize) -> View<'a> {
    all.block(rows, head * size..(head + 1) * size)
}

/// Turns the products of `queries` and `keys` into each query's shares of attention.
pub fn share_out(products: &mut Matrix, (queries, keys): (&Range<usize>, &Range<usize>), size: usize, sight: &Sight) {
    let scale = (size as f32).sqrt().recip();
    widest(
        #[inline(always)]
        || {
            for (row, query) in products.rows_mut().zip(queries.clone()) {
                for product in row.iter_mut() {
                    *product *= scale;
                }
                sight.hide(query, keys.start, &mut row[..keys.len()], f32::MIN);
                softmax(row, keys.len());
            }
        },
    );
}

pub fn attend(inputs: [View; 3], size: usize, sight: &Sight) -> Matrix {
    let [queries, keys, values] = inputs;
    let (heads, sharers) = (queries.columns / size, queries.columns / keys.columns);
    let mut mixed = Matrix::zeros(queries.rows, queries.columns);
    if queries.rows < FEW_QUERIES {
        let one_by_one = |(at, mixed)| attend_alone(inputs, [at / heads, at % heads], sight, mixed);
        mixed.values.par_chunks_mut(size).enumerate().for_each(one_by_one);
        return mixed;
    }

    let all = 0..sight.keys(&(0..queries.rows)).end;
    let lay_out = |at| [Panels::of(head(keys, &all, at, size).transposed()), Panels::of(head(values, &all, at, size))];
    let laid_out: Vec<_> = (0..heads / sharers).into_par_iter().map(lay_out).collect();
    let mut tasks: Vec<Vec<_>> = (0..heads).map(|_| Vec::new()).collect();
    mixed.values.chunks_mut(size).enumerate().for_each(|(at, part)| tasks[at % heads].push(part));
    tasks.par_iter_mut().enumerate().for_each(|(at, rows)| {
        let [keys, values] = &laid_out[at / sharers];
        rows.par_chunks_mut(QUERIES_AT_ONCE).enumerate().for_each(|(block, mixed)| {
            let block = block * QUERIES_AT_ONCE..block * QUERIES_AT_ONCE + mixed.len();
            let seen = sight.keys(&block);
            let seen = seen.start - seen.start % keys.width..seen.end;
            let mut shares = Matrix::zeros(block.len(), padded(seen.len()));
            let mut rows: Vec<_> = shares.rows_mut().map(|row| &mut row[..seen.len()]).collect();
            keys.multiply(head(queries, &block, at, size), [0, seen.start], &mut rows);
            share_out(&mut shares, (&block, &seen), size, sight);
            values.multiply(shares.view().block(&(0..block.len()), 0..seen.len()), [seen.start, 0], mixed);
        });
    });
    mixed
}

fn attend_alone([queries, keys, values]: [View; 3], [query, at]: [usize; 2], sight: &Sight, mixed: &mut [f32]) {
    let (block, size) = (query..query + 1, mixed.len());
    let (seen, asked) = (sight.keys(&block), head(queries, &block, at, size).row(0));
    let [keys, values] = [keys, values].map(|all| head(all, &seen, at / (queries.columns / keys.columns), size));
    let mut shares = Matrix::zeros(1, padded(seen.len()));
    widest(
        #[inline(always)]
        || {
            for (key, product) in shares.values[..seen.len()].iter_mut().enumerate() {
                *product = dot(asked, keys.row(key));
            }
            share_out(&mut shares, (&block, &seen), size, sight);
            for (key, &share) in shares.values[..seen.len()].iter().enumerate() {
                add_scaled(mixed, values.row(key), share);
            }
        },
    );
}
