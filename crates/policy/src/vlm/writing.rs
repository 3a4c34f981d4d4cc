//! Writes replies token by token, many at once.

use std::ops::Range;

use burn::tensor::Tensor;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::grammar::{Cursor, Grammar};
use super::network::{Cache, Embedded};
use super::prompt::Question;
use super::{Event, Network, OnEvent};
use crate::Error;
use crate::tensors::{download, select};

/// A reply under way.
pub struct Draft {
    /// The place of its question.
    pub question: usize,
    pub cursor: Cursor,
    pub tokens: Vec<u32>,
    /// Of each token, among those that the grammar allowed.
    pub log_probabilities: Vec<f32>,
    /// The sum over its tokens.
    pub entropy: f32,
    dice: ChaCha8Rng,
}

/// Questions that have been read, and to which replies can be written.
pub struct Writer<'a> {
    network: &'a Network,
    /// For each question, with the position that its replies start at.
    caches: Vec<(Cache, u32)>,
    /// For each question, the last row of its last token.
    ends: Tensor<2>,
}

impl<'a> Writer<'a> {
    pub fn read(network: &'a Network, questions: &[&Question], on_event: OnEvent) -> Self {
        let (model, language) = (&network.model, &network.model.backbone.language);
        let read = |Question { tokens, pictures, .. }: &&Question| {
            let looking = |done, total| on_event(Event::ImageEncoding { done, total });
            let Embedded { rows, positions, next_position } =
                model.backbone.embed(tokens, model.placeholder, pictures, &looking);
            let (mut cache, mut done) = (Cache::new(tokens.len()), 0);
            let pass = language.pass(&positions, &cache.lanes, tokens.len() - 1, &model.backbone.device);
            let end = language.read(rows, &pass, &network.adapter, |_, offered| {
                cache.add_block(offered);
                done += 1;
                on_event(Event::Prefill { done, total: language.blocks.len() });
            });
            ((cache, next_position), end)
        };
        let (caches, ends) = questions.iter().map(read).unzip();
        Self { network, caches, ends: Tensor::cat(ends, 0) }
    }

    /// The logits of each draft's next token, one draft after the other. `open` are drafts of one length with their
    /// places among all, and are sorted by their questions. Each one's last token is read now.
    pub async fn logits(&mut self, open: &[(usize, &mut Draft)]) -> Result<Vec<f32>, Error> {
        let (backbone, adapter) = (&self.network.model.backbone, &self.network.adapter);
        let last: Vec<u32> = open.iter().filter_map(|(_, draft)| draft.tokens.last().copied()).collect();
        if last.is_empty() {
            return download(select(&backbone.language.logits(&self.ends), open.iter().map(|(_, it)| it.question)))
                .await;
        }
        let position = |(_, it): &(usize, &mut Draft)| [self.caches[it.question].1 + it.tokens.len() as u32 - 1; 3];
        let positions: Vec<_> = open.iter().map(position).collect();
        let mut caches: Vec<(Range<usize>, &mut Cache)> = Vec::new();
        for (question, (cache, _)) in self.caches.iter_mut().enumerate() {
            let [start, end] = [question, question + 1].map(|at| open.partition_point(|(_, it)| it.question < at));
            cache.lanes.extend(open[start..end].iter().map(|(place, _)| *place as u32 + 1));
            caches.extend((start < end).then_some((start..end, cache)));
        }
        let rows = backbone.language.rows_of(&last, &backbone.device);
        download(backbone.language.logits(&backbone.language.step(rows, &positions, &mut caches, adapter))).await
    }

    /// Writes each of `drafts` to its end. At a `temperature` of 0 each token is the likeliest.
    pub async fn write(mut self, drafts: &mut [Draft], temperature: f32, on_event: OnEvent<'_>) -> Result<(), Error> {
        let grammar = &self.network.model.grammar;
        loop {
            let mut open: Vec<_> =
                drafts.iter_mut().enumerate().filter(|(_, it)| !grammar.is_complete(&it.cursor)).collect();
            if open.is_empty() {
                return Ok(());
            }
            open.sort_by_key(|(_, draft)| draft.question);
            let logits = self.logits(&open).await?;
            for (logits, (_, draft)) in logits.chunks(logits.len() / open.len()).zip(open) {
                draft.draw(grammar, logits, temperature)?;
                on_event(Event::Decode { text: &draft.cursor.reply(), tokens: draft.tokens.len() });
            }
        }
    }
}

impl Draft {
    /// `question` is the place of `asked`.
    pub fn new(question: usize, asked: &Question, chance: u64) -> Self {
        let (cursor, dice) = (Cursor::new(asked.largest_point), ChaCha8Rng::seed_from_u64(chance));
        Self { question, cursor, tokens: Vec::new(), log_probabilities: Vec::new(), entropy: 0.0, dice }
    }

    fn draw(&mut self, grammar: &Grammar, logits: &[f32], temperature: f32) -> Result<(), Error> {
        let scaled = |token: u32| (token, logits[token as usize] / if temperature > 0.0 { temperature } else { 1.0 });
        let options: Vec<(u32, f32)> = grammar.allowed(&self.cursor).map(scaled).collect();
        let best = options
            .iter()
            .copied()
            .reduce(|best, it| if it.1 > best.1 { it } else { best })
            .expect("a token is allowed");
        let weights: Vec<f64> = options.iter().map(|option| (option.1 - best.1).exp().into()).collect();
        let total: f64 = weights.iter().sum();
        if !total.is_finite() {
            return Err(Error::Compute(
                "its output is not finite, so its weights or its adapter are broken".to_owned(),
            ));
        }
        let mut left = self.dice.random::<f64>() * total;
        let drawn = weights.iter().position(|weight| {
            left -= weight;
            left < 0.0
        });
        let (token, logit) = drawn.filter(|_| temperature > 0.0).map_or(best, |at| options[at]);
        let mean: f64 =
            options.iter().zip(&weights).map(|(option, weight)| f64::from(option.1 - best.1) * weight).sum();
        self.entropy += (total.ln() - mean / total) as f32;
        self.log_probabilities.push(logit - best.1 - total.ln() as f32);
        self.tokens.push(token);
        grammar.advance(&mut self.cursor, token);
        Ok(())
    }
}
