//! The CPU kernels of the sparse operations.

use std::sync::Arc;

use super::matrix::SparseMatrix;
use crate::cpu::simd::{add_scaled, dot, exp, vectorised};
use crate::cpu::{Context, Kernel, Matrix, View};

#[derive(Debug)]
pub struct SparseMatmul(pub Arc<SparseMatrix>);

impl Kernel<1> for SparseMatmul {
    fn forward(&self, [input]: [View; 1], _: bool) -> (Matrix, Vec<f32>) {
        let mut output = Matrix::zeros(self.0.len(), input.columns);
        for (sum, entries) in output.rows_mut().zip(self.0.rows()) {
            entries.iter().for_each(|&(column, weight)| add_scaled(sum, input.row(column as usize), weight));
        }
        (output, Vec::new())
    }

    fn backward(&self, Context { inputs: [input], .. }: Context<1>, grad_output: View) -> [Option<Matrix>; 1] {
        let mut grad_input = Matrix::zeros(input.rows, input.columns);
        for (grad_row, entries) in grad_output.each_row().zip(self.0.rows()) {
            entries
                .iter()
                .for_each(|&(column, weight)| add_scaled(grad_input.row_mut(column as usize), grad_row, weight));
        }
        [Some(grad_input)]
    }
}

#[derive(Debug)]
pub struct PointerLogSoftmax(pub Arc<SparseMatrix>);

impl Kernel<2> for PointerLogSoftmax {
    fn forward(&self, [queries, candidates]: [View; 2], _: bool) -> (Matrix, Vec<f32>) {
        let mut values: Vec<f32> = Vec::with_capacity(self.0.entries.len());
        vectorised(
            #[inline(always)]
            || {
                for (query, options) in queries.each_row().zip(self.0.rows()) {
                    let start = values.len();
                    for &(option, weight) in options {
                        values.push(weight * dot(query, candidates.row(option as usize)));
                    }
                    let logits = &mut values[start..];
                    let largest = logits.iter().copied().fold(f32::MIN, f32::max);
                    let total = logits.iter().map(|logit| exp(logit - largest)).sum::<f32>().ln();
                    logits.iter_mut().for_each(|logit| *logit = (*logit - largest) - total);
                }
            },
        );
        (Matrix { values, columns: 1 }, Vec::new())
    }

    fn backward(&self, Context { inputs, output, .. }: Context<2>, grad_output: View) -> [Option<Matrix>; 2] {
        let [queries, candidates] = inputs;
        let [mut grad_queries, mut grad_candidates] = inputs.map(|input| Matrix::zeros(input.rows, input.columns));
        vectorised(
            #[inline(always)]
            || {
                for row in 0..self.0.len() {
                    let total: f32 = grad_output.values[self.0.span(row)].iter().sum();
                    for i in self.0.span(row) {
                        let (option, weight) = self.0.entries[i];
                        let grad_product = weight * (grad_output.values[i] - total * exp(output.values[i]));
                        add_scaled(grad_queries.row_mut(row), candidates.row(option as usize), grad_product);
                        add_scaled(grad_candidates.row_mut(option as usize), queries.row(row), grad_product);
                    }
                }
            },
        );
        [Some(grad_queries), Some(grad_candidates)]
    }
}
