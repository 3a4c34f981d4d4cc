//! What makes a function with its own gradient an operation of burn's.

use std::fmt::Debug;
use std::sync::Arc;

use burn::backend::autodiff::checkpoint::base::Checkpointer;
use burn::backend::autodiff::checkpoint::strategy::NoCheckpointing;
use burn::backend::autodiff::grads::Gradients;
use burn::backend::autodiff::ops::{Backward, Ops, OpsKind};
use burn::backend::flex::FlexTensor;
use burn::backend::{Autodiff, Flex};
use burn::tensor::Tensor;

use super::{Matrix, View, all, compute, packed, tensor, view};

/// A function of `N` matrices.
pub trait Kernel<const N: usize>: Debug + Send + 'static {
    /// The result, and whatever else the gradient will need. That is only wanted with `is_training`.
    fn forward(&self, inputs: [View; N], is_training: bool) -> (Matrix, Vec<f32>);

    /// The gradient of each input that is `wanted`; `None` where that is `gradient` itself.
    fn backward(&self, pass: Pass<N>, gradient: View) -> [Option<Matrix>; N];
}

/// A forward pass, as its gradient sees it.
pub struct Pass<'a, const N: usize> {
    pub inputs: [View<'a>; N],
    pub output: View<'a>,
    pub saved: &'a [f32],
    pub wanted: [bool; N],
}

/// `None` unless the inputs are on the CPU.
pub fn run<K: Kernel<N>, const N: usize>(kernel: K, inputs: [&Tensor<2>; N]) -> Option<Tensor<2>> {
    if !inputs.iter().any(|input| input.is_autodiff()) {
        return compute(inputs, |inputs| kernel.forward(inputs, false).0);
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
