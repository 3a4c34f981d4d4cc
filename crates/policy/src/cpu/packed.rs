//! A frozen weight matrix, packed for the CPU, and multiplication by it on all cores.

use std::sync::OnceLock;

use half::bf16;
use rayon::prelude::*;

use super::matrix::{Matrix, View};
use super::panels::{MAX_TILE_ROWS, Panels, Scalar};

/// So many rows stay in a core's own cache while the weights pass by.
const MAX_BLOCK_ROWS: usize = 12 * MAX_TILE_ROWS;
/// Fewer multiplications are not worth handing to another core.
const MIN_PARALLEL_WORK: usize = 1 << 15;

/// How each weight is held.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WeightDtype {
    F32,
    Bf16,
    /// With one scale for each output.
    Int8,
}

/// A weight matrix that is read row by row, with one row for each output.
pub struct RowReader<'a> {
    pub outputs: usize,
    pub inputs: usize,
    /// Fills in one row.
    pub read: &'a (dyn Fn(usize, &mut [f32]) + Sync),
}

pub struct PackedMatrix {
    values: Values,
    outputs: usize,
    inputs: usize,
    /// For the backward pass, made on first use.
    #[cfg_attr(not(feature = "native"), expect(dead_code, reason = "a browser does not train"))]
    transpose: OnceLock<Box<Self>>,
}

enum Values {
    F32(Panels<f32>),
    Bf16(Panels<u16>),
    Int8(Panels<i8>, Vec<f32>),
}

/// Symmetric int8 quantisation of `row`. Returns the scale.
pub fn quantise(row: &[f32], quantised: &mut [i8]) -> f32 {
    // Unlike `f32::max`, this keeps a NaN, so that a broken model is noticed.
    let largest = f32::from_bits(row.iter().map(|value| value.abs().to_bits()).max().unwrap_or(0));
    let scale = largest / 127.0;
    quantised.iter_mut().zip(row).for_each(|(code, value)| *code = (value / scale).round_ties_even() as i8);
    scale
}

impl PackedMatrix {
    pub fn new(rows: &RowReader, dtype: WeightDtype) -> Self {
        let values = match dtype {
            WeightDtype::F32 => Values::F32(pack(rows, |row, copy| copy.copy_from_slice(row)).0),
            WeightDtype::Bf16 => Values::Bf16(
                pack(rows, |row, halves| {
                    halves.iter_mut().zip(row).for_each(|(half, &value)| *half = bf16::from_f32(value).to_bits());
                })
                .0,
            ),
            WeightDtype::Int8 => {
                let (quantised, scales) = pack(rows, quantise);
                Values::Int8(quantised, scales)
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
    pub fn transposed(&self) -> &Self {
        let read = |input, row: &mut [f32]| (0..).zip(row).for_each(|(output, it)| *it = self.weight(output, input));
        let dtype = if matches!(self.values, Values::Bf16(_)) { WeightDtype::Bf16 } else { WeightDtype::F32 };
        let rows = RowReader { outputs: self.inputs, inputs: self.outputs, read: &read };
        self.transpose.get_or_init(|| Self::new(&rows, dtype).into())
    }

    /// `[tokens, inputs]` to `[tokens, outputs]`
    pub fn matmul(&self, input: View) -> Matrix {
        let mut product = Matrix::zeros(input.rows, self.outputs);
        match &self.values {
            Values::F32(panels) => multiply(input, panels, &mut product),
            Values::Bf16(panels) => multiply(input, panels, &mut product),
            Values::Int8(panels, scales) => {
                multiply(input, panels, &mut product);
                product.rows_mut().for_each(|row| row.iter_mut().zip(scales).for_each(|(it, scale)| *it *= scale));
            }
        }
        product
    }
}

/// The panels, and what `convert` returned for each row.
fn pack<W: Scalar, Extra: Send>(
    rows: &RowReader,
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
fn multiply<W: Scalar>(left: View, right: &Panels<W>, product: &mut Matrix) {
    let (columns, cores) = (product.columns, rayon::current_num_threads());
    let row_blocks = left.rows.div_ceil(MAX_BLOCK_ROWS);
    let height = left.rows.div_ceil(row_blocks).next_multiple_of(MAX_TILE_ROWS);
    let ranges = if row_blocks.is_multiple_of(cores) { 1 } else { cores };
    let ranges = ranges.min(left.rows * left.columns * columns / MIN_PARALLEL_WORK).max(1);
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
