//! The norm, and linear layers joined with what follows them.

use crate::cpu::simd::{add_scaled, dot, widest};
use crate::cpu::{Kernel, Matrix, Pass, View};
use crate::ops::NORM_EPSILON;

#[derive(Debug)]
pub struct Norm;

impl Kernel<1> for Norm {
    fn forward(&self, [input]: [View; 1], _: bool) -> (Matrix, Vec<f32>) {
        let (mut values, mut scales) = (Vec::with_capacity(input.values.len()), Vec::with_capacity(input.rows));
        widest(
            #[inline(always)]
            || {
                for row in input.each_row() {
                    let scale = (dot(row, row) / row.len() as f32 + NORM_EPSILON).sqrt().recip();
                    values.extend(row.iter().map(|value| value * scale));
                    scales.push(scale);
                }
            },
        );
        (Matrix { values, columns: input.columns }, scales)
    }

    fn backward(&self, Pass { output, saved: scales, .. }: Pass<1>, gradient: View) -> [Option<Matrix>; 1] {
        let mut values = Vec::with_capacity(output.values.len());
        widest(
            #[inline(always)]
            || {
                for ((normed, gradient), scale) in output.each_row().zip(gradient.each_row()).zip(scales) {
                    let along = dot(normed, gradient) / normed.len() as f32;
                    values.extend(normed.iter().zip(gradient).map(|(y, dy)| (dy - y * along) * scale));
                }
            },
        );
        [Some(Matrix { values, columns: output.columns })]
    }
}

/// `base + rows * weights`
#[derive(Debug)]
pub struct AddProduct;

impl Kernel<3> for AddProduct {
    fn forward(&self, [base, rows, weights]: [View; 3], _: bool) -> (Matrix, Vec<f32>) {
        let mut sum = Matrix { values: base.values.to_vec(), columns: base.columns };
        sum.add_product([0, 0], 1.0, rows, weights);
        (sum, Vec::new())
    }

    fn backward(&self, pass: Pass<3>, gradient: View) -> [Option<Matrix>; 3] {
        let [_, rows, weights] = pass.inputs;
        let of_rows = pass.wanted[1].then(|| Matrix::product(gradient, weights.transposed()));
        [None, of_rows, Some(Matrix::product(rows.transposed(), gradient))]
    }
}

/// `relu(rows * weights + bias)`
#[derive(Debug)]
pub struct Rectified;

impl Kernel<3> for Rectified {
    fn forward(&self, [rows, weights, bias]: [View; 3], _: bool) -> (Matrix, Vec<f32>) {
        let mut sum = Matrix { values: bias.values.repeat(rows.rows), columns: bias.columns };
        sum.add_product([0, 0], 1.0, rows, weights);
        // A NaN stays one, so that a broken model is noticed.
        sum.values.iter_mut().for_each(|value| *value = if *value < 0.0 { 0.0 } else { *value });
        (sum, Vec::new())
    }

    fn backward(&self, pass: Pass<3>, gradient: View) -> [Option<Matrix>; 3] {
        let [rows, weights, bias] = pass.inputs;
        let passed = pass.output.values.iter().zip(gradient.values).map(|(&y, &dy)| if y > 0.0 { dy } else { 0.0 });
        let passed = Matrix { values: passed.collect(), columns: gradient.columns };
        let mut of_bias = Matrix::zeros(1, bias.columns);
        passed.view().each_row().for_each(|row| add_scaled(&mut of_bias.values, row, 1.0));
        let of_rows = pass.wanted[0].then(|| Matrix::product(passed.view(), weights.transposed()));
        [of_rows, Some(Matrix::product(rows.transposed(), passed.view())), Some(of_bias)]
    }
}
