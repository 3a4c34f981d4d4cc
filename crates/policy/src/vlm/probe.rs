//! What a model reads and writes without the reply grammar, to compare it with `transformers`.

use std::time::Instant;

use serde_json::Value;
use tapwright_agent::{Screenshot, Turn};

use super::Vlm;
use super::cores::in_turn;
use super::prompt::Chat;
use super::writing::{Draft, Writer};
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
    /// Writes the likeliest token `length` times, whatever the tokens are.
    pub fn trace_greedy(&self, turn: &Turn, length: usize) -> Result<GreedyTrace, Error> {
        let (asker, backbone) = (&self.network.model.asker, &self.network.model.backbone);
        backbone.forget_pictures();
        in_turn(|| {
            let (start, question) = (Instant::now(), self.question(turn)?);
            let (mut writer, mut draft) =
                (Writer::read(&self.network, &[&question], &|_| {}), Draft::new(0, &question, 0));
            let (mut logits, mut seconds) = (Vec::new(), Vec::new());
            for _ in 0..length {
                let next = pollster::block_on(writer.logits(&[(0, &mut draft)]))?;
                draft
                    .tokens
                    .extend((0..).zip(&next).reduce(|best, it| if it.1 > best.1 { it } else { best }).map(|it| it.0));
                logits.extend(next);
                seconds.push(start.elapsed().as_secs_f64());
            }
            Ok(GreedyTrace {
                messages: Chat::as_json(&asker.messages(turn, &*backbone.vision)?.0, |text| {
                    asker.vocabulary.as_text(text)
                }),
                pixel_values: question.pictures.iter().flat_map(|picture| backbone.vision.patches(picture)).collect(),
                images: question.pictures,
                input_ids: question.tokens,
                output_ids: draft.tokens,
                logits,
                seconds,
            })
        })
    }
}
