//! A pretrained model as a [`Trainable`].

use std::sync::Arc;

use burn::tensor::activation::log_softmax;
use burn::tensor::{Gradients, Int, Tensor, TensorData};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use tapwright_agent::{Decision, Screenshot, Turn};

use super::constrained_decoding::GrammarState;
use super::gradient_checkpointing;
use super::model::{BaseModel, Network};
use super::network::{Adapter, EmbeddedPrompt, SequenceLayout, text_positions};
use super::policy::Vlm;
use super::processor::{Processor, TokenizedPrompt};
use super::threads::run_exclusively;
use crate::batching::unique;
use crate::ops::SHARED_PREFIX;
use crate::tensors::{select, upload};
use crate::{Error, Sample, TokenCounts, Trainable};

/// Added to the logit of a token that the grammar did not allow.
const DISALLOWED_LOGIT: f32 = -1e9;

/// A prompt and a reply.
#[derive(Clone, Serialize, Deserialize)]
pub struct Step {
    prompt: Arc<StoredPrompt>,
    pub(super) reply: Vec<u32>,
    thought_tokens: usize,
    /// A sampled reply's logits are masked by the grammar, as they were in sampling. A demonstration's are not, so that
    /// the model learns the format too, and keeps to it in programs without constrained decoding.
    is_sampled: bool,
}

#[derive(Serialize, Deserialize)]
struct StoredPrompt {
    tokens: Vec<u32>,
    /// As PNG files, a tenth of their pixels' size.
    #[serde(rename = "pictures")]
    images: Vec<ByteBuf>,
    fingerprint: u64,
    #[serde(rename = "largest_point", default = "in_thousandths")]
    max_coordinates: [u32; 2],
}

/// The default for stored steps that lack the field.
const fn in_thousandths() -> [u32; 2] {
    [999; 2]
}

impl StoredPrompt {
    fn of(prompt: &TokenizedPrompt) -> Arc<Self> {
        let images = prompt.images.iter().map(|image| image.to_png().into()).collect();
        let TokenizedPrompt { fingerprint, max_coordinates, .. } = *prompt;
        Arc::new(Self { tokens: prompt.tokens.clone(), images, fingerprint, max_coordinates })
    }
}

/// Steps packed for the language model: each prompt once, followed by all its replies, each with its own sequence id.
struct Batch {
    sequences: Vec<(Tensor<2>, SequenceLayout)>,
    /// For each token of each step's reply, the row of the last hidden states that predicts it.
    logit_rows: Vec<usize>,
}

impl Batch {
    fn new(BaseModel { backbone, .. }: &BaseModel, steps: &[&Step]) -> Self {
        let model = &backbone.language_model;
        let (prompts, prompt_of) = unique(steps.iter().map(|step| step.prompt.fingerprint));
        let (mut sequences, mut logit_rows, mut first_row) = (Vec::new(), vec![Vec::new(); steps.len()], 0);
        for prompt in 0..prompts.len() {
            let group: Vec<usize> = (0..steps.len()).filter(|&step| prompt_of[step] == prompt).collect();
            let StoredPrompt { tokens, images, .. } = &*steps[group[0]].prompt;
            let images: Vec<_> = images.iter().map(|png| Screenshot::decode(png).expect("it was made here")).collect();
            let EmbeddedPrompt { inputs_embeds, mut positions, next_position } =
                backbone.embed(tokens, &images, &|_, _| {});
            let (mut sequence_ids, mut replies) = (vec![SHARED_PREFIX; tokens.len()], Vec::new());
            for (sequence_id, step) in (1..).zip(group) {
                // A reply's last token predicts nothing, so it is no input.
                let inputs = &steps[step].reply[..steps[step].reply.len() - 1];
                let first = first_row + 1 + replies.len();
                logit_rows[step] = [first_row].into_iter().chain(first..first + inputs.len()).collect();
                positions.extend(text_positions(next_position, inputs.len()));
                sequence_ids.extend(inputs.iter().map(|_| sequence_id));
                replies.extend(inputs);
            }
            first_row += 1 + replies.len();
            let inputs_embeds = Tensor::cat(vec![inputs_embeds, model.embed(&replies)], 0);
            sequences.push((inputs_embeds, model.layout(&positions, &sequence_ids, tokens.len() - 1)));
        }
        Self { sequences, logit_rows: logit_rows.concat() }
    }

