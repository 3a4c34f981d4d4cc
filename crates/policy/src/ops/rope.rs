//! Applies rotary position embeddings (RoPE).

use burn::tensor::Tensor;

#[cfg(feature = "native")]
use crate::cpu::Context;
use crate::cpu::{self, Kernel, Matrix, Threads, View, map_rows};

/// Rotates each head of `x` in the "rotate half" layout. A row of `cos_sin`, `[tokens, head_dim]`, holds a token's
/// cosines and then its sines.
pub fn apply_rope(x: &Tensor<2>, cos_sin: &Tensor<2>) -> Tensor<2> {
    cpu::run(ApplyRope, [x, cos_sin]).unwrap_or_else(|| portable(x, cos_sin))
}

fn portable(x: &Tensor<2>, cos_sin: &Tensor<2>) -> Tensor<2> {
    let ([tokens, width], head_dim) = (x.dims(), cos_sin.dims()[1]);
    let halves = |x: &Tensor<2>, heads: usize| {
        [0, head_dim / 2].map(|start| x.clone().reshape([tokens, heads, head_dim]).narrow(2, start, head_dim / 2))
    };
    let ([x1, x2], [cos, sin]) = (halves(x, width / head_dim), halves(cos_sin, 1));
    let rotated = vec![x1.clone() * cos.clone() - x2.clone() * sin.clone(), x2 * cos + x1 * sin];
    Tensor::cat(rotated, 2).reshape([tokens, width])
}

/// A `direction` of -1 gives the inverse rotation.
fn rotate([x, cos_sin]: [View; 2], direction: f32) -> Matrix {
    let (head_dim, half) = (cos_sin.columns, cos_sin.columns / 2);
    map_rows(
        x,
        Threads::All,
        #[inline(always)]
        |i, output| {
            let (cos, sin) = cos_sin.row(i).split_at(half);
            for (output, head) in output.chunks_exact_mut(head_dim).zip(x.row(i).chunks_exact(head_dim)) {
                let ((y1, y2), (x1, x2)) = (output.split_at_mut(half), head.split_at(half));
                let inputs = x1.iter().zip(x2).zip(cos.iter().zip(sin));
                for ((y1, y2), ((x1, x2), (cos, sin))) in y1.iter_mut().zip(y2).zip(inputs) {
                    (*y1, *y2) = (x1 * cos - x2 * sin * direction, x2 * cos + x1 * sin * direction);
                }
            }
        },
    )
}

#[derive(Debug)]
struct ApplyRope;

impl Kernel<2> for ApplyRope {
    fn forward(&self, inputs: [View; 2], _: bool) -> (Matrix, Vec<f32>) {
        (rotate(inputs, 1.0), Vec::new())
    }

    #[cfg(feature = "native")]
    fn backward(&self, Context { inputs: [_, cos_sin], .. }: Context<2>, grad_output: View) -> [Option<Matrix>; 2] {
        [Some(rotate([grad_output, cos_sin], -1.0)), None]
    }
}

#[cfg(all(test, feature = "native"))]
mod tests {
    use super::*;
    use crate::ops::testing::{assert_same_with_gradients, random};

    #[test]
    fn rope_matches_its_portable_form() {
        let cos_sin = random(7, [9, 8]);
        assert_same_with_gradients([[9, 24]], &|[x]| apply_rope(x, &cos_sin), &|[x]| portable(x, &cos_sin));
    }
}
