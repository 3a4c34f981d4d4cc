//! `nano` as a trainer sees it: answers as picks, and their log-probabilities.

use std::sync::Arc;

use burn::module::Module;
use burn::tensor::Tensor;
use serde::{Deserialize, Serialize};
use tapwright_agent::{Action, Decision, Turn};

use super::grammar::{Pick, answer, split};
use super::input::{Halves, Input, Reader, Tokens};
use super::network::{Network, Prefix};
use super::sampling::sample;
use super::spelling::spell;
use super::{FILE_KIND, Nano};
use crate::batching::distinct;
use crate::checkpoint::ModelWriter;
use crate::embedding::Embedding;
use crate::ops::{Mixture, mix};
use crate::{Device, Error, Sample, TokenCounts, Trainable};

/// A turn and an answer, as the network reads them.
#[derive(Clone, Serialize, Deserialize)]
pub struct Step {
    pub(super) tokens: Arc<Tokens>,
    /// Empty unless the answer points.
    pub(super) cells: Arc<Halves>,
    pub(super) picks: Vec<Pick>,
}

impl Step {
    pub(super) fn new(input: &Input, picks: Vec<Pick>) -> Self {
        let cells = if picks.contains(&Pick::Point) { input.cells().clone() } else { Halves::new(&[]).into() };
        Self { tokens: input.tokens.clone(), cells, picks }
    }
}

impl Nano {
    /// The name of a checkpoint's file of word vectors.
    pub const EMBEDDING_FILE: &str = "embedding.safetensors";
    /// The name of a checkpoint's file of trained parameters.
    pub const WEIGHTS_FILE: &str = "weights.safetensors";

    /// A model with random weights, on the bytes of an embedding file.
    pub fn untrained(embedding: &[u8], seed: u64, device: &Device) -> Result<Self, Error> {
        device.seed(seed);
        let network = Network::new(device);
        // Parameters are drawn when first used. Visiting them now fixes the order, whatever threads do later.
        network.visit(&mut ModelWriter::default());
        Ok(Self { reader: Reader::new(Embedding::load(embedding)?), network })
    }

    /// `action` as the output heads would give it on this turn, or `None` if they cannot. A touch on no element
    /// becomes one on the nearest cell of the screenshot; anything else comes back as it is.
    pub fn nearest_action(&self, turn: &Turn, action: &Action) -> Option<Action> {
        let input = Input::new(turn, &self.reader).ok()?;
        Some(answer(&spell(None, action, &input)?, &input).1)
    }

    /// The bytes of a weights file, which [`Nano::load`] reads.
    pub fn weights(&self) -> Vec<u8> {
        self.weights_by(ModelWriter::default())
    }

    fn weights_by(&self, mut writer: ModelWriter) -> Vec<u8> {
        self.network.visit(&mut writer);
        writer.finish(FILE_KIND, Some(self.reader.embedding.fingerprint()))
    }

    fn files_with(&self, weights: Vec<u8>) -> Vec<(&'static str, Vec<u8>)> {
        vec![(Self::EMBEDDING_FILE, self.reader.embedding.file().to_vec()), (Self::WEIGHTS_FILE, weights)]
    }
}

impl Trainable for Nano {
    type Network = Network;
    type Step = Step;

    fn network(&self) -> &Network {
        &self.network
    }

    fn set_network(&mut self, network: Network) {
        self.network = network;
    }

    fn checkpoint_files(&self) -> Vec<(&'static str, Vec<u8>)> {
        self.files_with(self.weights())
    }

    fn full_precision_files(&self) -> Vec<(&'static str, Vec<u8>)> {
        self.files_with(self.weights_by(ModelWriter::exact()))
    }

    fn prepare(&self, turn: &Turn, answer: &Decision) -> Result<Step, Error> {
        let input = Input::new(turn, &self.reader)?;
        let picks = spell(answer.rationale.as_ref(), &answer.action, &input)
            .ok_or_else(|| Error::Inexpressible(format!("{:?} for \"{}\"", answer.action, turn.instruction)))?;
        Ok(Step::new(&input, picks))
    }

    fn sample(&self, turns: &[&Turn], temperature: f32) -> Result<Vec<Sample<Step>>, Error> {
        if turns.is_empty() { Ok(Vec::new()) } else { pollster::block_on(sample(self, turns, temperature)) }
    }

    fn token_counts(step: &Step) -> TokenCounts {
        let (reasoning, action) = split(&step.picks);
        let Tokens { fingerprint: prompt_hash, .. } = *step.tokens;
        TokenCounts {
            prompt_hash,
            prompt_tokens: step.tokens.len(),
            reasoning_tokens: reasoning.len(),
            action_tokens: action.len(),
        }
    }

    fn log_probabilities(network: &Network, steps: &[&Step], temperature: f32) -> Tensor<1> {
        let (prompts, turns) = distinct(steps.iter().map(|step| step.tokens.fingerprint));
        let mut tokens = vec![&*steps[0].tokens; prompts.len()];
        let mut cells = vec![None; prompts.len()];
        for (step, &turn) in steps.iter().zip(&turns) {
            tokens[turn] = &step.tokens;
            cells[turn] = cells[turn].or(step.picks.contains(&Pick::Point).then_some(&*step.cells));
        }
        let asked = steps
            .iter()
            .zip(turns)
            .flat_map(|(step, turn)| (0..step.picks.len()).map(move |at| (turn, &step.picks[..at])));
        let (prefixes, rows) = distinct(asked);
        let prefixes: Vec<Prefix> =
            prefixes.iter().map(|&(turn, picks)| Prefix { turn, picks, cells: cells[turn] }).collect();
        let scores = network.decode(&network.encode(&tokens), &prefixes, temperature);
        let taken = steps.iter().flat_map(|step| &step.picks).zip(rows).map(|(pick, row)| {
            let (options, span) = &scores.options[row];
            span.start + options.iter().position(|option| option == pick).expect("a step's picks follow the grammar")
        });
        mix(&Mixture::selecting(taken), &scores.values).flatten(0, 1)
    }
}
