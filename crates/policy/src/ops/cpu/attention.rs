//! Attention, one segment and one head at a time, so that its numbers never leave the cache.

use std::ops::Range;
use std::sync::Arc;

use crate::cpu::simd::{padded, softmax, widest};
use crate::cpu::{Kernel, Matrix, Pass, View, back_through_softmax};
use crate::ops::Segment;

#[derive(Debug)]
pub struct Attend {
    pub segments: Arc<[Segment]>,
    pub heads: usize,
}

/// One head of one segment.
struct Head<'a> {
    segment: &'a Segment,
    /// Its columns of a query or a key.
    columns: Range<usize>,
    query: View<'a>,
    key: View<'a>,
    value: View<'a>,
    scale: f32,
}

impl Attend {
    fn heads<'a>(&'a self, [queries, both]: [View<'a>; 2]) -> impl Iterator<Item = Head<'a>> {
        let (width, size) = (queries.columns, queries.columns / self.heads);
        self.segments.iter().flat_map(move |segment| {
            (0..width).step_by(size).map(move |start| Head {
                segment,
                columns: start..start + size,
                query: queries.block(&segment.queries, start..start + size),
                key: both.block(&segment.keys, start..start + size),
                value: both.block(&segment.keys, width + start..width + start + size),
                scale: (size as f32).sqrt().recip(),
            })
        })
    }
}

impl Head<'_> {
    /// A number for each query and key, in rows that are padded for vector instructions.
    fn table(&self) -> Matrix {
        Matrix::zeros(self.query.rows, padded(self.key.rows))
    }

    fn unpadded<'t>(&self, table: View<'t>) -> View<'t> {
        table.block(&(0..self.query.rows), 0..self.key.rows)
    }
}

impl Kernel<2> for Attend {
    fn forward(&self, inputs: [View; 2], is_training: bool) -> (Matrix, Vec<f32>) {
        let (mut output, mut saved) = (Matrix::zeros(inputs[0].rows, inputs[0].columns), Vec::new());
        if is_training {
            saved.reserve(self.heads(inputs).map(|head| head.query.rows * padded(head.key.rows)).sum());
        }
        for head in self.heads(inputs) {
            let mut attention = head.table();
            attention.add_product([0, 0], head.scale, head.query, head.key.transposed());
            widest(
                #[inline(always)]
                || {
                    for row in attention.rows_mut() {
                        softmax(row, head.key.rows);
                    }
                },
            );
            let corner = [head.segment.queries.start, head.columns.start];
            output.add_product(corner, 1.0, head.unpadded(attention.view()), head.value);
            if is_training {
                saved.extend(attention.values);
            }
        }
        (output, saved)
    }

    fn backward(&self, Pass { inputs, mut saved, .. }: Pass<2>, gradient: View) -> [Option<Matrix>; 2] {
        let [mut of_queries, mut of_both] = inputs.map(|input| Matrix::zeros(input.rows, input.columns));
        for head in self.heads(inputs) {
            let Segment { queries, keys } = head.segment;
            let (start, of_output) = (head.columns.start, gradient.block(queries, head.columns.clone()));
            let mut of_logits = head.table();
            let attention = saved.split_off(..of_logits.values.len()).expect("each head saved its attention");
            let attention = View::new(attention, of_logits.columns);
            of_logits.add_product([0, 0], 1.0, of_output, head.value.transposed());
            back_through_softmax(&mut of_logits, attention);
            let of_logits = head.unpadded(of_logits.view());
            of_queries.add_product([queries.start, start], head.scale, of_logits, head.key);
            of_both.add_product([keys.start, start], head.scale, of_logits.transposed(), head.query);
            let of_values = [keys.start, gradient.columns + start];
            of_both.add_product(of_values, 1.0, head.unpadded(attention).transposed(), of_output);
        }
        [Some(of_queries), Some(of_both)]
    }
}
