//! The operations that take each row by itself.

use rayon::prelude::*;

use crate::cpu::simd::{dot, exp, widest};
use crate::cpu::{Matrix, View};

/// GELU's approximation is `x * sigmoid(GELU[0] * x + GELU[1] * x³)`.
pub const GELU: [f32; 2] = [1.595_769, 0.071_354_816];
/// Fewer numbers are not worth handing to another core.
const LEAST_WORK: usize = 1 << 14;

/// A matrix of the shape of `like`, whose rows `fill` makes, given their numbers.
#[inline(always)]
pub fn each_row(like: View, fill: impl Fn(usize, &mut [f32]) + Sync) -> Matrix {
    let (mut result, height) = (Matrix::zeros(like.rows, like.columns), LEAST_WORK.div_ceil(like.columns));
    result.values.par_chunks_mut(height * like.columns).enumerate().for_each(|(block, rows)| {
        widest(
            #[inline(always)]
            || {
                for (at, row) in (block * height..).zip(rows.chunks_mut(like.columns)) {
                    fill(at, row);
                }
            },
        );
    });
    result
}

#[inline(always)]
pub fn sigmoid(x: f32) -> f32 {
    let small = exp(-x.abs());
    (if x < 0.0 { small } else { 1.0 }) / (1.0 + small)
}

#[inline(always)]
pub fn inverse_rms(row: &[f32], epsilon: f32) -> f32 {
    (dot(row, row) / row.len() as f32 + epsilon).sqrt().recip()
}

pub fn rms_norm([rows, gain]: [View; 2], epsilon: f32) -> Matrix {
    each_row(
        rows,
        #[inline(always)]
        |at, normed| {
            let scale = inverse_rms(rows.row(at), epsilon);
            for ((normed, value), gain) in normed.iter_mut().zip(rows.row(at)).zip(gain.values) {
                *normed = value * scale * gain;
            }
        },
    )
}

pub fn layer_norm([rows, gain, bias]: [View; 3], epsilon: f32) -> Matrix {
    let ones = vec![1.0; rows.columns];
    each_row(
        rows,
        #[inline(always)]
        |at, normed| {
            let mean = dot(rows.row(at), &ones) / rows.columns as f32;
            for (normed, value) in normed.iter_mut().zip(rows.row(at)) {
                *normed = value - mean;
            }
            let scale = inverse_rms(normed, epsilon);
            for ((normed, gain), bias) in normed.iter_mut().zip(gain.values).zip(bias.values) {
                *normed = *normed * scale * gain + bias;
            }
        },
    )
}

pub fn gelu_tanh([rows]: [View; 1]) -> Matrix {
    each_row(
        rows,
        #[inline(always)]
        |at, result| {
            for (result, &x) in result.iter_mut().zip(rows.row(at)) {
                *result = x * sigmoid((GELU[0] + GELU[1] * x * x) * x);
            }
        },
    )
}

pub fn gate([gates, values]: [View; 2]) -> Matrix {
    each_row(
        gates,
        #[inline(always)]
        |at, result| {
            for ((result, &gate), value) in result.iter_mut().zip(gates.row(at)).zip(values.row(at)) {
                *result = gate * sigmoid(gate) * value;
            }
        },
    )
}

/// A `direction` of -1 turns back.
pub fn rotate([rows, angles]: [View; 2], direction: f32) -> Matrix {
    let (size, half) = (angles.columns, angles.columns / 2);
    each_row(
        rows,
        #[inline(always)]
        |at, turned| {
            let (cosines, sines) = angles.row(at).split_at(half);
            for (turned, head) in turned.chunks_exact_mut(size).zip(rows.row(at).chunks_exact(size)) {
                let ((new_xs, new_ys), (xs, ys)) = (turned.split_at_mut(half), head.split_at(half));
                let old = xs.iter().zip(ys).zip(cosines.iter().zip(sines));
                for ((new_x, new_y), ((x, y), (cos, sin))) in new_xs.iter_mut().zip(new_ys).zip(old) {
                    (*new_x, *new_y) = (x * cos - y * sin * direction, y * cos + x * sin * direction);
                }
            }
        },
    )
}
