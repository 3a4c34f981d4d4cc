//! The CPU kernels of the fused linear layers.

use crate::cpu::simd::add_scaled;
use crate::cpu::{Context, Kernel, Matrix, View};

/// `residual + x * weights`
#[derive(Debug)]
pub struct LinearAdd;

impl Kernel<3> for LinearAdd {
    fn forward(&self, [residual, x, weights]: [View; 3], _: bool) -> (Matrix, Vec<f32>) {
        let mut sum = Matrix { values: residual.values.to_vec(), columns: residual.columns };
        sum.add_product([0, 0], 1.0, x, weights);
        (sum, Vec::new())
    }

    fn backward(&self, context: Context<3>, grad_output: View) -> [Option<Matrix>; 3] {
        let [_, x, weights] = context.inputs;
        let grad_x = context.needs_input_grad[1].then(|| Matrix::product(grad_output, weights.transposed()));
        [None, grad_x, Some(Matrix::product(x.transposed(), grad_output))]
    }
}

/// `relu(x * weights + bias)`
#[derive(Debug)]
pub struct LinearRelu;

impl Kernel<3> for LinearRelu {
    fn forward(&self, [x, weights, bias]: [View; 3], _: bool) -> (Matrix, Vec<f32>) {
        let mut sum = Matrix { values: bias.values.repeat(x.rows), columns: bias.columns };
        sum.add_product([0, 0], 1.0, x, weights);
        // A NaN stays one, so that a broken model is noticed.
        sum.values.iter_mut().for_each(|value| *value = if *value < 0.0 { 0.0 } else { *value });
        (sum, Vec::new())
    }

    fn backward(&self, context: Context<3>, grad_output: View) -> [Option<Matrix>; 3] {
        let [x, weights, bias] = context.inputs;
        let grad_linear =
            context.output.values.iter().zip(grad_output.values).map(|(&y, &dy)| if y > 0.0 { dy } else { 0.0 });
        let grad_linear = Matrix { values: grad_linear.collect(), columns: grad_output.columns };
        let mut grad_bias = Matrix::zeros(1, bias.columns);
        grad_linear.view().each_row().for_each(|row| add_scaled(&mut grad_bias.values, row, 1.0));
        let grad_x = context.needs_input_grad[0].then(|| Matrix::product(grad_linear.view(), weights.transposed()));
        [grad_x, Some(Matrix::product(x.transposed(), grad_linear.view())), Some(grad_bias)]
    }
}
