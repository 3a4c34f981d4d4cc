//! `nano`'s linear layers, fused with the operation that follows them.

#[cfg(feature = "native")]
mod kernels;

use burn::nn::Linear;
use burn::tensor::Tensor;
use burn::tensor::activation::relu;

/// `residual + layer(x)`, for a layer without a bias.
pub fn linear_add(residual: &Tensor<2>, layer: &Linear, x: &Tensor<2>) -> Tensor<2> {
    debug_assert!(layer.bias.is_none());
    #[cfg(feature = "native")]
    if let Some(output) = crate::cpu::run(kernels::LinearAdd, [residual, x, &layer.weight.val()]) {
        return output;
    }
    layer.forward(x.clone()) + residual.clone()
}

/// `relu(layer(x))`, for a layer with a bias.
pub fn linear_relu(layer: &Linear, x: &Tensor<2>) -> Tensor<2> {
    #[cfg(feature = "native")]
    {
        let bias = layer.bias.as_ref().expect("the layer has a bias").val().unsqueeze();
        if let Some(output) = crate::cpu::run(kernels::LinearRelu, [x, &layer.weight.val(), &bias]) {
            return output;
        }
    }
    relu(layer.forward(x.clone()))
}

#[cfg(all(test, feature = "native"))]
mod tests {
    use super::*;
    use crate::ops::testing::assert_same_with_gradients;
    use burn::nn::LinearConfig;
    use burn::tensor::Device;

    #[test]
    fn fused_layers_match_their_portable_forms() {
        let layer = |weights: &Tensor<2>, bias: Option<&Tensor<2>>| {
            let mut layer = LinearConfig::new(19, 7).with_bias(bias.is_some()).init(&Device::flex());
            layer.weight = burn::module::Param::initialized(layer.weight.id, weights.clone());
            layer.bias = bias.map(|bias| burn::module::Param::initialized(layer.weight.id, bias.clone().reshape([7])));
            layer
        };
        assert_same_with_gradients(
            [[5, 7], [5, 19], [19, 7]],
            &|[residual, x, weights]| linear_add(residual, &layer(weights, None), x),
            &|it| it[0].clone() + it[1].clone().matmul(it[2].clone()),
        );
        assert_same_with_gradients(
            [[5, 19], [19, 7], [1, 7]],
            &|[x, weights, bias]| linear_relu(&layer(weights, Some(bias)), x),
            &|it| relu(it[0].clone().matmul(it[1].clone()) + it[2].clone()),
        );
    }
}
