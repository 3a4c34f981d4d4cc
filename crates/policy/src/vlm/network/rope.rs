//! Rotary position embeddings, with one axis (RoPE) or several (M-RoPE).

use burn::tensor::{Device, Tensor};

use crate::tensors::upload;

/// `[time, row, column]`
pub type PositionId = [u32; 3];

/// For each pair of a head's dimensions, the axis of the position that rotates it, and its inverse frequency.
#[derive(Clone)]
pub struct Rope(pub Vec<(usize, f32)>);

impl Rope {
    /// `[positions, head_dim]`, as [`apply_rope`](crate::ops::apply_rope) takes them.
    pub fn cos_sin(&self, positions: &[PositionId], device: &Device) -> Tensor<2> {
        let row = |position: &PositionId| {
            let angles = || self.0.iter().map(|&(axis, inv_freq)| position[axis] as f32 * inv_freq);
            angles().map(f32::cos).chain(angles().map(f32::sin)).collect::<Vec<_>>()
        };
        upload(positions.iter().flat_map(row).collect(), [positions.len(), 2 * self.0.len()], device)
    }
}

/// Rounded at the same points as in `transformers`, since a position in the thousands magnifies the last bit.
pub fn inv_freq(count: usize, theta: f32) -> impl Iterator<Item = f32> {
    (0..count).map(move |i| (f64::from(theta).powf(f64::from(i as f32 / count as f32)) as f32).recip())
}

/// Text has the same position on all three axes.
pub fn text_positions(start: u32, count: usize) -> impl Iterator<Item = PositionId> {
    (start..).take(count).map(|position| [position; 3])
}
