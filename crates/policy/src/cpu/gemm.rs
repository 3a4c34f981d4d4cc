//! Matrix multiplication of any two views, on one thread.

use super::matrix::{Matrix, View};

impl Matrix {
    pub fn product(left: View, right: View) -> Self {
        let mut product = Self::zeros(left.rows, right.columns);
        product.add_product([0, 0], 1.0, left, right);
        product
    }

    pub fn row_mut(&mut self, row: usize) -> &mut [f32] {
        &mut self.values[row * self.columns..][..self.columns]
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
