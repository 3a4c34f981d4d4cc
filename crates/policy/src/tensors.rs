//! Moves numbers between the host and a device.

use std::collections::HashMap;
use std::ops::Range;

use burn::tensor::{Device, Int, Tensor, TensorData};

use crate::Error;

/// Added to a logit to rule it out. It is finite so that a row of padding gives no NaN.
pub const RULED_OUT: f32 = -1e4;

pub fn upload<const D: usize>(values: Vec<f32>, shape: [usize; D], device: &Device) -> Tensor<D> {
    Tensor::from_data(TensorData::new(values, shape), device)
}

/// The `wanted` rows, in that order.
pub fn select(rows: &Tensor<2>, wanted: impl IntoIterator<Item = usize>) -> Tensor<2> {
    let wanted: Vec<i32> = wanted.into_iter().map(|row| row as i32).collect();
    let shape = [wanted.len()];
    rows.clone().select(0, Tensor::<1, Int>::from_data(TensorData::new(wanted, shape), &rows.device()))
}

/// Reads a tensor from any device; WebGPU can only be read asynchronously.
pub async fn download<const D: usize>(tensor: Tensor<D>) -> Result<Vec<f32>, Error> {
    let data = tensor.into_data_async().await.map_err(|cause| Error::Compute(cause.to_string()))?;
    Ok(data.iter::<f32>().collect())
}

/// Reads a tensor that is on the CPU.
#[cfg(feature = "native")]
pub fn values<const D: usize>(tensor: Tensor<D>) -> Vec<f32> {
    tensor.into_data().iter::<f32>().collect()
}

/// Not the CPU kernels' own, which adds in another order: nano was trained on the rounding of this one.
pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    // Eight separate sums let the compiler use SIMD, which one running sum forbids.
    let ((a_chunks, a_rest), (b_chunks, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let mut sums = [0.0; 8];
    for (a, b) in a_chunks.iter().zip(b_chunks) {
        sums = std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane]);
    }
    sums.iter().sum::<f32>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f32>()
}

/// Scales `values` to length 1, unless they are all zero, and returns the length that they had.
pub fn normalise(values: &mut [f32]) -> f32 {
    let length = dot(values, values).sqrt();
    if length > 0.0 {
        values.iter_mut().for_each(|value| *value /= length);
    }
    length
}

/// The things that differ, in the order in which they first come, and each thing's place among those.
pub fn distinct<T: Copy + Eq + std::hash::Hash>(things: impl Iterator<Item = T>) -> (Vec<T>, Vec<usize>) {
    let (mut distinct, mut places) = (Vec::new(), HashMap::new());
    let place = |thing: T| {
        *places.entry(thing).or_insert_with(|| {
            distinct.push(thing);
            distinct.len() - 1
        })
    };
    let places = things.map(place).collect();
    (distinct, places)
}

/// `all` in parts of like length, and of at most `longest`.
pub fn blocks(all: Range<usize>, longest: usize) -> impl Iterator<Item = Range<usize>> + Clone {
    let count = all.len().div_ceil(longest);
    (0..count).map(move |at| all.start + all.len() * at / count..all.start + all.len() * (at + 1) / count)
}
