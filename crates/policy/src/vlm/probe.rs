//! What a model reads and writes without the reply grammar, to compare it with `transformers`.

use std::time::Instant;

use serde_json::Value;
use tapwright_agent::{Screenshot, Turn};

use super::Vlm;
use super::cores::in_turn;
use super::prompt::Chat;
use super::writing::{Draft, Writer};
use crate::Error;

/// See [`Vlm::probe`].
#[doc(hidden)]
pub struct Probe {
    /// As `apply_chat_template` takes them.
    pub messages: Value,
    pub pictures: Vec<Screenshot>,
    pub prompt: Vec<u32>,
    /// Of all pictures, patch by patch.
    pub pixels: Vec<f32>,
    pub reply: Vec<u32>,
    /// Those before each token of the reply, one after the other.
    pub logits: Vec<f32>,
    /// When each token was there, counted from the turn.
    pub seconds: Vec<f64>,
}

impl Vlm {
    /// Writes the likeliest token `length` times, whatever the tokens are.
    #[doc(hidden)]
    pub fn probe(&self, turn: &Turn, length: usize) -> Result<Probe, Error> {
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
            Ok(Probe {
                messages: Chat::as_json(&asker.messages(turn, &*backbone.vision)?.0, |text| {
                    asker.vocabulary.as_text(text)
                }),
                pixels: question.pictures.iter().flat_map(|picture| backbone.vision.patches(picture)).collect(),
                pictures: question.pictures,
                prompt: question.tokens,
                reply: draft.tokens,
                logits,
                seconds,
            })
        })
    }
}
