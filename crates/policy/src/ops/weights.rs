//! The frozen weights of a linear layer, in the form that is fastest on their device.

use std::fmt;
use std::sync::Arc;

use burn::tensor::quantization::{QuantScheme, QuantValue};
use burn::tensor::{DType, Device, Tensor, TensorData};
use half::bf16;

use crate::cpu::packed::{PackedMatrix, RowReader, WeightDtype, quantise};
use crate::cpu::{self, Kernel, Matrix, View};
use crate::tensors::upload;

#[derive(Clone)]
#[allow(clippy::large_enum_variant, reason = "a model has a few hundred, all of one kind")]
pub enum FrozenWeights {
    Packed(Arc<PackedMatrix>),
    /// `[outputs, inputs]`
    Float(Tensor<2>),
    Int8 {
        quantised: Tensor<2>,
        scales: Tensor<2>,
    },
}

impl FrozenWeights {
    pub fn new(rows: &RowReader, dtype: WeightDtype, device: &Device) -> Self {
        match *device == Device::flex() {
            true => Self::Packed(PackedMatrix::new(rows, dtype).into()),
            false => Self::portable(rows, dtype, device),
        }
    }

    fn portable(rows: &RowReader, dtype: WeightDtype, device: &Device) -> Self {
        let shape = [rows.outputs, rows.inputs];
        match dtype {
            // Four share a word, along each row.
            WeightDtype::Int8 if rows.inputs.is_multiple_of(4) => {
                let mut scales = Vec::new();
                let quantised = rows.convert(|row, quantised| scales.push(quantise(row, quantised)));
                let data = TensorData::quantized(
                    quantised,
                    shape,
                    QuantScheme::default().with_value(QuantValue::Q8S),
                    &[1.0],
                    None,
                );
                Self::Int8 {
                    quantised: Tensor::from_data(data, device),
                    scales: upload(scales, [1, rows.outputs], device),
                }
            }
            WeightDtype::Bf16 if device.supports_dtype(DType::BF16) => {
                let values = rows.convert(|row, halves: &mut [bf16]| {
                    halves.iter_mut().zip(row).for_each(|(half, &value)| *half = bf16::from_f32(value));
                });
                Self::Float(Tensor::from_data(TensorData::new(values, shape), (device, DType::BF16)))
            }
            _ => Self::Float(upload(rows.convert(|row, values| values.copy_from_slice(row)), shape, device)),
        }
    }

    /// `[tokens, inputs]` to `[tokens, outputs]`, plus `bias`.
    pub fn linear(&self, x: &Tensor<2>, bias: Option<&Tensor<2>>) -> Tensor<2> {
        let product = match self {
            Self::Packed(packed) => {
                cpu::run(PackedMatmul(packed.clone()), [x]).expect("weights are packed only on the CPU")
            }
            Self::Float(weights) => {
                x.clone().cast(weights.dtype()).matmul(weights.clone().transpose()).cast(DType::F32)
            }
            Self::Int8 { quantised, scales } => {
                x.clone().matmul(quantised.clone().dequantize().transpose()) * scales.clone()
            }
        };
        match bias {
            Some(bias) => product + bias.clone(),
            None => product,
        }
    }
}

struct PackedMatmul(Arc<PackedMatrix>);

impl fmt::Debug for PackedMatmul {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("PackedMatmul")
    }
}

impl Kernel<1> for PackedMatmul {
    fn forward(&self, [x]: [View; 1], _: bool) -> (Matrix, Vec<f32>) {
        (self.0.matmul(x), Vec::new())
    }

    #[cfg(feature = "native")]
    fn backward(&self, _: cpu::Context<1>, grad_output: View) -> [Option<Matrix>; 1] {
        [Some(self.0.transposed().matmul(grad_output))]
    }
}

impl RowReader<'_> {
    fn convert<Number: Clone + Default>(&self, mut convert: impl FnMut(&[f32], &mut [Number])) -> Vec<Number> {
        let (mut row, mut all) = (vec![0.0; self.inputs], vec![Number::default(); self.outputs * self.inputs]);
        for (output, converted) in all.chunks_mut(self.inputs).enumerate() {
            (self.read)(output, &mut row);
            convert(&row, converted);
        }
        all
    }
}

#[cfg(all(test, feature = "native"))]
mod tests {
    use super::*;
    use crate::ops::testing::{assert_near, assert_same_with_gradients, random};
    use crate::tensors::values;

    #[test]
    fn weights_of_every_encoding_and_shape() {
        for (tokens, inputs, outputs) in [(1, 131, 300), (2, 64, 7), (5, 20, 33), (13, 800, 70), (400, 12, 100)] {
            let matrix = random(3, [outputs, inputs]) / (inputs as f32).sqrt();
            let numbers = values(matrix.clone());
            let read = |output: usize, row: &mut [f32]| row.copy_from_slice(&numbers[output * inputs..][..inputs]);
            let (stored, x, bias) =
                (RowReader { outputs, inputs, read: &read }, random(0, [tokens, inputs]), random(1, [1, outputs]));
            let exact = |x: &Tensor<2>| x.clone().matmul(matrix.clone().transpose()) + bias.clone();
            for (dtype, tolerance) in [(WeightDtype::F32, 1e-4), (WeightDtype::Bf16, 0.06), (WeightDtype::Int8, 0.04)] {
                let [packed, portable] =
                    [FrozenWeights::new, FrozenWeights::portable].map(|make| make(&stored, dtype, &Device::flex()));
                assert_near(packed.linear(&x, Some(&bias)), exact(&x), tolerance);
                assert_near(portable.linear(&x, Some(&bias)), exact(&x), tolerance);
                if dtype == WeightDtype::F32 {
                    assert_same_with_gradients([[tokens, inputs]], &|[x]| packed.linear(x, Some(&bias)), &|[x]| {
                        exact(x)
                    });
                }
            }
        }
    }

    #[test]
    fn gradients_pass_through_weights_in_bf16() {
        let read = |output: usize, row: &mut [f32]| row.fill(output as f32 + 0.5);
        for make in [FrozenWeights::new, FrozenWeights::portable] {
            let weights = make(&RowReader { outputs: 3, inputs: 2, read: &read }, WeightDtype::Bf16, &Device::flex());
            let x = random(0, [1, 2]).autodiff().require_grad();
            assert_eq!(values(x.grad(&weights.linear(&x, None).sum().backward()).unwrap()), [4.5, 4.5]);
        }
    }
}
