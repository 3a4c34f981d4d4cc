//! Adds a kernel to burn's autodiff graph.

use std::sync::Arc;

use burn::backend::autodiff::checkpoint::base::Checkpointer;
use burn::backend::autodiff::checkpoint::strategy::NoCheckpointing;
use burn::backend::autodiff::grads::Gradients;
use burn::backend::autodiff::ops::{Backward, Ops, OpsKind};
use burn::backend::flex::FlexTensor;
use burn::backend::{Autodiff, Flex};
use burn::tensor::Tensor;

use super::kernel::{Context, Kernel, all_some, contiguous, tensor, view};

/// `None` unless the inputs are on the CPU.
pub fn run<K: Kernel<N>, const N: usize>(kernel: K, inputs: [&Tensor<2>; N]) -> Option<Tensor<2>> {
    let inputs = all_some(inputs.map(|input| input.clone().autodiff().try_into_primitive::<Autodiff<Flex>>().ok()))?;
    let nodes = inputs.each_ref().map(|input| input.node());
    let inputs = inputs.map(|input| contiguous(input.into_primitive()));
    let (output, saved) = kernel.forward(inputs.each_ref().map(view), true);
    let output = tensor(output);
    let tracked = match Node(kernel).prepare::<NoCheckpointing>(nodes).compute_bound().stateful() {
        OpsKind::Tracked(node) => node.finish((inputs, output.clone(), Arc::new(saved)), output),
        OpsKind::UnTracked(node) => node.finish(output),
    };
    Some(Tensor::from_primitive::<Autodiff<Flex>>(tracked))
}

/// A kernel as a node of burn's graph.
#[derive(Debug)]
struct Node<K>(K);

impl<K: Kernel<N>, const N: usize> Backward<Flex, N> for Node<K> {
    type State = ([FlexTensor; N], FlexTensor, Arc<Vec<f32>>);

    fn backward(self, ops: Ops<Self::State, N>, gradients: &mut Gradients, _: &mut Checkpointer) {
        let (inputs, output, saved) = &ops.state;
        let needs_input_grad = ops.parents.each_ref().map(Option::is_some);
        let context = Context { inputs: inputs.each_ref().map(view), output: view(output), saved, needs_input_grad };
        let grad_output = contiguous(gradients.consume::<Flex>(&ops.node));
        for (parent, grad_input) in ops.parents.iter().zip(self.0.backward(context, view(&grad_output))) {
            if let Some(parent) = parent {
                gradients.register::<Flex>(parent.id, grad_input.map_or_else(|| grad_output.clone(), tensor));
            }
        }
    }
}
