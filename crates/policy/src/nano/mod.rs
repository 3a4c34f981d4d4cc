//! The small policy that ships in the page.
//!
//! `input` turns a turn into numbers, `network` scores picks, `grammar` says which picks make an answer,
//! and `search` finds the likeliest answers. For a trainer, `sampling` draws answers and `spelling` turns given ones
//! into picks.

mod grammar;
mod input;
mod network;
mod quotes;
#[cfg(feature = "native")]
mod sampling;
mod search;
#[cfg(feature = "native")]
mod spelling;
#[cfg(feature = "native")]
mod teaching;
#[cfg(feature = "native")]
mod twin;

use input::{Input, Reader};
use network::Network;
use search::Candidate;
use tapwright_agent::{Choice, Decision, Fault, Policy, Turn};

use crate::checkpoint::ModelFile;
use crate::embedding::Embedding;
use crate::{Device, Error};

const FILE_KIND: &str = "weights";
const CHOICES_SHOWN: usize = 5;
/// A larger batch is no faster, since it leaves the cache.
const MOST_TURNS_AT_ONCE: usize = 16;

/// A vision-language policy small enough to train on two CPU cores and to run in a browser.
pub struct Nano {
    reader: Reader,
    network: Network,
}

impl Nano {
    /// The longest side of the picture that it reads; a larger screenshot is averaged down to this.
    pub const IMAGE_SIDE: u32 = input::IMAGE_SIDE;

    /// The bytes of the embedding file that comes with this crate.
    pub const SHIPPED_EMBEDDING: &[u8] = include_bytes!("../../assets/embedding.safetensors");

    /// Loads the bytes of a checkpoint's `embedding.safetensors` and `weights.safetensors`.
    pub fn load(embedding: &[u8], weights: &[u8], device: &Device) -> Result<Self, Error> {
        let embedding = Embedding::load(embedding)?;
        let weights = ModelFile::open(FILE_KIND, weights)?;
        if weights.embedding_fingerprint() != Some(embedding.fingerprint()) {
            return Err(Error::WrongEmbedding);
        }
        Ok(Self { reader: Reader::new(embedding), network: weights.fill(Network::new(device), device)? })
    }

    /// The checkpoint that comes with this crate.
    pub fn shipped(device: &Device) -> Result<Self, Error> {
        Self::load(Self::SHIPPED_EMBEDDING, include_bytes!("../../assets/weights.safetensors"), device)
    }

    /// Chooses the likeliest action. The same turn always gives the same decision.
    pub async fn decide(&self, turn: &Turn) -> Result<Decision, Error> {
        Ok(self.decide_all(&[turn]).await?.remove(0))
    }

    async fn decide_all(&self, turns: &[&Turn]) -> Result<Vec<Decision>, Error> {
        let mut decisions = Vec::with_capacity(turns.len());
        for turns in turns.chunks(MOST_TURNS_AT_ONCE) {
            let inputs: Vec<Input> =
                turns.iter().map(|turn| Input::new(turn, &self.reader)).collect::<Result<_, _>>()?;
            let found = search::likeliest_actions(&self.network, &inputs).await?;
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
    fn picture_side(&self) -> Option<u32> {
        Some(Self::IMAGE_SIDE)
    }

    async fn act(&self, turns: &[&Turn]) -> Result<Vec<Decision>, Fault> {
        self.decide_all(turns).await.map_err(|error| Fault::Policy(error.to_string()))
    }
}
