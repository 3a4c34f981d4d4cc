//! Attention within many short segments that are packed into one matrix.

use std::ops::Range;
use std::sync::Arc;

use burn::tensor::Tensor;

use super::scaled_dot_product;
use crate::ops::padding::{pad, padding_mask, unpad};
use crate::tensors::{select, upload};

/// Rows of queries, and the rows of keys that they attend to. In a list of segments, the `queries` leave no gaps.
#[derive(Clone, Debug)]
pub struct Segment {
    pub queries: Range<usize>,
    pub keys: Range<usize>,
}

/// `[queries, width]`. A row of `kv` is a key followed by its value.
pub fn varlen_attention(segments: &Arc<[Segment]>, heads: usize, q: &Tensor<2>, kv: &Tensor<2>) -> Tensor<2> {
    #[cfg(feature = "native")]
    if let Some(output) = crate::cpu::run(kernel::VarlenAttention { segments: segments.clone(), heads }, [q, kv]) {
        return output;
    }
    portable(segments, heads, q, kv)
}

fn portable(segments: &[Segment], heads: usize, q: &Tensor<2>, kv: &Tensor<2>) -> Tensor<2> {
    let (batch, width) = (segments.len(), q.dims()[1]);
    let (q_len, q_rows) = pad(segments.iter().map(|segment| segment.queries.clone()));
    let (kv_len, kv_rows) = pad(segments.iter().map(|segment| segment.keys.clone()));
    let gather = |x, padded: &[Option<usize>]| select(x, padded.iter().map(|row| row.unwrap_or(0)));
    let by_head = |x: Tensor<2>, len| x.reshape([batch, len, heads, width / heads]).swap_dims(1, 2);

    let mask = upload(padding_mask(&kv_rows), [batch, 1, 1, kv_len], &q.device());
    let (q, kv) = (by_head(gather(q, &q_rows), q_len), gather(kv, &kv_rows));
    let [k, v] = [0, width].map(|start| by_head(kv.clone().narrow(1, start, width), kv_len));
    let output = scaled_dot_product::portable([q, k, v], |scores| scores + mask);
    unpad(&output.swap_dims(1, 2).reshape([batch * q_len, width]), &q_rows)
}

#[cfg(feature = "native")]
mod kernel {
    use std::sync::Arc;

    use super::Segment;
    use crate::cpu::simd::padded;
    use crate::cpu::{Context, Kernel, Matrix, View};
    use crate::ops::attention::scaled_dot_product::{Tile, head_of};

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
                let corners =
                    [[queries.start, column], [keys.start, column], [keys.start, grad_output.columns + column]];
                let grad_output = grad_output.block(queries, column..column + tile.q.columns);
                tile.backward(View::new(probs, stride), grad_output, |input, scale, left, right| {
                    grads[input.min(1)].add_product(corners[input], scale, left, right);
                });
            }
            grads.map(Some)
        }
    }
}

#[cfg(all(test, feature = "native"))]
mod tests {
    use super::*;
    use crate::ops::testing::assert_same_with_gradients;

    #[test]
    fn the_kernel_matches_the_portable_form() {
        let segments = [(0..3, 0..17), (3..4, 20..21), (4..24, 21..53)];
        let segments: Arc<[Segment]> = segments.map(|(queries, keys)| Segment { queries, keys }).into();
        assert_same_with_gradients(
            [[24, 16], [53, 32]],
            &|[q, kv]| varlen_attention(&segments, 2, q, kv),
            &|[q, kv]| portable(&segments, 2, q, kv),
        );
    }
}
