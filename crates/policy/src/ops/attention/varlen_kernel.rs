//! The CPU kernel of attention within segments.

use std::sync::Arc;

use super::mask::Segment;
use super::scaled_dot_product::{Tile, head_of};
use crate::cpu::simd::padded;
use crate::cpu::{Context, Kernel, Matrix, View};

#[derive(Debug)]
pub struct VarlenAttention {
    pub segments: Arc<[Segment]>,
    pub heads: usize,
}

impl VarlenAttention {
    /// One tile for each head of each segment, with the head's first column.
    fn tiles<'a>(&'a self, [q, kv]: [View<'a>; 2]) -> impl Iterator<Item = (&'a Segment, usize, Tile<'a>)> {
        let head_dim = q.columns / self.heads;
        self.segments.iter().flat_map(move |segment| {
            (0..self.heads).map(move |head| {
                let [k, v] = [head, self.heads + head].map(|head| head_of(kv, &segment.keys, head, head_dim));
                (segment, head * head_dim, Tile { q: head_of(q, &segment.queries, head, head_dim), k, v })
            })
        })
    }
}

impl Kernel<2> for VarlenAttention {
    fn forward(&self, inputs: [View; 2], is_training: bool) -> (Matrix, Vec<f32>) {
        let (mut output, mut saved) = (Matrix::zeros(inputs[0].rows, inputs[0].columns), Vec::new());
        if is_training {
            saved.reserve(self.tiles(inputs).map(|(.., tile)| tile.q.rows * padded(tile.k.rows)).sum());
        }
        for (segment, column, tile) in self.tiles(inputs) {
            let mut probs = tile.scores(tile.scale());
            tile.softmax(&mut probs, |_, _| {});
            output.add_product([segment.queries.start, column], 1.0, tile.unpadded(probs.view()), tile.v);
            if is_training {
                saved.extend(probs.values);
            }
        }
        (output, saved)
    }

    fn backward(&self, Context { inputs, mut saved, .. }: Context<2>, grad_output: View) -> [Option<Matrix>; 2] {
        let mut grads = inputs.map(|input| Matrix::zeros(input.rows, input.columns));
        for (Segment { queries, keys }, column, tile) in self.tiles(inputs) {
            let stride = padded(keys.len());
            let probs = saved.split_off(..queries.len() * stride).expect("each tile saved its probabilities");
            let corners = [[queries.start, column], [keys.start, column], [keys.start, grad_output.columns + column]];
            let grad_output = grad_output.block(queries, column..column + tile.q.columns);
            tile.backward(View::new(probs, stride), grad_output, |input, scale, left, right| {
                grads[input.min(1)].add_product(corners[input], scale, left, right);
            });
        }
        grads.map(Some)
    }
}
