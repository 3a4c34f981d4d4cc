//! Matrices on the host.

use std::ops::Range;
use std::slice::ChunksExactMut;

/// Numbers row by row.
pub struct Matrix {
    pub values: Vec<f32>,
    pub columns: usize,
}

/// A borrowed matrix, a block of one, or its transpose.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub values: &'a [f32],
    pub rows: usize,
    pub columns: usize,
    /// How far apart two rows are, and two columns.
    pub(super) strides: [usize; 2],
}

impl Matrix {
    pub fn zeros(rows: usize, columns: usize) -> Self {
        Self { values: vec![0.0; rows * columns], columns }
    }

    pub fn view(&self) -> View<'_> {
        View::new(&self.values, self.columns)
    }

    pub fn rows_mut(&mut self) -> ChunksExactMut<'_, f32> {
        self.values.chunks_exact_mut(self.columns)
    }
}

impl<'a> View<'a> {
    pub fn new(values: &'a [f32], columns: usize) -> Self {
        Self { values, rows: values.len() / columns, columns, strides: [columns, 1] }
    }

    pub fn transposed(self) -> Self {
        Self { rows: self.columns, columns: self.rows, strides: [self.strides[1], self.strides[0]], ..self }
    }

    pub fn block(self, rows: &Range<usize>, columns: Range<usize>) -> Self {
        assert!(rows.end <= self.rows && columns.end <= self.columns);
        let values = &self.values[rows.start * self.strides[0] + columns.start * self.strides[1]..];
        Self { values, rows: rows.len(), columns: columns.len(), ..self }
    }

    /// Of a matrix or a block that is not transposed.
    #[inline(always)]
    pub fn row(self, row: usize) -> &'a [f32] {
        &self.values[row * self.strides[0]..][..self.columns]
    }

    #[inline(always)]
    pub fn at(self, row: usize, column: usize) -> f32 {
        self.values[row * self.strides[0] + column * self.strides[1]]
    }

    /// Of a whole matrix.
    #[cfg(feature = "native")]
    pub fn each_row(self) -> std::slice::ChunksExact<'a, f32> {
        self.values.chunks_exact(self.columns)
    }
}
