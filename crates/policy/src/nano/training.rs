//! `nano` as a [`Trainable`].

use burn::module::Module;
use burn::tensor::Tensor;
use tapwright_agent::{Action, Decision, Turn};

use super::grammar::{detokenize, split, touches_cell};
use super::input::{Matcher, PromptFeatures};
use super::network::{Network, Prefix};
use super::policy::{FILE_KIND, Nano};
use super::sampling::sample;
use super::sizes::Sizes;
use super::step::Step;
use super::tokenize::tokenize;
use crate::batching::unique;
use crate::checkpoint::ModelWriter;
use crate::embedding::Embedding;
use crate::ops::{SparseMatrix, sparse_matmul};
use crate::{Device, Error, Sample, TokenCounts, Trainable};

/// Training on the simulator makes a network too sure of itself on real screens, by about this much.
const CALIBRATION_TEMPERATURE: f32 = 1.8;

impl Nano {
    /// The name of a checkpoint's file of word vectors.
    pub const EMBEDDING_FILE: &str = "embedding.safetensors";
    /// The name of a checkpoint's file of trained parameters.
    pub const WEIGHTS_FILE: &str = "weights.safetensors";

    /// A model with random weights, on the bytes of an embedding file.
    pub fn untrained(embedding: &[u8], seed: u64, device: &Device) -> Result<Self, Error> {
        device.seed(seed);
        let network = Network::new(Sizes::LATEST, device);
        // Parameters are initialised lazily. Visiting them now fixes the order, whatever threads do later.
        network.visit(&mut ModelWriter::default());
        Ok(Self {
            matcher: Matcher::new(Embedding::load(embedding)?),
            network,
            calibration_temperature: CALIBRATION_TEMPERATURE,
        })
    }

    /// `action` as the output heads would give it on this turn, or `None` if they cannot. A touch on no element
    /// becomes one on the nearest cell of the screenshot; anything else comes back as it is.
    pub fn nearest_action(&self, turn: &Turn, action: &Action) -> Option<Action> {
        let input = self.input(turn).ok()?;
        Some(detokenize(&tokenize(None, action, &input)?, &input).1)
    }

    /// The bytes of a weights file, which [`Nano::load`] reads.
    pub fn weights(&self) -> Vec<u8> {
        self.write_weights(ModelWriter::default())
    }

    fn write_weights(&self, mut writer: ModelWriter) -> Vec<u8> {
        self.network.visit(&mut writer);
        writer.calibration_temperature = Some(self.calibration_temperature);
        writer.finish(FILE_KIND, Some(self.matcher.embedding.fingerprint()))
    }

    fn files_with(&self, weights: Vec<u8>) -> Vec<(&'static str, Vec<u8>)> {
        vec![(Self::EMBEDDING_FILE, self.matcher.embedding.file().to_vec()), (Self::WEIGHTS_FILE, weights)]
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

    fn upgrade(&mut self) {
        if self.network.sizes() != Sizes::LATEST {
            self.network = self.network.clone().grown(Sizes::LATEST);
            self.calibration_temperature = CALIBRATION_TEMPERATURE;
        }
    }

    fn checkpoint_files(&self) -> Vec<(&'static str, Vec<u8>)> {
        self.files_with(self.weights())
    }

    fn full_precision_files(&self) -> Vec<(&'static str, Vec<u8>)> {
        self.files_with(self.write_weights(ModelWriter::full_precision()))
    }

    fn prepare(&self, turn: &Turn, answer: &Decision) -> Result<Step, Error> {
        let input = self.input(turn)?;
        let tokens = tokenize(answer.rationale.as_ref(), &answer.action, &input)
            .ok_or_else(|| Error::Inexpressible(format!("{:?} for \"{}\"", answer.action, turn.instruction)))?;
        Ok(Step::new(&input, tokens))
    }

    fn sample(&self, turns: &[&Turn], temperature: f32) -> Result<Vec<Sample<Step>>, Error> {
        if turns.is_empty() { Ok(Vec::new()) } else { pollster::block_on(sample(self, turns, temperature)) }
    }

    fn token_counts(step: &Step) -> TokenCounts {
        let (reasoning, action) = split(&step.tokens);
        let PromptFeatures { fingerprint: prompt_hash, .. } = *step.prompt;
        TokenCounts {
            prompt_hash,
            prompt_tokens: step.prompt.len(),
            reasoning_tokens: reasoning.len(),
            action_tokens: action.len(),
        }
    }

    fn log_probabilities(network: &Network, steps: &[&Step], temperature: f32) -> Tensor<1> {
        let (prompts, turns) = unique(steps.iter().map(|step| step.prompt.fingerprint));
        let mut prompt = vec![&*steps[0].prompt; prompts.len()];
        let mut cells = vec![None; prompts.len()];
        for (step, &turn) in steps.iter().zip(&turns) {
            prompt[turn] = &step.prompt;
            cells[turn] = cells[turn].or(touches_cell(&step.tokens).then_some(&*step.cells));
        }
        let all_prefixes = steps
            .iter()
            .zip(turns)
            .flat_map(|(step, turn)| (0..step.tokens.len()).map(move |i| (turn, &step.tokens[..i])));
        let (prefixes, rows) = unique(all_prefixes);
        let prefixes: Vec<Prefix> =
            prefixes.iter().map(|&(turn, tokens)| Prefix { turn, tokens, cells: cells[turn] }).collect();
        let scores = network.decode(&network.encode(&prompt), &prefixes, temperature);
        let taken = steps.iter().flat_map(|step| &step.tokens).zip(rows).map(|(token, row)| {
            let (allowed, span) = &scores.allowed[row];
            span.start
                + allowed.iter().position(|candidate| candidate == token).expect("a step's tokens follow the grammar")
        });
        sparse_matmul(&SparseMatrix::gather(taken), &scores.values).flatten(0, 1)
    }
}
