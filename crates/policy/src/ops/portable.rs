//! The operations in burn's own terms. Rows of unequal length are padded for as long as one operation takes.

use burn::tensor::Tensor;
use burn::tensor::activation::{log_softmax, softmax};

use super::{Mixture, NORM_EPSILON, Segment};
use crate::tensors::{RULED_OUT, select, upload};

pub fn norm(rows: &Tensor<2>) -> Tensor<2> {
    let mean_square = (rows.clone() * rows.clone()).mean_dim(1);
    rows.clone() * (mean_square + NORM_EPSILON).sqrt().recip()
}

pub fn mix(mixture: &Mixture, rows: &Tensor<2>) -> Tensor<2> {
    let (count, width) = (mixture.len(), rows.dims()[1]);
    let (longest, padded) = pad(mixture.rows().map(|row| row.iter().copied()));
    let sources = select(rows, padded.iter().map(|entry| entry.map_or(0, |(source, _)| source as usize)));
    let weights = padded.iter().map(|entry| entry.map_or(0.0, |(_, weight)| weight)).collect();
    let weighted = sources * upload(weights, [count * longest, 1], &rows.device());
    weighted.reshape([count, longest, width]).sum_dim(1).reshape([count, width])
}

pub fn attend(segments: &[Segment], heads: usize, queries: &Tensor<2>, keys_and_values: &Tensor<2>) -> Tensor<2> {
    let (count, width) = (segments.len(), queries.dims()[1]);
    let (query_length, query_rows) = pad(segments.iter().map(|segment| segment.queries.clone()));
    let (key_length, key_rows) = pad(segments.iter().map(|segment| segment.keys.clone()));
    let gathered = |rows, padded: &[Option<usize>]| select(rows, padded.iter().map(|row| row.unwrap_or(0)));
    let by_head = |rows: Tensor<2>, length| rows.reshape([count, length, heads, width / heads]).swap_dims(1, 2);

    let scaled = gathered(queries, &query_rows) / ((width / heads) as f32).sqrt();
    let both = gathered(keys_and_values, &key_rows);
    let [keys, values] = [0, width].map(|start| by_head(both.clone().narrow(1, start, width), key_length));
    let padding = upload(ruled_out(&key_rows), [count, 1, 1, key_length], &queries.device());
    let attention = softmax(by_head(scaled, query_length).matmul(keys.transpose()) + padding, 3);
    unpad(&attention.matmul(values).swap_dims(1, 2).reshape([count * query_length, width]), &query_rows)
}

pub fn point(options: &Mixture, queries: &Tensor<2>, candidates: &Tensor<2>) -> Tensor<2> {
    let (count, columns, device) = (options.len(), candidates.dims()[0], queries.device());
    let (longest, padded) = pad(options.rows().map(|row| row.iter().copied()));
    let products = queries.clone().matmul(candidates.clone().transpose()).reshape([count * columns, 1]);
    let place =
        |(at, entry): (usize, &Option<(u32, f32)>)| at / longest * columns + entry.map_or(0, |it| it.0 as usize);
    let weights = padded.iter().map(|entry| entry.map_or(0.0, |(_, weight)| weight)).collect();
    let logits = select(&products, padded.iter().enumerate().map(place)).reshape([count, longest])
        * upload(weights, [count, longest], &device)
        + upload(ruled_out(&padded), [count, longest], &device);
    unpad(&log_softmax(logits, 1).reshape([count * longest, 1]), &padded)
}

/// The length of the longest list, and all lists one after the other, each filled up to that with `None`.
fn pad<List: ExactSizeIterator>(lists: impl Iterator<Item = List>) -> (usize, Vec<Option<List::Item>>) {
    let lists: Vec<List> = lists.collect();
    let longest = lists.iter().map(List::len).max().unwrap_or(0).max(1);
    let filled = |list: List| list.map(Some).chain(std::iter::repeat_with(|| None)).take(longest);
    (longest, lists.into_iter().flat_map(filled).collect())
}

fn unpad<Entry>(rows: &Tensor<2>, padded: &[Option<Entry>]) -> Tensor<2> {
    select(rows, (0..padded.len()).filter(|&row| padded[row].is_some()))
}

fn ruled_out<Entry>(padded: &[Option<Entry>]) -> Vec<f32> {
    padded.iter().map(|entry| if entry.is_some() { 0.0 } else { RULED_OUT }).collect()
}
