//! From a turn to the tokens and pictures that a model reads.

mod chat;
mod patches;
mod resizing;
mod vocabulary;

use std::cell::Cell;
use std::hash::{DefaultHasher, Hash, Hasher};

pub use chat::Chat;
pub use patches::Patching;
pub use resizing::resize;
use tapwright_agent::{Message, Part, Prompt, Screenshot, Turn};
pub use vocabulary::Vocabulary;

use super::Settings;
use super::files::problem;
use super::network::Vision;
use crate::Error;

/// No text has more bytes for each token, so a longer one need not be tokenised to see that it does not fit.
const MOST_BYTES_A_TOKEN: usize = 32;

type Fitted = (Vec<Message>, Vec<String>, Vec<u32>);

pub struct Asker {
    pub chat: Chat,
    pub vocabulary: Vocabulary,
    pub prompt: Prompt,
    /// Of a prompt's tokens.
    limit: usize,
}

/// A prompt.
pub struct Question {
    pub tokens: Vec<u32>,
    pub pictures: Vec<Screenshot>,
    /// What it leaves out.
    pub warnings: Vec<String>,
    /// The largest x and y of a reply.
    pub largest_point: [u32; 2],
    /// The same for questions that are the same.
    pub fingerprint: u64,
}

impl Asker {
    /// `context` is the most tokens that the model reads and writes together.
    pub fn new(chat: Chat, vocabulary: Vocabulary, settings: &Settings, context: usize) -> Result<Self, Error> {
        let mut prompt = Prompt::default();
        (prompt.profile, prompt.system, prompt.text_only) =
            (settings.profile, settings.system_prompt.clone(), settings.text_only);
        prompt.coordinates = settings.coordinates;
        // The model's own scaling is the only one.
        prompt.max_pixels = Some(u32::MAX);
        let room = context.checked_sub(settings.longest_reply());
        let too_long =
            || Error::Setting(format!("a reply of that length leaves no room in the model's {context} tokens"));
        Ok(Self { chat, vocabulary, prompt, limit: room.ok_or_else(too_long)?.min(settings.max_prompt_tokens) })
    }

    /// The messages for `turn` that fit, what they leave out, and their tokens.
    pub fn messages(&self, turn: &Turn, vision: &dyn Vision) -> Result<Fitted, Error> {
        if turn.instruction.trim().is_empty() {
            return Err(Error::EmptyTask);
        }
        let latest = Cell::new(None);
        let fit = |messages: &[Message]| {
            let bytes: usize =
                parts(messages).map(|part| if let Part::Text(text) = part { text.len() } else { 0 }).sum();
            let tokens = (bytes / MOST_BYTES_A_TOKEN <= self.limit).then(|| self.tokens(messages, vision));
            // Another error than the length shows below.
            let fits = tokens.as_ref().is_some_and(|it| it.as_ref().map_or(true, |it| it.len() <= self.limit));
            latest.set(tokens);
            fits
        };
        let (messages, warnings) = self.prompt.fitting(turn, fit).ok_or(Error::LongPrompt { limit: self.limit })?;
        // A prompt that is whole was the only one tried.
        let tokens = latest.take().filter(|_| warnings.is_empty()).unwrap_or_else(|| self.tokens(&messages, vision))?;
        Ok((messages, warnings, tokens))
    }

    pub fn question(&self, turn: &Turn, vision: &dyn Vision) -> Result<Question, Error> {
        let (messages, warnings, tokens) = self.messages(turn, vision)?;
        let pictures: Vec<_> = pictures(&messages).cloned().collect();
        let mut hasher = DefaultHasher::new();
        let largest_point = self.prompt.largest_point(&turn.observation);
        (&tokens, Vec::from_iter(pictures.iter().map(Screenshot::rgb))).hash(&mut hasher);
        Ok(Question { tokens, pictures, warnings, largest_point, fingerprint: hasher.finish() })
    }

    fn tokens(&self, messages: &[Message], vision: &dyn Vision) -> Result<Vec<u32>, Error> {
        let text = self.chat.render(&Chat::as_json(messages, |text| self.vocabulary.as_text(text)), true)?;
        if text.matches(vision.placeholder()).count() != pictures(messages).count() {
            return Err(problem(
                "the chat template",
                format_args!("does not write {} for each picture", vision.placeholder()),
            ));
        }
        let expansions = pictures(messages).map(|picture| vision.expansion(picture.size())).chain([String::new()]);
        let expanded: String = text
            .split(vision.placeholder())
            .zip(expansions)
            .map(|(text, picture)| text.to_owned() + &picture)
            .collect();
        self.vocabulary.encode(&expanded)
    }
}

fn parts(messages: &[Message]) -> impl Iterator<Item = &Part> {
    messages.iter().flat_map(|message| &message.parts)
}

fn pictures(messages: &[Message]) -> impl Iterator<Item = &Screenshot> {
    parts(messages).filter_map(|part| if let Part::Image(picture) = part { Some(picture) } else { None })
}