    /// One for each token of the steps' replies.
    fn log_probabilities(
        &self,
        base: &BaseModel,
        steps: &[&Step],
        last_hidden_states: &Tensor<2>,
        temperature: f32,
    ) -> Tensor<1> {
        let model = &base.backbone.language_model;
        let (device, count) = (&model.device, self.logit_rows.len());
        let mut logits = model.logits(&select(last_hidden_states, self.logit_rows.iter().copied())) / temperature;
        if steps.iter().any(|step| step.is_sampled) {
            logits = logits.clone() + upload(grammar_mask(base, steps, logits.dims()), logits.dims(), device);
        }
        let tokens: Vec<i32> = steps.iter().flat_map(|step| &step.reply).map(|&token| token as i32).collect();
        log_softmax(logits, 1)
            .gather(1, Tensor::<2, Int>::from_data(TensorData::new(tokens, [count, 1]), device))
            .reshape([count])
    }
}

fn grammar_mask(BaseModel { grammar, .. }: &BaseModel, steps: &[&Step], [count, vocab_size]: [usize; 2]) -> Vec<f32> {
    let mut mask = vec![0.0; count * vocab_size];
    let mut rows = mask.chunks_mut(vocab_size);
    for step in steps {
        let mut grammar_state = GrammarState::new(step.prompt.max_coordinates);
        for (&token, row) in step.reply.iter().zip(&mut rows).filter(|_| step.is_sampled) {
            row.fill(DISALLOWED_LOGIT);
            grammar.allowed(&grammar_state).for_each(|allowed| row[allowed as usize] = 0.0);
            grammar.advance(&mut grammar_state, token);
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
        let BaseModel { processor, grammar, .. } = &*self.network.base;
        let Processor { tokenizer, chat_template, .. } = processor;
        let example = processor.prompt.example(turn, answer);
        let (turn, answer) = example.ok_or_else(|| Error::Setting("a step's reply names no action".to_owned()))?;
        let mut reply =
            tokenizer.encode(&format!("{}{}", chat_template.before_reply, tokenizer.escape_special_tokens(&answer)))?;
        reply.extend(tokenizer.encode(&chat_template.after_reply)?.first());
        let limit = self.settings.max_reply_tokens();
        if !(2..=limit).contains(&reply.len()) {
            return Err(Error::Setting(format!(
                "a reply has {} tokens, and max_thought_tokens leaves {limit}",
                reply.len()
            )));
        }
        let prompt = self.tokenize(&turn)?;
        let mut grammar_state = GrammarState::new(prompt.max_coordinates);
        reply.iter().for_each(|&token| grammar.advance(&mut grammar_state, token));
        Ok(Step {
            prompt: StoredPrompt::of(&prompt),
            reply,
            thought_tokens: grammar_state.thought_tokens,
            is_sampled: false,
        })
    }

    fn sample(&self, turns: &[&Turn], temperature: f32) -> Result<Vec<Sample<Step>>, Error> {
        let (prompts, sequences) = run_exclusively(|| pollster::block_on(self.generate(turns, temperature, &|_| {})))?;
        let stored: Vec<_> = prompts.iter().map(StoredPrompt::of).collect();
        let samples = sequences.into_iter().zip(turns).map(|(sequence, turn)| Sample {
            decision: self.decision(&sequence, &prompts[sequence.prompt], turn),
            entropy: sequence.entropy / sequence.tokens.len() as f32,
            log_probabilities: sequence.log_probabilities,
            step: Step {
                prompt: stored[sequence.prompt].clone(),
                reply: sequence.tokens,
                thought_tokens: sequence.grammar_state.thought_tokens,
                is_sampled: true,
            },
        });
        Ok(samples.collect())
    }

    fn token_counts(Step { prompt, reply, thought_tokens, .. }: &Step) -> TokenCounts {
        let (prompt_tokens, action_tokens) = (prompt.tokens.len(), reply.len() - thought_tokens);
        TokenCounts { prompt_hash: prompt.fingerprint, prompt_tokens, reasoning_tokens: *thought_tokens, action_tokens }
    }

    fn log_probabilities(Network { base, adapter }: &Network, steps: &[&Step], temperature: f32) -> Tensor<1> {
        run_exclusively(|| {
            let batch = Batch::new(base, steps);
            let forward = |(inputs_embeds, layout): &(Tensor<2>, SequenceLayout)| {
                base.backbone.language_model.forward(inputs_embeds.clone(), layout, adapter, |_, _| {})
            };
            batch.log_probabilities(
                base,
                steps,
                &Tensor::cat(batch.sequences.iter().map(forward).collect(), 0),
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
        run_exclusively(|| {
            let batch = Batch::new(&network.base, steps);
            let loss = |last_hidden_states: &Tensor<2>| {
                loss(batch.log_probabilities(&network.base, steps, last_hidden_states, temperature))
            };
            gradient_checkpointing::backward(
                &network.base.backbone.language_model,
                &network.adapter,
                &batch.sequences,
                loss,
            )
        })
    }

    fn reference_network(&self, initial: Network) -> Network {
        if self.reference_is_base { Network { adapter: Adapter::default(), ..initial } } else { initial }
    }
}
