//! A network's trainable parameters as one flat vector on the host, like PyTorch's `parameters_to_vector`.

use burn::module::{Module, ModuleMapper, ModuleVisitor, Param};
use burn::tensor::{Gradients, Tensor, TensorData};

pub fn flat_parameters(network: &impl Module) -> Vec<f32> {
    let mut collector = Collector { gradients: None, tensors: Vec::new() };
    network.clone().train().visit(&mut collector);
    collector.tensors.iter().flat_map(|tensor| tensor.iter::<f32>()).collect()
}

/// The shape of each trainable parameter, in the order of [`flat_parameters`].
pub fn parameter_shapes(network: &impl Module) -> Vec<Vec<usize>> {
    let mut collector = ShapeCollector(Vec::new());
    network.clone().train().visit(&mut collector);
    collector.0
}

pub fn parameter_count(network: &impl Module) -> usize {
    parameter_shapes(network).iter().map(|shape| shape.iter().product::<usize>()).sum()
}

/// The gradient of each trainable parameter of a network in training mode, in the order of [`flat_parameters`].
pub fn parameter_grads(network: &impl Module, gradients: Gradients) -> Vec<TensorData> {
    let mut collector = Collector { gradients: Some(gradients), tensors: Vec::new() };
    network.visit(&mut collector);
    collector.tensors
}

/// A copy of `network` with `values`, which are laid out as [`flat_parameters`] gives them.
pub fn with_parameters<Network: Module>(network: &Network, values: &[f32]) -> Network {
    network.clone().train().map(&mut Loader(values)).valid()
}

/// Collects each trainable parameter's gradient, or without `gradients` its value.
struct Collector {
    gradients: Option<Gradients>,
    tensors: Vec<TensorData>,
}

impl ModuleVisitor for Collector {
    fn visit_float<const D: usize>(&mut self, param: &Param<Tensor<D>>) {
        let value = param.val();
        if value.is_require_grad() {
            let tensor = match &mut self.gradients {
                // A parameter that the batch did not use has none.
                Some(gradients) => value.grad_remove(gradients).unwrap_or_else(|| value.inner().zeros_like()),
                None => value,
            };
            self.tensors.push(tensor.into_data().convert::<f32>());
        }
    }
}

struct ShapeCollector(Vec<Vec<usize>>);

impl ModuleVisitor for ShapeCollector {
    fn visit_float<const D: usize>(&mut self, param: &Param<Tensor<D>>) {
        self.0.extend(param.val().is_require_grad().then(|| param.dims().to_vec()));
    }
}

struct Loader<'a>(&'a [f32]);

impl ModuleMapper for Loader<'_> {
    fn map_float<const D: usize>(&mut self, param: Param<Tensor<D>>) -> Param<Tensor<D>> {
        param.map(|old| {
            if !old.is_require_grad() {
                return old;
            }
            let values = self.0.split_off(..old.shape().num_elements()).expect("there is a value for each parameter");
            Tensor::from_data(TensorData::new(values.to_vec(), old.shape()), &old.device()).require_grad()
        })
    }
}
