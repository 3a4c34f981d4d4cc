//! Pads lists of unequal length for one batched operation, as the portable forms must.

use burn::tensor::Tensor;

use crate::tensors::{MASKED_LOGIT, select};

/// The length of the longest list, and all lists one after the other, each filled up to that with `None`.
pub fn pad<List: ExactSizeIterator>(lists: impl Iterator<Item = List>) -> (usize, Vec<Option<List::Item>>) {
    let lists: Vec<List> = lists.collect();
    let longest = lists.iter().map(List::len).max().unwrap_or(0).max(1);
    let filled = |list: List| list.map(Some).chain(std::iter::repeat_with(|| None)).take(longest);
    (longest, lists.into_iter().flat_map(filled).collect())
}

pub fn unpad<Entry>(rows: &Tensor<2>, padded: &[Option<Entry>]) -> Tensor<2> {
    select(rows, (0..padded.len()).filter(|&row| padded[row].is_some()))
}

/// An additive mask that rules the padding out.
pub fn padding_mask<Entry>(padded: &[Option<Entry>]) -> Vec<f32> {
    padded.iter().map(|entry| if entry.is_some() { 0.0 } else { MASKED_LOGIT }).collect()
}
