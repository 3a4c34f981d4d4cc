//! `nano`'s operations with a constant sparse matrix: gathers, pooling, and the pointer head.

#[cfg(feature = "native")]
mod kernels;
mod matrix;

use std::sync::Arc;

use burn::tensor::Tensor;
use burn::tensor::activation::log_softmax;
pub use matrix::SparseMatrix;

use super::padding::{pad, padding_mask, unpad};
use crate::tensors::{select, upload};

/// `sparse @ x`
pub fn sparse_matmul(sparse: &Arc<SparseMatrix>, x: &Tensor<2>) -> Tensor<2> {
    #[cfg(feature = "native")]
    if let Some(output) = crate::cpu::run(kernels::SparseMatmul(sparse.clone()), [x]) {
        return output;
    }
    portable_matmul(sparse, x)
}

/// For each query, the log-softmax of its weighted dot products with the candidates that its row of `options` lists.
/// The output is `[entries of options, 1]`, in their order.
pub fn pointer_log_softmax(options: &Arc<SparseMatrix>, queries: &Tensor<2>, candidates: &Tensor<2>) -> Tensor<2> {
    #[cfg(feature = "native")]
    if let Some(output) = crate::cpu::run(kernels::PointerLogSoftmax(options.clone()), [queries, candidates]) {
        return output;
    }
    portable_pointer(options, queries, candidates)
}

fn portable_matmul(sparse: &SparseMatrix, x: &Tensor<2>) -> Tensor<2> {
    let (count, width) = (sparse.len(), x.dims()[1]);
    let (longest, padded) = pad(sparse.rows().map(|row| row.iter().copied()));
    let gathered = select(x, padded.iter().map(|entry| entry.map_or(0, |(column, _)| column as usize)));
    let weights = padded.iter().map(|entry| entry.map_or(0.0, |(_, weight)| weight)).collect();
    let weighted = gathered * upload(weights, [count * longest, 1], &x.device());
    weighted.reshape([count, longest, width]).sum_dim(1).reshape([count, width])
}

fn portable_pointer(options: &SparseMatrix, queries: &Tensor<2>, candidates: &Tensor<2>) -> Tensor<2> {
    let (count, columns, device) = (options.len(), candidates.dims()[0], queries.device());
    let (longest, padded) = pad(options.rows().map(|row| row.iter().copied()));
    let products = queries.clone().matmul(candidates.clone().transpose()).reshape([count * columns, 1]);
    let index = |(i, entry): (usize, &Option<(u32, f32)>)| i / longest * columns + entry.map_or(0, |it| it.0 as usize);
    let weights = padded.iter().map(|entry| entry.map_or(0.0, |(_, weight)| weight)).collect();
    let logits = select(&products, padded.iter().enumerate().map(index)).reshape([count, longest])
        * upload(weights, [count, longest], &device)
        + upload(padding_mask(&padded), [count, longest], &device);
    unpad(&log_softmax(logits, 1).reshape([count * longest, 1]), &padded)
}

#[cfg(all(test, feature = "native"))]
mod tests {
    use super::*;
    use crate::ops::testing::assert_same_with_gradients;

    fn sparse(rows: &[&[(usize, f32)]]) -> Arc<SparseMatrix> {
        let mut sparse = SparseMatrix::default();
        rows.iter().for_each(|row| sparse.push(row.iter().copied()));
        Arc::new(sparse)
    }

    #[test]
    fn sparse_matmul_matches_its_portable_form() {
        let sparse = sparse(&[&[(2, 0.5), (0, -1.0), (2, 2.0)], &[], &[(1, 1.0)]]);
        assert_same_with_gradients([[4, 3]], &|[x]| sparse_matmul(&sparse, x), &|[x]| portable_matmul(&sparse, x));
    }

    #[test]
    fn the_pointer_matches_its_portable_form() {
        let options = sparse(&[&[(0, 0.5), (3, 0.5), (4, 0.5)], &[(3, 1.0)], &[(1, 3.0), (0, 3.0)]]);
        assert_same_with_gradients(
            [[3, 20], [5, 20]],
            &|[queries, candidates]| pointer_log_softmax(&options, queries, candidates),
            &|[queries, candidates]| portable_pointer(&options, queries, candidates),
        );
    }
}
