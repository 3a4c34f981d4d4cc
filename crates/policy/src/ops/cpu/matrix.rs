//! Matrices on the host, and their product.

use std::ops::Range;
use std::slice::{ChunksExact, ChunksExactMut};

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
    strides: [usize; 2],
}

impl Matrix {
    pub fn zeros(rows: usize, columns: usize) -> Self {
        Self { values: vec![0.0; rows * columns], columns }
    }

    pub fn product(left: View, right: View) -> Self {
        let mut product = Self::zeros(left.rows, right.columns);
        product.add_product([0, 0], 1.0, left, right);
        product
    }

    pub fn view(&self) -> View<'_> {
        View::new(&self.values, self.columns)
    }

    pub fn row_mut(&mut self, row: usize) -> &mut [f32] {
        &mut self.values[row * self.columns..][..self.columns]
    }

    pub fn rows_mut(&mut self) -> ChunksExactMut<'_, f32> {
        self.values.chunks_exact_mut(self.columns)
    }

    /// Adds `scale * left * right` to the block whose first number is at `[row, column]`.
    #[expect(unsafe_code, reason = "gemm takes pointers")]
    pub fn add_product(&mut self, [row, column]: [usize; 2], scale: f32, left: View, right: View) {
        assert_eq!(left.columns, right.rows);
        assert!(column + right.columns <= self.columns && (row + left.rows) * self.columns <= self.values.len());
        let block = &mut self.values[row * self.columns + column..];
        let ([left_row, left_column], [right_row, right_column]) =
            (left.strides.map(usize::cast_signed), right.strides.map(usize::cast_signed));
        // SAFETY: the block was checked just above, and a `View` cannot be made larger than its numbers.
        unsafe {
            gemm::gemm(
                left.rows,
                right.columns,
                left.columns,
                block.as_mut_ptr(),
                1,
                self.columns.cast_signed(),
                true,
                left.values.as_ptr(),
                left_column,
                left_row,
                right.values.as_ptr(),
                right_column,
                right_row,
                1.0,
                scale,
                false,
                false,
                false,
                gemm::Parallelism::None,
            );
        }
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

    /// Of a whole matrix.
    pub fn row(self, row: usize) -> &'a [f32] {
        &self.values[row * self.columns..][..self.columns]
    }

    /// Of a whole matrix.
    pub fn each_row(self) -> ChunksExact<'a, f32> {
        self.values.chunks_exact(self.columns)
    }
}
