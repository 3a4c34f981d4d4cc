//! The gradients of the CPU's operations. Gains and angles are never trained, and get none.

use std::fmt;
use std::sync::Arc;

use rayon::prelude::*;

use super::cpu::{self, QUERIES_AT_ONCE, each_row, head, inverse_rms, share_out, sigmoid};
use super::{Packed, Sight};
use crate::batching::blocks;
use crate::cpu::simd::{add_scaled, dot, padded};
use crate::cpu::{Kernel, Matrix, Pass, View, back_through_softmax};

pub struct Product(pub Arc<Packed>);

impl fmt::Debug for Product {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Product")
    }
}

impl Kernel<1> for Product {
    fn forward(&self, [rows]: [View; 1], _: bool) -> (Matrix, Vec<f32>) {
        (self.0.apply(rows), Vec::new())
    }

    fn backward(&self, _: Pass<1>, gradient: View) -> [Option<Matrix>; 1] {
        [Some(self.0.transpose.get_or_init(|| self.0.transposed().into()).apply(gradient))]
    }
}

#[derive(Debug)]
pub struct RmsNorm(pub f32);

impl Kernel<2> for RmsNorm {
    fn forward(&self, inputs: [View; 2], _: bool) -> (Matrix, Vec<f32>) {
        (cpu::rms_norm(inputs, self.0), Vec::new())
    }

    fn backward(&self, Pass { inputs: [rows, gain], .. }: Pass<2>, gradient: View) -> [Option<Matrix>; 2] {
        let of_rows = each_row(
            rows,
            #[inline(always)]
            |at, result| {
                let (row, scale) = (rows.row(at), inverse_rms(rows.row(at), self.0));
                for ((result, of_output), gain) in result.iter_mut().zip(gradient.row(at)).zip(gain.values) {
                    *result = of_output * gain * scale;
                }
                let along = dot(result, row) * scale * scale / row.len() as f32;
                add_scaled(result, row, -along);
            },
        );
        [Some(of_rows), None]
    }
}

#[derive(Debug)]
pub struct Gate;

impl Kernel<2> for Gate {
    fn forward(&self, inputs: [View; 2], _: bool) -> (Matrix, Vec<f32>) {
        (cpu::gate(inputs), Vec::new())
    }

    fn backward(&self, Pass { inputs: [gates, values], .. }: Pass<2>, gradient: View) -> [Option<Matrix>; 2] {
        let of_gates = each_row(
            gates,
            #[inline(always)]
            |at, result| {
                let inputs = gates.row(at).iter().zip(values.row(at)).zip(gradient.row(at));
                for (result, ((&gate, value), of_output)) in result.iter_mut().zip(inputs) {
                    let open = sigmoid(gate);
                    *result = of_output * value * open * (1.0 + gate * (1.0 - open));
                }
            },
        );
        [Some(of_gates), Some(cpu::gate([gates, gradient]))]
    }
}

#[derive(Debug)]
pub struct Rotate;

impl Kernel<2> for Rotate {
    fn forward(&self, inputs: [View; 2], _: bool) -> (Matrix, Vec<f32>) {
        (cpu::rotate(inputs, 1.0), Vec::new())
    }

    fn backward(&self, Pass { inputs: [_, angles], .. }: Pass<2>, gradient: View) -> [Option<Matrix>; 2] {
        [Some(cpu::rotate([gradient, angles], -1.0)), None]
    }
}

/// The shares of attention are computed again, which takes less time than to fetch them from memory.
#[derive(Debug)]
pub struct Attend {
    pub head_size: usize,
    pub sight: Sight,
}

impl Kernel<3> for Attend {
    fn forward(&self, inputs: [View; 3], _: bool) -> (Matrix, Vec<f32>) {
        (cpu::attend(inputs, self.head_size, &self.sight), Vec::new())
    }

    fn backward(&self, Pass { inputs, .. }: Pass<3>, gradient: View) -> [Option<Matrix>; 3] {
        let (size, heads) = (self.head_size, inputs[0].columns / self.head_size);
        let by_head: Vec<_> = (0..heads).into_par_iter().map(|at| self.of_head(inputs, gradient, at)).collect();
        std::array::from_fn(|input| {
            Some(each_row(inputs[input], |row, sum| {
                let sharers = heads * size / sum.len();
                for (at, parts) in by_head.iter().enumerate() {
                    add_scaled(&mut sum[at / sharers * size..][..size], parts[input].view().row(row), 1.0);
                }
            }))
        })
    }
}

impl Attend {
    /// What one head of the queries adds to the gradient of each input.
    fn of_head(&self, inputs: [View; 3], gradient: View, at: usize) -> [Matrix; 3] {
        let ([queries, keys, values], size) = (inputs, self.head_size);
        let (shared, scale) = (at / (queries.columns / keys.columns), (size as f32).sqrt().recip());
        let [mut of_queries, mut of_keys, mut of_values] = inputs.map(|input| Matrix::zeros(input.rows, size));
        for block in blocks(0..queries.rows, 2 * QUERIES_AT_ONCE) {
            let seen = self.sight.keys(&block);
            let [asked, of_mixed] = [queries, gradient].map(|all| head(all, &block, at, size));
            let [keys, values] = [keys, values].map(|all| head(all, &seen, shared, size));
            let [mut shares, mut of_scores] = [(asked, keys), (of_mixed, values)].map(|(left, right)| {
                let mut table = Matrix::zeros(block.len(), padded(seen.len()));
                table.add_product([0, 0], 1.0, left, right.transposed());
                table
            });
            share_out(&mut shares, (&block, &seen), size, &self.sight);
            back_through_softmax(&mut of_scores, shares.view());
            let [shares, of_scores] = [&shares, &of_scores].map(|it| it.view().block(&(0..block.len()), 0..seen.len()));
            of_queries.add_product([block.start, 0], scale, of_scores, keys);
            of_keys.add_product([seen.start, 0], scale, of_scores.transposed(), asked);
            of_values.add_product([seen.start, 0], 1.0, shares.transposed(), of_mixed);
        }
        [of_queries, of_keys, of_values]
    }
}
