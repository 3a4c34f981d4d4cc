//! Batched generation: one prefill for each prompt, and then a decode step for all sequences at a time.

use std::ops::Range;

use burn::tensor::Tensor;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::Serialize;

use super::constrained_decoding::{Grammar, GrammarState};
use super::model::Network;
use super::network::{EmbeddedPrompt, KvCache};
use super::processor::TokenizedPrompt;
use crate::Error;
use crate::tensors::{download, select};

/// The progress of one generation.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(tag = "stage")]
#[non_exhaustive]
pub enum Event<'a> {
    /// The vision tower is encoding an image.
    #[serde(rename = "looking")]
    ImageEncoding {
        /// The blocks that have run.
        done: usize,
        /// The blocks to run for this image.
        total: usize,
    },
    /// The language model is prefilling the prompt.
    #[serde(rename = "reading")]
    Prefill {
        /// The layers that have run.
        done: usize,
        /// The layers of the model.
        total: usize,
    },
    /// The reply has one more token.
    #[serde(rename = "writing")]
    Decode {
        /// The reply so far.
        text: &'a str,
        /// Its length.
        tokens: usize,
    },
}

pub type OnEvent<'a> = &'a (dyn Fn(Event) + Sync);

/// A reply that is being generated.
pub struct Sequence {
    /// The index of its prompt.
    pub prompt: usize,
    pub grammar_state: GrammarState,
    pub tokens: Vec<u32>,
    /// One for each token, normalised over the tokens that the grammar allowed.
    pub log_probabilities: Vec<f32>,
    /// The sum over its tokens.
    pub entropy: f32,
    rng: ChaCha8Rng,
}

/// A batch of prefilled prompts.
pub struct Generator<'a> {
    network: &'a Network,
    /// For each prompt, with the position at which its replies start.
    caches: Vec<(KvCache, u32)>,
    /// For each prompt, the last hidden state of its last token.
    last_hidden_states: Tensor<2>,
}

impl<'a> Generator<'a> {
    pub fn prefill(network: &'a Network, prompts: &[TokenizedPrompt], on_event: OnEvent) -> Self {
        let (backbone, model) = (&network.base.backbone, &network.base.backbone.language_model);
        let prefill = |TokenizedPrompt { tokens, images, .. }: &TokenizedPrompt| {
            let EmbeddedPrompt { inputs_embeds, positions, next_position } =
                backbone.embed(tokens, images, &|done, total| on_event(Event::ImageEncoding { done, total }));
            let (mut cache, mut done) = (KvCache::new(tokens.len()), 0);
            let layout = model.layout(&positions, &cache.sequence_ids, tokens.len() - 1);
            let last_hidden_state = model.forward(inputs_embeds, &layout, &network.adapter, |_, kv| {
                cache.push_layer(kv);
                done += 1;
                on_event(Event::Prefill { done, total: model.layers.len() });
            });
            ((cache, next_position), last_hidden_state)
        };
        let (caches, last_hidden_states) = prompts.iter().map(prefill).unzip();
        Self { network, caches, last_hidden_states: Tensor::cat(last_hidden_states, 0) }
    }

    /// One decode step: the logits of each sequence's next token, concatenated. `active` are sequences of equal length,
    /// sorted by prompt, each with its index among all sequences.
    pub async fn decode(&mut self, active: &[(usize, &mut Sequence)]) -> Result<Vec<f32>, Error> {
        let model = &self.network.base.backbone.language_model;
        let newest: Vec<u32> = active.iter().filter_map(|(_, sequence)| sequence.tokens.last().copied()).collect();
        if newest.is_empty() {
            let prompts = active.iter().map(|(_, sequence)| sequence.prompt);
            return download(select(&model.logits(&self.last_hidden_states), prompts)).await;
        }
        let position = |sequence: &Sequence| self.caches[sequence.prompt].1 + sequence.tokens.len() as u32 - 1;
        let positions: Vec<_> = active.iter().map(|(_, sequence)| [position(sequence); 3]).collect();
        let mut caches: Vec<(Range<usize>, &mut KvCache)> = Vec::new();
        for (prompt, (cache, _)) in self.caches.iter_mut().enumerate() {
            let [start, end] =
                [prompt, prompt + 1].map(|i| active.partition_point(|(_, sequence)| sequence.prompt < i));
            cache.sequence_ids.extend(active[start..end].iter().map(|(index, _)| *index as u32 + 1));
            caches.extend((start < end).then_some((start..end, cache)));
        }
        download(model.logits(&model.decode(&newest, &positions, &mut caches, &self.network.adapter))).await
    }

    /// Decodes each of `sequences` to its end. A `temperature` of 0 is greedy.
    pub async fn generate(
        mut self,
        sequences: &mut [Sequence],
        temperature: f32,
        on_event: OnEvent<'_>,
    ) -> Result<(), Error> {
        let grammar = &self.network.base.grammar;
        loop {
            let mut active: Vec<_> = sequences
                .iter_mut()
                .enumerate()
                .filter(|(_, sequence)| !grammar.is_complete(&sequence.grammar_state))
                .collect();
            if active.is_empty() {
                return Ok(());
            }
            active.sort_by_key(|(_, sequence)| sequence.prompt);
            let logits = self.decode(&active).await?;
            for (logits, (_, sequence)) in logits.chunks(logits.len() / active.len()).zip(active) {
                sequence.sample_token(grammar, logits, temperature)?;
                on_event(Event::Decode {
                    text: &grammar.reply(&sequence.grammar_state),
                    tokens: sequence.tokens.len(),
                });
            }
        }
    }
}

impl Sequence {
    /// An empty reply to `prompts[prompt]`.
    pub fn new(prompts: &[TokenizedPrompt], prompt: usize, seed: u64) -> Self {
        let (grammar_state, rng) =
            (GrammarState::new(prompts[prompt].max_coordinates), ChaCha8Rng::seed_from_u64(seed));
        Self { prompt, grammar_state, tokens: Vec::new(), log_probabilities: Vec::new(), entropy: 0.0, rng }
    }

    fn sample_token(&mut self, grammar: &Grammar, logits: &[f32], temperature: f32) -> Result<(), Error> {
        let scaled = |token: u32| (token, logits[token as usize] / if temperature > 0.0 { temperature } else { 1.0 });
        let allowed: Vec<(u32, f32)> = grammar.allowed(&self.grammar_state).map(scaled).collect();
        let best = allowed
            .iter()
            .copied()
            .reduce(|best, it| if it.1 > best.1 { it } else { best })
            .expect("a token is allowed");
        let weights: Vec<f64> = allowed.iter().map(|option| (option.1 - best.1).exp().into()).collect();
        let total: f64 = weights.iter().sum();
        if !total.is_finite() {
            return Err(Error::Compute(
                "its output is not finite, so its weights or its adapter are broken".to_owned(),
            ));
        }
        let mut left = self.rng.random::<f64>() * total;
        let sampled = weights.iter().position(|weight| {
            left -= weight;
            left < 0.0
        });
        let (token, logit) = sampled.filter(|_| temperature > 0.0).map_or(best, |i| allowed[i]);
        let mean: f64 =
            allowed.iter().zip(&weights).map(|(option, weight)| f64::from(option.1 - best.1) * weight).sum();
        self.entropy += (total.ln() - mean / total) as f32;
        self.log_probabilities.push(logit - best.1 - total.ln() as f32);
        self.tokens.push(token);
        grammar.advance(&mut self.grammar_state, token);
        Ok(())
    }
}
