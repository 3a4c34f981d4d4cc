//! Divides work into batches, and finds the duplicates in one.

use std::collections::HashMap;
use std::ops::Range;

/// The unique items in the order of their first appearance, and each item's index among them.
pub fn unique<T: Copy + Eq + std::hash::Hash>(items: impl Iterator<Item = T>) -> (Vec<T>, Vec<usize>) {
    let (mut unique, mut indices) = (Vec::new(), HashMap::new());
    let index_of = |item: T| {
        *indices.entry(item).or_insert_with(|| {
            unique.push(item);
            unique.len() - 1
        })
    };
    let inverse = items.map(index_of).collect();
    (unique, inverse)
}

/// `all` in chunks of nearly equal length, none longer than `max_len`.
pub fn split_evenly(all: Range<usize>, max_len: usize) -> impl Iterator<Item = Range<usize>> + Clone {
    let count = all.len().div_ceil(max_len);
    (0..count).map(move |i| all.start + all.len() * i / count..all.start + all.len() * (i + 1) / count)
}
