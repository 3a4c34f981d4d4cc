//! A matrix of weights that training leaves as it is, in the form that its device is quickest with.

use std::sync::Arc;

use burn::tensor::quantization::{QuantScheme, QuantValue};
use burn::tensor::{DType, Device, Tensor, TensorData};
use half::bf16;

use super::cpu::quantise;
use super::{Packed, fastest};
use crate::tensors::upload;

/// How each weight is held.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    F32,
    Bf16,
    /// With one scale for each output.
    Int8,
}

/// Weights on their way in: one row for each output.
pub struct Rows<'a> {
    pub outputs: usize,
    pub inputs: usize,
    /// Fills in one row.
    pub read: &'a (dyn Fn(usize, &mut [f32]) + Sync),
}

#[derive(Clone)]
#[allow(clippy::large_enum_variant, reason = "a model has a few hundred, all of one kind")]
pub enum Weights {
    Packed(Arc<Packed>),
    /// `[outputs, inputs]`
    Float(Tensor<2>),
    Int8 {
        steps: Tensor<2>,
        scales: Tensor<2>,
    },
}

impl Weights {
    pub fn new(rows: &Rows, encoding: Encoding, device: &Device) -> Self {
        match *device == Device::flex() {
            true => Self::Packed(Packed::new(rows, encoding).into()),
            false => Self::portable(rows, encoding, device),
        }
    }

    pub(super) fn portable(rows: &Rows, encoding: Encoding, device: &Device) -> Self {
        let shape = [rows.outputs, rows.inputs];
        match encoding {
            // Four share a word, along each row.
            Encoding::Int8 if rows.inputs.is_multiple_of(4) => {
                let mut scales = Vec::new();
                let steps = rows.convert(|row, steps| scales.push(quantise(row, steps)));
                let data = TensorData::quantized(
                    steps,
                    shape,
                    QuantScheme::default().with_value(QuantValue::Q8S),
                    &[1.0],
                    None,
                );
                Self::Int8 { steps: Tensor::from_data(data, device), scales: upload(scales, [1, rows.outputs], device) }
            }
            Encoding::Bf16 if device.supports_dtype(DType::BF16) => {
                let values = rows.convert(|row, halves: &mut [bf16]| {
                    halves.iter_mut().zip(row).for_each(|(half, &value)| *half = bf16::from_f32(value));
                });
                Self::Float(Tensor::from_data(TensorData::new(values, shape), (device, DType::BF16)))
            }
            _ => Self::Float(upload(rows.convert(|row, values| values.copy_from_slice(row)), shape, device)),
        }
    }

    /// `[tokens, inputs]` to `[tokens, outputs]`, plus `bias`.
    pub fn apply(&self, rows: &Tensor<2>, bias: Option<&Tensor<2>>) -> Tensor<2> {
        let product = match self {
            Self::Packed(packed) => packed_product(rows, packed),
            Self::Float(weights) => {
                rows.clone().cast(weights.dtype()).matmul(weights.clone().transpose()).cast(DType::F32)
            }
            Self::Int8 { steps, scales } => {
                rows.clone().matmul(steps.clone().dequantize().transpose()) * scales.clone()
            }
        };
        match bias {
            Some(bias) => product + bias.clone(),
            None => product,
        }
    }
}

fn packed_product(rows: &Tensor<2>, packed: &Arc<Packed>) -> Tensor<2> {
    fastest!(
        [rows],
        |[rows]| packed.apply(rows),
        super::gradients::Product(packed.clone()),
        unreachable!("weights are only packed on the CPU")
    )
}

impl Rows<'_> {
    fn convert<Number: Clone + Default>(&self, mut convert: impl FnMut(&[f32], &mut [Number])) -> Vec<Number> {
        let (mut row, mut all) = (vec![0.0; self.inputs], vec![Number::default(); self.outputs * self.inputs]);
        for (output, converted) in all.chunks_mut(self.inputs).enumerate() {
            (self.read)(output, &mut row);
            convert(&row, converted);
        }
        all
    }
}
