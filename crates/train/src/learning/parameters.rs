//! A network's trained parameters as one list of numbers on the host.

use burn::module::{Module, ModuleMapper, ModuleVisitor, Param};
use burn::tensor::{Gradients, Tensor, TensorData};

pub fn parameters(network: &impl Module) -> Vec<f32> {
    let mut reader = Reader { gradients: None, parts: Vec::new() };
    network.clone().train().visit(&mut reader);
    reader.parts.iter().flat_map(|part| part.iter::<f32>()).collect()
}

/// The gradient of each trained parameter of a network that is in training, in the order of [`parameters`].
pub fn gradients(network: &impl Module, gradients: Gradients) -> Vec<TensorData> {
    let mut reader = Reader { gradients: Some(gradients), parts: Vec::new() };
    network.visit(&mut reader);
    reader.parts
}

/// `network` with other values, as many as [`parameters`] gives.
pub fn with_parameters<Network: Module>(network: &Network, values: &[f32]) -> Network {
    network.clone().train().map(&mut Writer(values)).valid()
}

struct Reader {
    gradients: Option<Gradients>,
    parts: Vec<TensorData>,
}

impl ModuleVisitor for Reader {
    fn visit_float<const D: usize>(&mut self, param: &Param<Tensor<D>>) {
        let value = param.val();
        if value.is_require_grad() {
            let part = match &mut self.gradients {
                // A parameter that the batch did not use has none.
                Some(gradients) => value.grad_remove(gradients).unwrap_or_else(|| value.inner().zeros_like()),
                None => value,
            };
            self.parts.push(part.into_data().convert::<f32>());
        }
    }
}

struct Writer<'a>(&'a [f32]);

impl ModuleMapper for Writer<'_> {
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
