//! Kernels for burn's CPU back end, each with its own gradient, and what makes one an operation of burn's.

mod attention;
mod dense;
mod matrix;
mod simd;
mod sparse;

use std::fmt::Debug;
use std::sync::Arc;

pub use attention::Attend;
use burn::backend::autodiff::checkpoint::base::Checkpointer;
use burn::backend::autodiff::checkpoint::strategy::NoCheckpointing;
use burn::backend::autodiff::grads::Gradients;
use burn::backend::autodiff::ops::{Backward, Ops, OpsKind};
use burn::backend::flex::FlexTensor;
use burn::backend::{Autodiff, Flex};
use burn::tensor::{Tensor, TensorData};
pub use dense::{AddProduct, Norm, Rectified};
use matrix::{Matrix, View};
pub use sparse::{Mix, Point};

/// A function of `N` matrices.
pub trait Kernel<const N: usize>: Debug + Send + 'static {
    /// The result, and whatever else the gradient will need. That is only wanted with `is_training`.
    fn forward(&self, inputs: [View; N], is_training: bool) -> (Matrix, Vec<f32>);

    /// The gradient of each input that is `wanted`; `None` where that is `gradient` itself.
    fn backward(&self, pass: Pass<N>, gradient: View) -> [Option<Matrix>; N];
}

/// A forward pass, as its gradient sees it.
pub struct Pass<'a, const N: usize> {
    inputs: [View<'a>; N],
    output: View<'a>,
    saved: &'a [f32],
    wanted: [bool; N],
}

/// `None` unless the inputs are on the CPU.
pub fn run<K: Kernel<N>, const N: usize>(kernel: K, inputs: [&Tensor<2>; N]) -> Option<Tensor<2>> {
    if !inputs.iter().any(|input| input.is_autodiff()) {
        let inputs = all(inputs.map(|input| input.clone().try_into_primitive::<Flex>().ok().map(packed)))?;
        return Some(Tensor::from_primitive::<Flex>(tensor(kernel.forward(inputs.each_ref().map(view), false).0)));
    }
    let inputs = all(inputs.map(|input| input.clone().autodiff().try_into_primitive::<Autodiff<Flex>>().ok()))?;
    let nodes = inputs.each_ref().map(|input| input.node());
    let inputs = inputs.map(|input| packed(input.into_primitive()));
    let (output, saved) = kernel.forward(inputs.each_ref().map(view), true);
    let output = tensor(output);
    let tracked = match Step(kernel).prepare::<NoCheckpointing>(nodes).compute_bound().stateful() {
        OpsKind::Tracked(step) => step.finish((inputs, output.clone(), Arc::new(saved)), output),
        OpsKind::UnTracked(step) => step.finish(output),
    };
    Some(Tensor::from_primitive::<Autodiff<Flex>>(tracked))
}

/// A kernel as a node of burn's graph.
#[derive(Debug)]
struct Step<K>(K);

impl<K: Kernel<N>, const N: usize> Backward<Flex, N> for Step<K> {
    type State = ([FlexTensor; N], FlexTensor, Arc<Vec<f32>>);

    fn backward(self, ops: Ops<Self::State, N>, gradients: &mut Gradients, _: &mut Checkpointer) {
        let (inputs, output, saved) = &ops.state;
        let wanted = ops.parents.each_ref().map(Option::is_some);
        let pass = Pass { inputs: inputs.each_ref().map(view), output: view(output), saved, wanted };
        let gradient = packed(gradients.consume::<Flex>(&ops.node));
        for (parent, of_input) in ops.parents.iter().zip(self.0.backward(pass, view(&gradient))) {
            if let Some(parent) = parent {
                gradients.register::<Flex>(parent.id, of_input.map_or_else(|| gradient.clone(), tensor));
            }
        }
    }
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
