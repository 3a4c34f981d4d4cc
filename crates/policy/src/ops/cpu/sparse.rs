//! The operations that follow a [`Mixture`].

use std::sync::Arc;

use crate::cpu::simd::{add_scaled, dot, exp, widest};
use crate::cpu::{Kernel, Matrix, Pass, View};
use crate::ops::Mixture;

#[derive(Debug)]
pub struct Mix(pub Arc<Mixture>);

impl Kernel<1> for Mix {
    fn forward(&self, [input]: [View; 1], _: bool) -> (Matrix, Vec<f32>) {
        let mut output = Matrix::zeros(self.0.len(), input.columns);
        for (sum, entries) in output.rows_mut().zip(self.0.rows()) {
            entries.iter().for_each(|&(source, weight)| add_scaled(sum, input.row(source as usize), weight));
        }
        (output, Vec::new())
    }

    fn backward(&self, Pass { inputs: [input], .. }: Pass<1>, gradient: View) -> [Option<Matrix>; 1] {
        let mut of_input = Matrix::zeros(input.rows, input.columns);
        for (of_sum, entries) in gradient.each_row().zip(self.0.rows()) {
            entries.iter().for_each(|&(source, weight)| add_scaled(of_input.row_mut(source as usize), of_sum, weight));
        }
        [Some(of_input)]
    }
}

#[derive(Debug)]
pub struct Point(pub Arc<Mixture>);

impl Kernel<2> for Point {
    fn forward(&self, [queries, candidates]: [View; 2], _: bool) -> (Matrix, Vec<f32>) {
        let mut values: Vec<f32> = Vec::with_capacity(self.0.entries.len());
        widest(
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

    fn backward(&self, Pass { inputs, output, .. }: Pass<2>, gradient: View) -> [Option<Matrix>; 2] {
        let [queries, candidates] = inputs;
        let [mut of_queries, mut of_candidates] = inputs.map(|input| Matrix::zeros(input.rows, input.columns));
        widest(
            #[inline(always)]
            || {
                for row in 0..self.0.len() {
                    let total: f32 = gradient.values[self.0.span(row)].iter().sum();
                    for at in self.0.span(row) {
                        let (option, weight) = self.0.entries[at];
                        let of_product = weight * (gradient.values[at] - total * exp(output.values[at]));
                        add_scaled(of_queries.row_mut(row), candidates.row(option as usize), of_product);
                        add_scaled(of_candidates.row_mut(option as usize), queries.row(row), of_product);
                    }
                }
            },
        );
        [Some(of_queries), Some(of_candidates)]
    }
}
