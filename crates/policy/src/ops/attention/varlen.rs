//! Attention within many short segments that are packed into one matrix.

use std::sync::Arc;

use burn::tensor::Tensor;

use super::mask::Segment;
use super::scaled_dot_product;
#[cfg(feature = "native")]
use super::varlen_kernel::VarlenAttention;
use crate::ops::padding::{pad, padding_mask, unpad};
use crate::tensors::{select, upload};

/// `[queries, width]`. A row of `kv` is a key followed by its value.
pub fn varlen_attention(segments: &Arc<[Segment]>, heads: usize, q: &Tensor<2>, kv: &Tensor<2>) -> Tensor<2> {
    #[cfg(feature = "native")]
    if let Some(output) = crate::cpu::run(VarlenAttention { segments: segments.clone(), heads }, [q, kv]) {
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
