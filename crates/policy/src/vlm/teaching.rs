//! A pretrained model as a trainer sees it.

use std::sync::Arc;

use burn::tensor::activation::log_softmax;
use burn::tensor::{Gradients, Int, Tensor, TensorData};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use tapwright_agent::{Decision, Screenshot, Turn};

use super::cores::in_turn;
use super::grammar::Cursor;
use super::network::{Adapter, Embedded, Pass};
use super::ops::SHARED_LANE;
use super::prompt::Question;
use super::{Model, Network, Vlm, backward};
use crate::batching::distinct;
use crate::tensors::{select, upload};
use crate::{Error, Sample, TokenCounts, Trainable};

/// Added to the logit of a token that the grammar did not allow.
const FORBIDDEN: f32 = -1e9;

/// A prompt and a reply.
#[derive(Clone, Serialize, Deserialize)]
pub struct Step {
    prompt: Arc<Prompt>,
    pub(super) reply: Vec<u32>,
    thought_tokens: usize,
    /// If so, each token counts among those that the grammar allowed, as when it was drawn. A given answer counts
    /// among all, so that the model learns the form too and keeps to it in other programs.
    is_sampled: bool,
}

#[derive(Serialize, Deserialize)]
struct Prompt {
    tokens: Vec<u32>,
    /// As PNG files, a tenth of their pixels' size.
    pictures: Vec<ByteBuf>,
    fingerprint: u64,
    #[serde(default = "in_thousandths")]
    largest_point: [u32; 2],
}

/// As all steps were before they said so.
const fn in_thousandths() -> [u32; 2] {
    [999; 2]
}

impl Prompt {
    fn of(question: &Question) -> Arc<Self> {
        let pictures = question.pictures.iter().map(|picture| picture.to_png().into()).collect();
        let Question { fingerprint, largest_point, .. } = *question;
        Arc::new(Self { tokens: question.tokens.clone(), pictures, fingerprint, largest_point })
    }
}

/// Steps as the language model reads them: each prompt once, followed by all its replies in lanes of their own.
struct Batch {
    sequences: Vec<(Tensor<2>, Pass)>,
    /// For each token of each step's reply, the row that predicts it, among the wanted rows of all sequences.
    predictors: Vec<usize>,
}

impl Batch {
    fn new(Model { backbone, placeholder, .. }: &Model, steps: &[&Step]) -> Self {
        let (prompts, places) = distinct(steps.iter().map(|step| step.prompt.fingerprint));
        let (mut sequences, mut predictors, mut wanted_before) = (Vec::new(), vec![Vec::new(); steps.len()], 0);
        for place in 0..prompts.len() {
            let own: Vec<usize> = (0..steps.len()).filter(|&step| places[step] == place).collect();
            let Prompt { tokens, pictures, .. } = &*steps[own[0]].prompt;
            let pictures: Vec<_> =
                pictures.iter().map(|png| Screenshot::decode(png).expect("it was made here")).collect();
            let Embedded { rows, mut positions, next_position } =
                backbone.embed(tokens, *placeholder, &pictures, &|_, _| {});
            let (mut lanes, mut replies) = (vec![SHARED_LANE; tokens.len()], Vec::new());
            for (lane, step) in (1..).zip(own) {
                // Nothing follows a reply's last token, so that is not read.
                let read = &steps[step].reply[..steps[step].reply.len() - 1];
                let first = wanted_before + 1 + replies.len();
                predictors[step] = [wanted_before].into_iter().chain(first..first + read.len()).collect();
                positions.extend((next_position..).take(read.len()).map(|at| [at; 3]));
                lanes.extend(read.iter().map(|_| lane));
                replies.extend(read);
            }
            wanted_before += 1 + replies.len();
            let rows = Tensor::cat(vec![rows, backbone.language.rows_of(&replies, &backbone.device)], 0);
            sequences.push((rows, backbone.language.pass(&positions, &lanes, tokens.len() - 1, &backbone.device)));
        }
        Self { sequences, predictors: predictors.concat() }
    }

    /// Of each token of the steps' replies, given the wanted rows of all sequences.
    fn log_probabilities(&self, model: &Model, steps: &[&Step], last_rows: &Tensor<2>, temperature: f32) -> Tensor<1> {
        let (device, count) = (&model.backbone.device, self.predictors.len());
        let mut logits =
            model.backbone.language.logits(&select(last_rows, self.predictors.iter().copied())) / temperature;
        if steps.iter().any(|step| step.is_sampled) {
            logits = logits.clone() + upload(forbidden(model, steps, logits.dims()), logits.dims(), device);
        }
        let tokens: Vec<i32> = steps.iter().flat_map(|step| &step.reply).map(|&token| token as i32).collect();
        log_softmax(logits, 1)
            .gather(1, Tensor::<2, Int>::from_data(TensorData::new(tokens, [count, 1]), device))
            .reshape([count])
    }
}

