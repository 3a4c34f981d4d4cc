//! A layer's weights on the CPU, and their product on all cores.

use std::sync::OnceLock;

use half::bf16;
use rayon::prelude::*;

use super::panels::{Panels, TALLEST_TILE, Weight};
use crate::cpu::{Matrix, View};
use crate::vlm::ops::{Encoding, Rows};

/// So many rows stay in a core's own cache while the weights pass by.
const MOST_ROWS_AT_ONCE: usize = 12 * TALLEST_TILE;
/// Fewer multiplications are not worth handing to another core.
const LEAST_WORK: usize = 1 << 15;

pub struct Packed {
    values: Values,
    outputs: usize,
    inputs: usize,
    /// For the gradient. It is made at its first use.
    #[cfg_attr(not(feature = "native"), expect(dead_code, reason = "a browser does not train"))]
    pub(in crate::vlm::ops) transpose: OnceLock<Box<Self>>,
}

enum Values {
    F32(Panels<f32>),
    Bf16(Panels<u16>),
    Int8(Panels<i8>, Vec<f32>),
}

/// Rounds `row` to whole `steps` of the size that it returns.
pub fn quantise(row: &[f32], steps: &mut [i8]) -> f32 {
    // Unlike `f32::max`, this keeps a NaN, so that a broken model is noticed.
    let largest = f32::from_bits(row.iter().map(|value| value.abs().to_bits()).max().unwrap_or(0));
    let scale = largest / 127.0;
    steps.iter_mut().zip(row).for_each(|(step, value)| *step = (value / scale).round_ties_even() as i8);
    scale
}

impl Packed {
    pub fn new(rows: &Rows, encoding: Encoding) -> Self {
        let values = match encoding {
            Encoding::F32 => Values::F32(pack(rows, |row, copy| copy.copy_from_slice(row)).0),
            Encoding::Bf16 => Values::Bf16(
                pack(rows, |row, halves| {
                    halves.iter_mut().zip(row).for_each(|(half, &value)| *half = bf16::from_f32(value).to_bits());
                })
                .0,
            ),
            Encoding::Int8 => {
                let (steps, scales) = pack(rows, quantise);
                Values::Int8(steps, scales)
            }
        };
        Self { values, outputs: rows.outputs, inputs: rows.inputs, transpose: OnceLock::new() }
    }

    /// The weights of one output, as an embedding table is read.
    pub fn row(&self, output: usize) -> impl Iterator<Item = f32> {
        (0..self.inputs).map(move |input| self.weight(output, input))
    }

    fn weight(&self, output: usize, input: usize) -> f32 {
        match &self.values {
            Values::F32(panels) => panels.at(input, output),
            Values::Bf16(panels) => panels.at(input, output).widen(),
            Values::Int8(panels, scales) => panels.at(input, output).widen() * scales[output],
        }
    }

    #[cfg(feature = "native")]
    pub fn transposed(&self) -> Self {
        let read = |input, row: &mut [f32]| (0..).zip(row).for_each(|(output, it)| *it = self.weight(output, input));
        let encoding = if matches!(self.values, Values::Bf16(_)) { Encoding::Bf16 } else { Encoding::F32 };
        Self::new(&Rows { outputs: self.inputs, inputs: self.outputs, read: &read }, encoding)
    }

    /// `[tokens, inputs]` to `[tokens, outputs]`
    pub fn apply(&self, rows: View) -> Matrix {
        let mut product = Matrix::zeros(rows.rows, self.outputs);
        match &self.values {
            Values::F32(panels) => multiply(rows, panels, &mut product),
            Values::Bf16(panels) => multiply(rows, panels, &mut product),
            Values::Int8(panels, scales) => {
                multiply(rows, panels, &mut product);
                product.rows_mut().for_each(|row| row.iter_mut().zip(scales).for_each(|(it, scale)| *it *= scale));
            }
        }
        product
    }
}

/// The panels, and what `convert` returned for each row.
fn pack<W: Weight, Extra: Send>(
    rows: &Rows,
    convert: impl Fn(&[f32], &mut [W]) -> Extra + Sync,
) -> (Panels<W>, Vec<Extra>) {
    let mut panels = Panels::zeros(rows.inputs, rows.outputs);
    let width = panels.width;
    let fill = |(index, panel): (usize, &mut [W])| {
        let (mut row, mut converted) = (vec![0.0; rows.inputs], vec![W::default(); rows.inputs]);
        let fill_column = |(column, output)| {
            (rows.read)(output, &mut row);
            let extra = convert(&row, &mut converted);
            panel.chunks_exact_mut(width).zip(&converted).for_each(|(line, &value)| line[column] = value);
            extra
        };
        (0..width).zip(index * width..rows.outputs).map(fill_column).collect::<Vec<_>>()
    };
    let extras = Vec::from_iter(panels.panels_mut()).into_par_iter().enumerate().flat_map_iter(fill).collect();
    (panels, extras)
}

/// Cuts the product into blocks of rows, and those into as many ranges of columns as keep every core busy. No sum
/// depends on those cuts.
fn multiply<W: Weight>(left: View, right: &Panels<W>, product: &mut Matrix) {
    let (columns, cores) = (product.columns, rayon::current_num_threads());
    let row_blocks = left.rows.div_ceil(MOST_ROWS_AT_ONCE);
    let height = left.rows.div_ceil(row_blocks).next_multiple_of(TALLEST_TILE);
    let ranges = if row_blocks.is_multiple_of(cores) { 1 } else { cores };
    let ranges = ranges.min(left.rows * left.columns * columns / LEAST_WORK).max(1);
    let span = columns.div_ceil(ranges).next_multiple_of(right.width);

    let mut tasks = Vec::new();
    for (first, block) in (0..).step_by(height).zip(product.values.chunks_mut(height * columns)) {
        let mut rows: Vec<_> = block.chunks_mut(columns).map(|row| row.chunks_mut(span)).collect();
        let left = left.block(&(first..first + rows.len()), 0..left.columns);
        for column in (0..columns).step_by(span) {
            tasks.push((left, column, rows.iter_mut().filter_map(Iterator::next).collect::<Vec<_>>()));
        }
    }
    tasks
        .into_par_iter()
        .with_max_len(1)
        .for_each(|(left, column, mut rows)| right.multiply(left, [0, column], &mut rows));
}
