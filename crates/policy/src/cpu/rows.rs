//! The loop of the kernels that treat each row by itself.

use rayon::prelude::*;

use super::matrix::{Matrix, View};
use super::simd::vectorised;

/// Fewer numbers are not worth handing to another core.
const MIN_PARALLEL_WORK: usize = 1 << 14;

/// How many threads a kernel may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Threads {
    /// For `nano`, whose callers keep every core busy with separate batches.
    One,
    /// For a pretrained model, which runs one batch at a time.
    All,
}

/// A matrix of the shape of `like`. `fill` gets the index of each row, and writes that row.
#[inline(always)]
pub fn map_rows(like: View, threads: Threads, fill: impl Fn(usize, &mut [f32]) + Sync) -> Matrix {
    let fill_from = |first: usize, rows: &mut [f32]| {
        vectorised(
            #[inline(always)]
            || {
                for (i, row) in (first..).zip(rows.chunks_mut(like.columns)) {
                    fill(i, row);
                }
            },
        );
    };
    let mut output = Matrix::zeros(like.rows, like.columns);
    if threads == Threads::One || cfg!(target_family = "wasm") {
        fill_from(0, &mut output.values);
    } else {
        let height = MIN_PARALLEL_WORK.div_ceil(like.columns);
        let blocks = output.values.par_chunks_mut(height * like.columns).enumerate();
        blocks.for_each(|(block, rows)| fill_from(block * height, rows));
    }
    output
}
