//! A sparse matrix of constants.

use std::ops::Range;
use std::sync::Arc;

/// In the CSR layout. As the left side of a product, each row is a weighted sum of some rows of the right side.
#[derive(Debug, Default)]
pub struct SparseMatrix {
    /// A column and its weight.
    pub(super) entries: Vec<(u32, f32)>,
    /// Where each row's entries end.
    ends: Vec<u32>,
}

impl SparseMatrix {
    pub fn push(&mut self, row: impl IntoIterator<Item = (usize, f32)>) {
        self.entries.extend(row.into_iter().map(|(column, weight)| (column as u32, weight)));
        self.ends.push(self.entries.len() as u32);
    }

    /// Adds a row that is the plain sum of `columns`.
    pub fn push_sum(&mut self, columns: impl IntoIterator<Item = usize>) {
        self.push(columns.into_iter().map(|column| (column, 1.0)));
    }

    /// One row for each of `columns`, which is a copy of it.
    pub fn gather(columns: impl IntoIterator<Item = usize>) -> Arc<Self> {
        let mut sparse = Self::default();
        columns.into_iter().for_each(|column| sparse.push_sum([column]));
        Arc::new(sparse)
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// The places of a row's entries among all entries.
    pub fn span(&self, row: usize) -> Range<usize> {
        row.checked_sub(1).map_or(0, |before| self.ends[before] as usize)..self.ends[row] as usize
    }

    pub(super) fn rows(&self) -> impl Iterator<Item = &[(u32, f32)]> {
        (0..self.len()).map(|row| &self.entries[self.span(row)])
    }
}
