//! Functions of host matrices, and the conversions between those and burn's tensors.

use std::fmt::Debug;

use burn::backend::Flex;
use burn::backend::flex::FlexTensor;
use burn::tensor::{Tensor, TensorData};

use super::matrix::{Matrix, View};

/// A function of `N` matrices with a custom gradient, like a `torch.autograd.Function`.
pub trait Kernel<const N: usize>: Debug + Send + 'static {
    /// The output, and whatever `backward` will need. The latter may be left empty unless `is_training`.
    fn forward(&self, inputs: [View; N], is_training: bool) -> (Matrix, Vec<f32>);

    /// The gradient of each input that needs one. `None` passes `grad_output` through unchanged.
    #[cfg(feature = "native")]
    fn backward(&self, context: Context<N>, grad_output: View) -> [Option<Matrix>; N];
}

/// What a forward pass leaves for the backward pass.
#[cfg(feature = "native")]
pub struct Context<'a, const N: usize> {
    pub inputs: [View<'a>; N],
    pub output: View<'a>,
    pub saved: &'a [f32],
    pub needs_input_grad: [bool; N],
}

/// `function` of the inputs, without autodiff. `None` unless they are on the CPU.
pub fn run_no_grad<const N: usize>(
    inputs: [&Tensor<2>; N],
    function: impl FnOnce([View; N]) -> Matrix,
) -> Option<Tensor<2>> {
    let inputs = all_some(inputs.map(|input| input.clone().try_into_primitive::<Flex>().ok().map(contiguous)))?;
    Some(Tensor::from_primitive::<Flex>(tensor(function(inputs.each_ref().map(view)))))
}

pub fn all_some<T, const N: usize>(options: [Option<T>; N]) -> Option<[T; N]> {
    options.iter().all(Option::is_some).then(|| options.map(|option| option.expect("none is missing")))
}

pub fn contiguous(tensor: FlexTensor) -> FlexTensor {
    if tensor.as_slice::<f32>().is_some() { tensor } else { tensor.to_contiguous() }
}

pub fn view(tensor: &FlexTensor) -> View<'_> {
    View::new(tensor.as_slice().expect("the tensor is contiguous"), tensor.layout().shape()[1])
}

pub fn tensor(matrix: Matrix) -> FlexTensor {
    let shape = [matrix.values.len() / matrix.columns, matrix.columns];
    FlexTensor::from_data(TensorData::new(matrix.values, shape))
}
