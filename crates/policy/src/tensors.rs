//! Moves numbers between the host and a device.

use burn::tensor::{Device, Tensor, TensorData};

use crate::Error;

/// Added to a logit to rule it out. It is finite so that a row of padding gives no NaN.
pub const RULED_OUT: f32 = -1e4;

pub fn upload<const D: usize>(values: Vec<f32>, shape: [usize; D], device: &Device) -> Tensor<D> {
    Tensor::from_data(TensorData::new(values, shape), device)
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

pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    // Eight separate sums let the compiler use SIMD, which one running sum forbids.
    let ((a_chunks, a_rest), (b_chunks, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let mut sums = [0.0; 8];
    for (a, b) in a_chunks.iter().zip(b_chunks) {
        sums = std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane]);
    }
    sums.iter().sum::<f32>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f32>()
}

pub fn add_scaled(sum: &mut [f32], values: &[f32], scale: f32) {
    sum.iter_mut().zip(values).for_each(|(sum, value)| *sum += value * scale);
}

/// Scales `values` to length 1, unless they are all zero, and returns the length that they had.
pub fn normalise(values: &mut [f32]) -> f32 {
    let length = dot(values, values).sqrt();
    if length > 0.0 {
        values.iter_mut().for_each(|value| *value /= length);
    }
    length
}
