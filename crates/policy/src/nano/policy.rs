//! `nano` as a [`Policy`].

use tapwright_agent::{Choice, Decision, Fault, Policy, Turn};

use super::beam_search::{self, Candidate};
use super::grammar;
use super::input::{self, Input, Matcher};
use super::network::Network;
use super::sizes::Sizes;
use crate::checkpoint::ModelFile;
use crate::embedding::Embedding;
use crate::{Device, Error};

pub const FILE_KIND: &str = "weights";
const CHOICES_SHOWN: usize = 5;
/// A larger batch is no faster, since it leaves the cache.
const MAX_BATCH_SIZE: usize = 16;

/// A vision-language policy small enough to train on two CPU cores and to run in a browser.
pub struct Nano {
    pub(super) matcher: Matcher,
    pub(super) network: Network,
    /// Flattens the probabilities that decisions report. It changes no action, and sampling does not use it.
    pub(super) calibration_temperature: f32,
}

impl Nano {
    /// The longest side of the image that it reads; a larger screenshot is averaged down to this.
    pub const IMAGE_SIDE: u32 = input::IMAGE_SIDE;

    /// The bytes of the embedding file that comes with this crate.
    pub const SHIPPED_EMBEDDING: &[u8] = tapwright_embedding::FILE;

    /// Loads the bytes of a checkpoint's `embedding.safetensors` and `weights.safetensors`.
    pub fn load(embedding: &[u8], weights: &[u8], device: &Device) -> Result<Self, Error> {
        let embedding = Embedding::load(embedding)?;
        let weights = ModelFile::open(FILE_KIND, weights)?;
        if weights.embedding_fingerprint() != Some(embedding.fingerprint()) {
            return Err(Error::WrongEmbedding);
        }
        let network = weights.load_params(Network::new(Sizes::of_file(&weights)?, device), device)?;
        Ok(Self {
            matcher: Matcher::new(embedding),
            network,
            calibration_temperature: weights.calibration_temperature()?,
        })
    }

    /// The checkpoint that comes with this crate.
    pub fn shipped(device: &Device) -> Result<Self, Error> {
        Self::load(Self::SHIPPED_EMBEDDING, include_bytes!("../../assets/weights.safetensors"), device)
    }

    /// Chooses the likeliest action. The same turn always gives the same decision.
    pub async fn decide(&self, turn: &Turn) -> Result<Decision, Error> {
        Ok(self.decide_all(&[turn]).await?.remove(0))
    }

    pub(super) fn input<'a>(&self, turn: &'a Turn) -> Result<Input<'a>, Error> {
        Input::new(turn, &self.matcher, self.network.sizes())
    }

    async fn decide_all(&self, turns: &[&Turn]) -> Result<Vec<Decision>, Error> {
        let mut decisions = Vec::with_capacity(turns.len());
        for turns in turns.chunks(MAX_BATCH_SIZE) {
            let inputs: Vec<Input> = turns.iter().map(|turn| self.input(turn)).collect::<Result<_, _>>()?;
            let found = beam_search::search(&self.network, &inputs, self.calibration_temperature).await?;
            decisions.extend(found.iter().zip(&inputs).map(|(candidates, input)| best_of(candidates, input)));
        }
        Ok(decisions)
    }
}

fn best_of(candidates: &[Candidate], input: &Input) -> Decision {
    let screen = &input.turn().observation.dump;
    let choice = |candidate: &Candidate| Choice::new(candidate.action.clone(), candidate.probability, screen);
    let best = &candidates[0];
    let mut decision = grammar::decision((best.rationale.clone(), best.action.clone()), input);
    decision.log_probability = best.probability.ln();
    decision.choices = candidates.iter().take(CHOICES_SHOWN).map(choice).collect();
    decision
}

impl Policy for Nano {
    fn image_side(&self) -> Option<u32> {
        Some(Self::IMAGE_SIDE)
    }

    async fn act(&self, turns: &[&Turn]) -> Result<Vec<Decision>, Fault> {
        self.decide_all(turns).await.map_err(|error| Fault::Policy(error.to_string()))
    }
}
