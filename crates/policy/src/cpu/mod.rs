//! What the models' kernels for burn's CPU back end are made of.

#[cfg(feature = "native")]
mod gradients;
#[cfg(feature = "native")]
mod kernel;
mod matrix;
#[cfg(feature = "native")]
mod product;
pub mod simd;
#[cfg(all(test, feature = "native"))]
pub mod testing;

use burn::backend::Flex;
use burn::backend::flex::FlexTensor;
use burn::tensor::{Tensor, TensorData};
#[cfg(feature = "native")]
pub use gradients::back_through_softmax;
#[cfg(feature = "native")]
pub use kernel::{Kernel, Pass, run};
pub use matrix::{Matrix, View};

/// `function` of the inputs, with no gradient. `None` unless they are on the CPU.
pub fn compute<const N: usize>(
    inputs: [&Tensor<2>; N],
    function: impl FnOnce([View; N]) -> Matrix,
) -> Option<Tensor<2>> {
    let inputs = all(inputs.map(|input| input.clone().try_into_primitive::<Flex>().ok().map(packed)))?;
    Some(Tensor::from_primitive::<Flex>(tensor(function(inputs.each_ref().map(view)))))
}

fn all<T, const N: usize>(options: [Option<T>; N]) -> Option<[T; N]> {
    options.iter().all(Option::is_some).then(|| options.map(|option| option.expect("none is missing")))
}

fn packed(tensor: FlexTensor) -> FlexTensor {
    if tensor.as_slice::<f32>().is_some() { tensor } else { tensor.to_contiguous() }
}

fn view(packed: &FlexTensor) -> View<'_> {
    View::new(packed.as_slice().expect("the tensor is packed"), packed.layout().shape()[1])
}

fn tensor(matrix: Matrix) -> FlexTensor {
    let shape = [matrix.values.len() / matrix.columns, matrix.columns];
    FlexTensor::from_data(TensorData::new(matrix.values, shape))
}
