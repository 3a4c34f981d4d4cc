//! Operations on packed rows: the tokens of many turns in one matrix, with no padding between them.
//!
//! `portable` builds each from burn's own operations, for any device. On the native CPU, where those spend most of
//! their time on copies and on scalar `exp`, `cpu` does each in one pass.

#[cfg(feature = "native")]
mod cpu;
mod portable;
#[cfg(all(test, feature = "native"))]
mod tests;

use std::ops::Range;
use std::sync::Arc;

use burn::nn::Linear;
use burn::tensor::Tensor;

/// Added to the mean square in [`norm`].
const NORM_EPSILON: f32 = 1e-4;

/// A sparse matrix of constants: for each row of a result, some rows of an input, each with a weight.
#[derive(Debug, Default)]
pub struct Mixture {
    entries: Vec<(u32, f32)>,
    /// Where each row's entries end.
    ends: Vec<u32>,
}

impl Mixture {
    pub fn push(&mut self, row: impl IntoIterator<Item = (usize, f32)>) {
        self.entries.extend(row.into_iter().map(|(source, weight)| (source as u32, weight)));
        self.ends.push(self.entries.len() as u32);
    }

    /// Adds a row that is the plain sum of `sources`.
    pub fn push_sum(&mut self, sources: impl IntoIterator<Item = usize>) {
        self.push(sources.into_iter().map(|source| (source, 1.0)));
    }

    /// One row for each of `sources`, which is a copy of it.
    pub fn selecting(sources: impl IntoIterator<Item = usize>) -> Arc<Self> {
        let mut mixture = Self::default();
        sources.into_iter().for_each(|source| mixture.push_sum([source]));
        Arc::new(mixture)
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// The places of a row's entries among all entries.
    pub fn span(&self, row: usize) -> Range<usize> {
        row.checked_sub(1).map_or(0, |before| self.ends[before] as usize)..self.ends[row] as usize
    }

    fn rows(&self) -> impl Iterator<Item = &[(u32, f32)]> {
        (0..self.len()).map(|row| &self.entries[self.span(row)])
    }
}

/// Rows that attend to other rows. The `queries` of a list of segments follow each other without a gap.
#[derive(Clone, Debug)]
pub struct Segment {
    pub queries: Range<usize>,
    pub keys: Range<usize>,
}

/// Runs the kernel where the tensors are on the native CPU, and the portable form elsewhere.
macro_rules! fastest {
    ($kernel:expr, $inputs:expr, $portable:expr) => {{
        #[cfg(feature = "native")]
        if let Some(output) = crate::cpu::run($kernel, $inputs) {
            return output;
        }
        $portable
    }};
}

/// RMS norm of each row. It has no gain, which the linear layer after it would absorb.
pub fn norm(rows: &Tensor<2>) -> Tensor<2> {
    fastest!(cpu::Norm, [rows], portable::norm(rows))
}

/// `rows` through `layer`, added to `base`.
pub fn add_linear(base: &Tensor<2>, layer: &Linear, rows: &Tensor<2>) -> Tensor<2> {
    debug_assert!(layer.bias.is_none());
    fastest!(cpu::AddProduct, [base, rows, &layer.weight.val()], layer.forward(rows.clone()) + base.clone())
}

/// `rows` through `layer` and a ReLU.
pub fn rectified(layer: &Linear, rows: &Tensor<2>) -> Tensor<2> {
    fastest!(
        cpu::Rectified,
        [rows, &layer.weight.val(), &layer.bias.as_ref().expect("the layer has a bias").val().unsqueeze()],
        burn::tensor::activation::relu(layer.forward(rows.clone()))
    )
}

/// The product of `mixture` and `rows`: `[mixture.len(), width]`.
pub fn mix(mixture: &Arc<Mixture>, rows: &Tensor<2>) -> Tensor<2> {
    fastest!(cpu::Mix(mixture.clone()), [rows], portable::mix(mixture, rows))
}

/// Attention within each segment: `[queries, width]`. A row of `keys_and_values` is a key and then its value.
pub fn attend(segments: &Arc<[Segment]>, heads: usize, queries: &Tensor<2>, keys_and_values: &Tensor<2>) -> Tensor<2> {
    fastest!(
        cpu::Attend { segments: segments.clone(), heads },
        [queries, keys_and_values],
        portable::attend(segments, heads, queries, keys_and_values)
    )
}

/// For each query, the log-softmax of its weighted products with the candidates that its row of `options` lists.
/// The result is `[entries of options, 1]`, in their order.
pub fn point(options: &Arc<Mixture>, queries: &Tensor<2>, candidates: &Tensor<2>) -> Tensor<2> {
    fastest!(cpu::Point(options.clone()), [queries, candidates], portable::point(options, queries, candidates))
}
