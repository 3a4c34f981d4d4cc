//! Turns a turn into a tokenized prompt, as a processor does in `transformers`.

mod chat_template;
mod tokenizer;

use std::cell::Cell;
use std::hash::{DefaultHasher, Hash, Hasher};

pub use self::tokenizer::Tokenizer;
pub use chat_template::ChatTemplate;
use tapwright_agent::{Message, Part, Prompt, Screenshot, Turn};

use super::files::problem;
use super::image::ImageProcessor;
use super::settings::Settings;
use crate::Error;

/// No text has more bytes for each token, so a longer one need not be tokenised to see that it does not fit.
const MAX_BYTES_PER_TOKEN: usize = 32;

type Truncated = (Vec<Message>, Vec<String>, Vec<u32>);

pub struct Processor {
    pub chat_template: ChatTemplate,
    pub tokenizer: Tokenizer,
    pub image_processor: Box<dyn ImageProcessor>,
    pub prompt: Prompt,
    max_prompt_tokens: usize,
}

pub struct TokenizedPrompt {
    pub tokens: Vec<u32>,
    pub images: Vec<Screenshot>,
    /// What was truncated.
    pub warnings: Vec<String>,
    /// The largest x and y of a reply.
    pub max_coordinates: [u32; 2],
    /// Equal for equal prompts.
    pub fingerprint: u64,
}

impl Processor {
    /// `context_length` is the model's context length.
    pub fn new(
        chat_template: ChatTemplate,
        tokenizer: Tokenizer,
        image_processor: Box<dyn ImageProcessor>,
        settings: &Settings,
        context_length: usize,
    ) -> Result<Self, Error> {
        let mut prompt = Prompt::default();
        (prompt.profile, prompt.system, prompt.text_only) =
            (settings.profile, settings.system_prompt.clone(), settings.text_only);
        (prompt.coordinates, prompt.grid) = (settings.coordinates, image_processor.patch_grid());
        // Only the image processor resizes.
        prompt.max_pixels = Some(u32::MAX);
        let room = context_length.checked_sub(settings.max_reply_tokens());
        let too_long =
            || Error::Setting(format!("a reply of that length leaves no room in the model's {context_length} tokens"));
        Ok(Self {
            chat_template,
            tokenizer,
            image_processor,
            prompt,
            max_prompt_tokens: room.ok_or_else(too_long)?.min(settings.max_prompt_tokens),
        })
    }

    /// The messages for `turn`, truncated to fit; a warning for each truncation; and their tokens.
    pub fn messages(&self, turn: &Turn) -> Result<Truncated, Error> {
        if turn.instruction.trim().is_empty() {
            return Err(Error::EmptyTask);
        }
        let latest = Cell::new(None);
        let fit = |messages: &[Message]| {
            let bytes: usize =
                parts(messages).map(|part| if let Part::Text(text) = part { text.len() } else { 0 }).sum();
            let tokens = (bytes / MAX_BYTES_PER_TOKEN <= self.max_prompt_tokens).then(|| self.tokenize(messages));
            // Another error than the length shows below.
            let fits =
                tokens.as_ref().is_some_and(|it| it.as_ref().map_or(true, |it| it.len() <= self.max_prompt_tokens));
            latest.set(tokens);
            fits
        };
        let (messages, warnings) =
            self.prompt.truncated_messages(turn, fit).ok_or(Error::LongPrompt { limit: self.max_prompt_tokens })?;
        // A prompt that is whole was the only one tried.
        let tokens = latest.take().filter(|_| warnings.is_empty()).unwrap_or_else(|| self.tokenize(&messages))?;
        Ok((messages, warnings, tokens))
    }

    pub fn process(&self, turn: &Turn) -> Result<TokenizedPrompt, Error> {
        let (messages, warnings, tokens) = self.messages(turn)?;
        let images: Vec<_> = images(&messages).cloned().collect();
        let mut hasher = DefaultHasher::new();
        let max_coordinates = self.prompt.max_coordinates(&turn.observation);
        (&tokens, Vec::from_iter(images.iter().map(Screenshot::rgb))).hash(&mut hasher);
        Ok(TokenizedPrompt { tokens, images, warnings, max_coordinates, fingerprint: hasher.finish() })
    }

    fn tokenize(&self, messages: &[Message]) -> Result<Vec<u32>, Error> {
        let text = self
            .chat_template
            .render(&ChatTemplate::as_json(messages, |text| self.tokenizer.escape_special_tokens(text)), true)?;
        let image_token = self.image_processor.image_token();
        if text.matches(image_token).count() != images(messages).count() {
            return Err(problem("the chat template", format_args!("does not write {image_token} for each picture")));
        }
        let expansions =
            images(messages).map(|image| self.image_processor.expand_image_token(image.size())).chain([String::new()]);
        let expanded: String =
            text.split(image_token).zip(expansions).map(|(text, image)| text.to_owned() + &image).collect();
        self.tokenizer.encode(&expanded)
    }
}

fn parts(messages: &[Message]) -> impl Iterator<Item = &Part> {
    messages.iter().flat_map(|message| &message.parts)
}

fn images(messages: &[Message]) -> impl Iterator<Item = &Screenshot> {
    parts(messages).filter_map(|part| if let Part::Image(image) = part { Some(image) } else { None })
}
