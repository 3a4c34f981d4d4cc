//! All that a trainer asks of a model.

use burn::module::Module;
use burn::tensor::Tensor;
use tapwright_agent::Example;

use crate::Error;

/// A policy whose log-probabilities for stored steps can be differentiated.
pub trait Trainable: Sync {
    /// The parameters that training changes.
    type Network: Module + Sync;
    /// An example in the form that the network reads.
    type Step: Send + Sync;

    /// The network in use.
    fn network(&self) -> &Self::Network;

    /// Replaces the network in use.
    fn set_network(&mut self, network: Self::Network);

    /// Does the work on an example that does not depend on the network.
    fn prepare(&self, example: &Example) -> Result<Self::Step, Error>;

    /// A step's length in tokens. Steps of like length waste least on padding in one batch.
    fn length(step: &Self::Step) -> usize;

    /// How likely `network` is to give each step's answer.
    fn log_probabilities(network: &Self::Network, steps: &[Self::Step]) -> LogProbabilities;
}

/// The two parts of an answer's log-probability, each of shape `[steps]`.
pub struct LogProbabilities {
    /// Of the rationale.
    pub rationale: Tensor<1>,
    /// Of the action, given the rationale.
    pub action: Tensor<1>,
}
