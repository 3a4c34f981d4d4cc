//! The interface between a model and a trainer.

use burn::module::Module;
use burn::tensor::{Gradients, Tensor};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tapwright_agent::{Decision, Policy, Turn};

use crate::Error;

/// A policy that samples, and whose log-probabilities for stored steps can be differentiated.
pub trait Trainable: Policy + Sync {
    /// The parameters that training changes.
    type Network: Module + Sync;
    /// A turn and an answer, in the form that the network reads.
    type Step: Clone + Send + Sync + Serialize + DeserializeOwned;

    /// The network in use.
    fn network(&self) -> &Self::Network;

    /// Replaces the network in use.
    fn set_network(&mut self, network: Self::Network);

    /// Gives a network from an older checkpoint the inputs and outputs that have been added since, with zero weights.
    /// A trainer calls this before a run that starts with supervised learning.
    fn upgrade(&mut self) {}

    /// The names and contents of the files that make a folder a checkpoint of this model.
    fn checkpoint_files(&self) -> Vec<(&'static str, Vec<u8>)>;

    /// The same with no weight rounded, so that another machine samples just as this one would.
    fn full_precision_files(&self) -> Vec<(&'static str, Vec<u8>)> {
        self.checkpoint_files()
    }

    /// Turns a turn and its target answer into a step. This is the preprocessing that does not depend on the network.
    fn prepare(&self, turn: &Turn, answer: &Decision) -> Result<Self::Step, Error>;

    /// Samples an answer for each turn, with its [`Turn::seed`]. A `temperature` of 0 is greedy.
    fn sample(&self, turns: &[&Turn], temperature: f32) -> Result<Vec<Sample<Self::Step>>, Error>;

    /// The lengths of a step's prompt and answer.
    fn token_counts(step: &Self::Step) -> TokenCounts;

    /// The log-probability under `network` of each token of each step's answer, concatenated: `[tokens]`.
    fn log_probabilities(network: &Self::Network, steps: &[&Self::Step], temperature: f32) -> Tensor<1>;

    /// The gradients of `loss`, a function of [`Trainable::log_probabilities`], and whatever else that gives.
    ///
    /// A large model overrides this, for gradient checkpointing.
    fn backward<Extra: Send>(
        network: &Self::Network,
        steps: &[&Self::Step],
        temperature: f32,
        loss: impl FnOnce(Tensor<1>) -> (Tensor<1>, Extra) + Send,
    ) -> (Gradients, Extra) {
        let (loss, extra) = loss(Self::log_probabilities(network, steps, temperature));
        (loss.backward(), extra)
    }

    /// The reference network of the KL penalty, given the network at the start of reinforcement learning.
    fn reference_network(&self, initial: Self::Network) -> Self::Network {
        initial
    }
}

/// A sampled answer.
pub struct Sample<Step> {
    /// For the phone.
    pub decision: Decision,
    /// For the trainer.
    pub step: Step,
    /// One for each token, under the distribution that it was sampled from.
    pub log_probabilities: Vec<f32>,
    /// The mean over its tokens, in nats.
    pub entropy: f32,
}

/// The lengths of a step, in tokens. An answer is its reasoning, and then its action.
#[derive(Clone, Copy, Debug)]
pub struct TokenCounts {
    /// Equal for steps with the same prompt. A model may encode that once if they come in one batch.
    pub prompt_hash: u64,
    /// The prompt's tokens.
    pub prompt_tokens: usize,
    /// The answer's tokens before the action.
    pub reasoning_tokens: usize,
    /// The rest of the answer's tokens.
    pub action_tokens: usize,
}
