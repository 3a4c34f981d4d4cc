//! Moves numbers between the host and a device.

use burn::tensor::{Device, Int, Tensor, TensorData};

use crate::Error;

/// Added to a logit to rule it out. It is finite so that a row of padding gives no NaN.
pub const MASKED_LOGIT: f32 = -1e4;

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
