//! Each operation on the CPU against its portable form, whose gradient is burn's own.

use burn::tensor::Device;

use super::*;
use crate::cpu::testing::{check, random};
use crate::tensors::values;

fn assert_near(actual: Tensor<2>, expected: Tensor<2>, tolerance: f32) {
    assert_eq!(actual.dims(), expected.dims());
    for (actual, expected) in values(actual).into_iter().zip(values(expected)) {
        assert!((actual - expected).abs() < tolerance, "{actual} is not {expected}");
    }
}

#[test]
fn operations_on_rows() {
    let (gain, bias, angles) = (random(5, [1, 24]), random(6, [1, 24]), random(7, [9, 8]));
    check([[9, 24]], &|[x]| rms_norm(x, &gain, 0.1), &|[x]| portable::rms_norm(x, &gain, 0.1));
    check([[9, 24]], &|[x]| rotate(x, &angles), &|[x]| portable::rotate(x, &angles));
    check([[900, 24]; 2], &|[x, y]| gate(x, y), &|[x, y]| portable::gate(x, y));
    let rows = random(0, [9, 24]) * 20.0;
    assert_near(layer_norm(&rows, &gain, &bias, 0.1), portable::layer_norm(&rows, &gain, &bias, 0.1), 1e-5);
    assert_near(gelu_tanh(&rows), burn::tensor::activation::gelu_approximate(rows.clone()), 1e-4);
    assert_near(portable::gelu_tanh(&rows), gelu_tanh(&rows), 1e-4);
}

#[test]
fn attention_in_lanes_and_in_windows() {
    let replies = [vec![SHARED_LANE; 500], [1, 2, 3].repeat(20), vec![2; 9]].concat();
    let windows = [vec![1; 50], vec![2; 7], vec![3; 64]].concat();
    let cases = [
        (Sight::causal(&replies), 569, 600),
        (Sight::causal(&replies).from(557), 5, 569),
        (Sight::windows(&windows), 121, 121),
    ];
    for (sight, queries, keys) in cases {
        check(
            [[queries, 24], [keys, 12], [keys, 12]],
            &|[queries, keys, values]| attend(queries, &[keys.clone(), values.clone()], 6, &sight),
            &|inputs| portable::attend(inputs.each_ref(), 6, &sight),
        );
    }
}

#[test]
fn a_token_sees_the_prompt_and_its_own_past() {
    let mut scores = [1.0; 7];
    Sight::causal(&[0, 0, 1, 2, 1, 2, 1]).from(3).hide(1, 0, &mut scores, 0.0);
    assert_eq!(scores, [1.0, 1.0, 1.0, 0.0, 1.0, 0.0, 0.0]);
    assert_eq!(Sight::windows(&[1, 1, 2, 2, 2, 3, 3]).keys(&(3..4)), 2..5);
}

#[test]
fn weights_of_every_encoding_and_shape() {
    for (tokens, inputs, outputs) in [(1, 131, 300), (2, 64, 7), (5, 20, 33), (13, 800, 70), (400, 12, 100)] {
        let matrix = random(3, [outputs, inputs]) / (inputs as f32).sqrt();
        let numbers = values(matrix.clone());
        let read = |output: usize, row: &mut [f32]| row.copy_from_slice(&numbers[output * inputs..][..inputs]);
        let (stored, rows, bias) =
            (Rows { outputs, inputs, read: &read }, random(0, [tokens, inputs]), random(1, [1, outputs]));
        let exact = |rows: &Tensor<2>| rows.clone().matmul(matrix.clone().transpose()) + bias.clone();
        for (encoding, tolerance) in [(Encoding::F32, 1e-4), (Encoding::Bf16, 0.06), (Encoding::Int8, 0.04)] {
            let [packed, portable] =
                [Weights::new, Weights::portable].map(|make| make(&stored, encoding, &Device::flex()));
            assert_near(packed.apply(&rows, Some(&bias)), exact(&rows), tolerance);
            assert_near(portable.apply(&rows, Some(&bias)), exact(&rows), tolerance);
            if encoding == Encoding::F32 {
                check([[tokens, inputs]], &|[rows]| packed.apply(rows, Some(&bias)), &|[rows]| exact(rows));
            }
        }
    }
}

#[test]
fn gradients_pass_through_weights_in_bf16() {
    let read = |output: usize, row: &mut [f32]| row.fill(output as f32 + 0.5);
    for make in [Weights::new, Weights::portable] {
        let weights = make(&Rows { outputs: 3, inputs: 2, read: &read }, Encoding::Bf16, &Device::flex());
        let rows = random(0, [1, 2]).autodiff().require_grad();
        assert_eq!(values(rows.grad(&weights.apply(&rows, None).sum().backward()).unwrap()), [4.5, 4.5]);
    }
}
