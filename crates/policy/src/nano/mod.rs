//! The small policy that ships in the page.
//!
//! `input` turns a turn into numbers, `network` scores picks, `grammar` says which picks make an answer,
//! and `search` finds the likeliest answers.

mod grammar;
mod input;
mod network;
mod search;
#[cfg(feature = "native")]
mod teaching;

use input::Input;
use network::Network;
use tapwright_agent::{Choice, Decision, Fault, Policy, Turn};

use crate::checkpoint::ModelFile;
use crate::embedding::Embedding;
use crate::{Device, Error};

const FILE_KIND: &str = "weights";
const CHOICES_SHOWN: usize = 5;

/// A vision-language policy small enough to train on two CPU cores and to run in a browser.
pub struct Nano {
    embedding: Embedding,
    network: Network,
}

impl Nano {
    /// The longest side of the picture that it reads; a larger screenshot is averaged down to this.
    pub const PICTURE_SIDE: u32 = input::PICTURE_SIDE;

    /// Loads the bytes of a checkpoint's `embedding.safetensors` and `weights.safetensors`.
    pub fn load(embedding: &[u8], weights: &[u8], device: &Device) -> Result<Self, Error> {
        let embedding = Embedding::load(embedding)?;
        let weights = ModelFile::open(FILE_KIND, weights)?;
        if weights.embedding_fingerprint() != Some(embedding.fingerprint()) {
            return Err(Error::WrongEmbedding);
        }
        Ok(Self { embedding, network: weights.fill(Network::new(device), device)? })
    }

    /// The checkpoint that comes with this crate.
    pub fn shipped(device: &Device) -> Result<Self, Error> {
        let embedding = include_bytes!("../../assets/embedding.safetensors");
        Self::load(embedding, include_bytes!("../../assets/weights.safetensors"), device)
    }

    /// Chooses the likeliest action. The same turn always gives the same decision.
    pub async fn decide(&self, turn: &Turn) -> Result<Decision, Error> {
        let input = Input::new(turn, true, &self.embedding)?;
        let candidates = search::likeliest_actions(&self.network, &input).await?;
        let screen = &turn.observation.dump;
        let choice =
            |candidate: &search::Candidate| Choice::new(candidate.action.clone(), candidate.probability, screen);
        let best = &candidates[0];
        let mut decision = Decision::new(best.rationale.to_string(), best.action.clone(), screen);
        decision.rationale = Some(best.rationale.clone());
        decision.log_probability = best.probability.ln();
        decision.choices = candidates.iter().take(CHOICES_SHOWN).map(choice).collect();
        Ok(decision)
    }
}

impl Policy for Nano {
    fn picture_side(&self) -> Option<u32> {
        Some(Self::PICTURE_SIDE)
    }

    async fn act(&self, turns: &[&Turn]) -> Result<Vec<Decision>, Fault> {
        let mut decisions = Vec::with_capacity(turns.len());
        for turn in turns {
            decisions.push(self.decide(turn).await.map_err(|error| Fault::Policy(error.to_string()))?);
        }
        Ok(decisions)
    }
}
