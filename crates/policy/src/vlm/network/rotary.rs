//! Rotary positions, with one axis or several (M-RoPE).

use burn::tensor::{Device, Tensor};

use crate::tensors::upload;

/// In time, down and across. For text all three are the same.
pub type Position = [u32; 3];

/// For each angle of a head, the axis that it follows and how fast it turns.
pub struct Rotary(Vec<(usize, f32)>);

impl Rotary {
    /// `sections` says how many of the angles follow each axis, fastest first. Without any, all follow the first.
    pub fn for_language(head_size: usize, theta: f32, sections: &[usize]) -> Self {
        let axes = sections.iter().enumerate().flat_map(|(axis, &count)| std::iter::repeat_n(axis % 3, count));
        Self(axes.chain(std::iter::repeat(0)).zip(speeds(head_size / 2, theta)).collect())
    }

    /// Half of the angles follow the row and half the column, at the same speeds.
    pub fn for_patches(head_size: usize) -> Self {
        Self([1, 2].into_iter().flat_map(|axis| speeds(head_size / 4, 1e4).map(move |speed| (axis, speed))).collect())
    }

    /// `[positions, head size]`, as [`rotate`](crate::vlm::ops::rotate) takes them.
    pub fn angles(&self, positions: &[Position], device: &Device) -> Tensor<2> {
        let of_position = |position: &Position| {
            let angles = || self.0.iter().map(|&(axis, speed)| position[axis] as f32 * speed);
            angles().map(f32::cos).chain(angles().map(f32::sin)).collect::<Vec<_>>()
        };
        upload(positions.iter().flat_map(of_position).collect(), [positions.len(), 2 * self.0.len()], device)
    }
}

/// Rounded at the same points as in `transformers`, since a position in the thousands magnifies the last bit.
fn speeds(count: usize, theta: f32) -> impl Iterator<Item = f32> {
    (0..count).map(move |at| (f64::from(theta).powf(f64::from(at as f32 / count as f32)) as f32).recip())
}
