//! Records an unconstrained generation, to compare it with `transformers`.

use std::time::Instant;

use serde_json::Value;
use tapwright_agent::{Screenshot, Turn};

use super::generation::{Generator, Sequence};
use super::model::BaseModel;
use super::policy::Vlm;
use super::processor::ChatTemplate;
use super::threads::run_exclusively;
use crate::Error;

/// The inputs and outputs of [`Vlm::trace_greedy`], to compare with those of `transformers`.
pub struct GreedyTrace {
    /// The chat, in the form that `apply_chat_template` takes.
    pub messages: Value,
    /// The images of the prompt, before any resizing.
    pub images: Vec<Screenshot>,
    /// The tokens of the prompt.
    pub input_ids: Vec<u32>,
    /// The vision tower's input for all images, patch by patch.
    pub pixel_values: Vec<f32>,
    /// The generated tokens.
    pub output_ids: Vec<u32>,
    /// The logits of each generated token, concatenated.
    pub logits: Vec<f32>,
    /// When each token was generated, counted from the start of the call.
    pub seconds: Vec<f64>,
}

impl Vlm {
    /// Decodes `length` tokens greedily and without constraints, and records the inputs, the logits and the times.
    pub fn trace_greedy(&self, turn: &Turn, length: usize) -> Result<GreedyTrace, Error> {
        let BaseModel { processor, backbone, .. } = &*self.network.base;
        backbone.clear_image_cache();
        run_exclusively(|| {
            let (start, prompts) = (Instant::now(), [self.tokenize(turn)?]);
            let mut generator = Generator::prefill(&self.network, &prompts, &|_| {});
            let (mut sequence, mut logits, mut seconds) = (Sequence::new(&prompts, 0, 0), Vec::new(), Vec::new());
            for _ in 0..length {
                let next = pollster::block_on(generator.decode(&[(0, &mut sequence)]))?;
                let argmax = (0..).zip(&next).reduce(|best, other| if other.1 > best.1 { other } else { best });
                sequence.tokens.extend(argmax.map(|(token, _)| token));
                logits.extend(next);
                seconds.push(start.elapsed().as_secs_f64());
            }
            let ([prompt], messages) = (prompts, processor.messages(turn)?.0);
            Ok(GreedyTrace {
                messages: ChatTemplate::as_json(&messages, |text| processor.tokenizer.escape_special_tokens(text)),
                pixel_values: prompt
                    .images
                    .iter()
                    .flat_map(|image| processor.image_processor.pixel_values(image))
                    .collect(),
                images: prompt.images,
                input_ids: prompt.tokens,
                output_ids: sequence.tokens,
                logits,
                seconds,
            })
        })
    }
}