fn forbidden(Model { grammar, .. }: &Model, steps: &[&Step], [count, vocabulary]: [usize; 2]) -> Vec<f32> {
    let mut mask = vec![0.0; count * vocabulary];
    let mut rows = mask.chunks_mut(vocabulary);
    for step in steps {
        let mut cursor = Cursor::new(step.prompt.largest_point);
        for (&token, row) in step.reply.iter().zip(&mut rows).filter(|_| step.is_sampled) {
            row.fill(FORBIDDEN);
            grammar.allowed(&cursor).for_each(|allowed| row[allowed as usize] = 0.0);
            grammar.advance(&mut cursor, token);
        }
    }
    mask
}

impl Trainable for Vlm {
    type Network = Network;
    type Step = Step;

    fn network(&self) -> &Network {
        &self.network
    }

    fn set_network(&mut self, network: Network) {
        self.network = network;
    }

    fn checkpoint_files(&self) -> Vec<(&'static str, Vec<u8>)> {
        self.adapter_files()
    }

    fn prepare(&self, turn: &Turn, answer: &Decision) -> Result<Step, Error> {
        let Model { asker, grammar, .. } = &*self.network.model;
        let example = asker.prompt.example(turn, answer);
        let (turn, answer) = example.ok_or_else(|| Error::Setting("a step's reply names no action".to_owned()))?;
        let mut reply =
            asker.vocabulary.encode(&format!("{}{}", asker.chat.before_reply, asker.vocabulary.as_text(&answer)))?;
        reply.extend(asker.vocabulary.encode(&asker.chat.after_reply)?.first());
        let limit = self.settings.longest_reply();
        if !(2..=limit).contains(&reply.len()) {
            return Err(Error::Setting(format!(
                "a reply has {} tokens, and max_thought_tokens leaves {limit}",
                reply.len()
            )));
        }
        let question = self.question(&turn)?;
        let mut cursor = Cursor::new(question.largest_point);
        reply.iter().for_each(|&token| grammar.advance(&mut cursor, token));
        Ok(Step { prompt: Prompt::of(&question), reply, thought_tokens: cursor.thought_tokens, is_sampled: false })
    }

    fn sample(&self, turns: &[&Turn], temperature: f32) -> Result<Vec<Sample<Step>>, Error> {
        let (questions, drafts) = in_turn(|| pollster::block_on(self.write(turns, temperature, &|_| {})))?;
        let prompts: Vec<_> = questions.iter().map(Prompt::of).collect();
        let samples = drafts.into_iter().zip(turns).map(|(draft, turn)| Sample {
            decision: self.decision(&draft, &questions[draft.question], turn),
            entropy: draft.entropy / draft.tokens.len() as f32,
            log_probabilities: draft.log_probabilities,
            step: Step {
                prompt: prompts[draft.question].clone(),
                reply: draft.tokens,
                thought_tokens: draft.cursor.thought_tokens,
                is_sampled: true,
            },
        });
        Ok(samples.collect())
    }

    fn token_counts(Step { prompt, reply, thought_tokens, .. }: &Step) -> TokenCounts {
        let (prompt_tokens, action_tokens) = (prompt.tokens.len(), reply.len() - thought_tokens);
        TokenCounts { prompt_hash: prompt.fingerprint, prompt_tokens, reasoning_tokens: *thought_tokens, action_tokens }
    }

    fn log_probabilities(Network { model, adapter }: &Network, steps: &[&Step], temperature: f32) -> Tensor<1> {
        in_turn(|| {
            let batch = Batch::new(model, steps);
            let read =
                |(rows, pass): &(Tensor<2>, Pass)| model.backbone.language.read(rows.clone(), pass, adapter, |_, _| {});
            batch.log_probabilities(
                model,
                steps,
                &Tensor::cat(batch.sequences.iter().map(read).collect(), 0),
                temperature,
            )
        })
    }

    fn backward<Extra: Send>(
        network: &Network,
        steps: &[&Step],
        temperature: f32,
        loss: impl FnOnce(Tensor<1>) -> (Tensor<1>, Extra) + Send,
    ) -> (Gradients, Extra) {
        in_turn(|| {
            let batch = Batch::new(&network.model, steps);
            let loss =
                |last_rows: &Tensor<2>| loss(batch.log_probabilities(&network.model, steps, last_rows, temperature));
            backward::block_by_block(&network.model.backbone.language, &network.adapter, &batch.sequences, loss)
        })
    }

    fn reference_network(&self, initial: Network) -> Network {
        if self.refers_to_base { Network { adapter: Adapter::default(), ..initial } } else { initial }
    }
}
