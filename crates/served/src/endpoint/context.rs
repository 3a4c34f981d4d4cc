//! Prompts that outgrow the model's context.
//!
//! vLLM, SGLang and llama.cpp refuse them. Ollama drops the oldest messages without a word, and the first of those
//! holds the task. No tokenizer is at hand, so a prompt is shortened in stages until the server has room for it.

use std::time::Duration;

use serde_json::Value;
use tapwright_agent::{Completion, Message, Part, Prompt, Role, Turn};

use super::Endpoint;
use super::retry::Reply;
use crate::Error;
use crate::wire::{Parameters, Request};

/// What Ollama counts for an image when it decides what to drop.
const IMAGE_TOKENS: usize = 768;
/// Bounds on a message's average, under any usual tokenizer. English prose has about 4.
const MOST_CHARS_PER_TOKEN: usize = 6;
const FEWEST_BYTES_PER_TOKEN: usize = 2;
/// A reply that breaks off before this many tokens, and before its limit, was left too little of the context.
const ROOM_FOR_REPLY: usize = 1024;
/// For the remark that tells a model what was left out.
const REMARK_BYTES: usize = 100;
const FOR_OLLAMA: &str = "for Ollama, set OLLAMA_CONTEXT_LENGTH";

/// What a response tells of its tokens. A count that it lacks is 0.
pub struct Usage {
    prompt: usize,
    completion: usize,
    ran_out: bool,
    is_ollama: bool,
}

impl Usage {
    pub fn of(response: &Value) -> Self {
        let count = |name: &str| response["usage"][name].as_u64().unwrap_or(0) as usize;
        Self {
            prompt: count("prompt_tokens"),
            completion: count("completion_tokens"),
            ran_out: response["choices"][0]["finish_reason"] == "length",
            is_ollama: response["system_fingerprint"] == "fp_ollama",
        }
    }

    /// Whether the server has counted fewer tokens than the text of `messages` can have.
    fn is_too_low_for(&self, messages: &[Message]) -> bool {
        let chars: usize = messages.iter().flat_map(texts).map(|text| text.chars().count()).sum();
        (1..chars / MOST_CHARS_PER_TOKEN).contains(&self.prompt)
    }
}

impl Endpoint {
    /// The model's reply to `turn`. If the context is too short, the oldest steps are left out, and then the end of the
    /// screen's list. The task always stays.
    pub(crate) fn complete_turn(
        &self,
        prompt: &Prompt,
        turn: &Turn,
        parameters: &Parameters,
        time_limit: Duration,
    ) -> Result<Completion, Error> {
        let (mut messages, mut shorter) = (prompt.messages(turn), None);
        let limit = parameters.iter().find(|(name, _)| *name == "max_tokens").and_then(|(_, limit)| limit.as_u64());
        let room = limit.map_or(ROOM_FOR_REPLY, |limit| ROOM_FOR_REPLY.min(limit as usize));
        loop {
            let outcome = self.reply(&Request::new(&messages, parameters.clone()), time_limit);
            let is_too_long = match &outcome {
                Ok(Reply { usage, .. }) => {
                    usage.ran_out && (1..room).contains(&usage.completion)
                        || usage.is_ollama && self.may_have_overflowed(usage, &messages, time_limit)
                }
                Err(refusal) => refusal.is_too_long,
            };
            let size = size(&messages);
            let next = is_too_long.then(|| {
                let shorter = shorter.get_or_insert_with(|| shortened(prompt, turn, size));
                shorter.find(|(shorter, _)| self::size(shorter) < size)
            });
            let Some((shorter, left_out)) = next.flatten() else {
                return Ok(self.checked(outcome.map_err(|refusal| refusal.error)?, &messages));
            };
            self.tell_once(format!(
                "the model's context is too short, so prompts leave out {left_out}; serve it with a longer one \
                 ({FOR_OLLAMA})"
            ));
            messages = shorter;
        }
    }

    /// The model's reply to `messages`, which are sent whole. It is an error if Ollama may have cut them.
    pub(crate) fn complete_whole(
        &self,
        messages: &[Message],
        parameters: Parameters,
        time_limit: Duration,
    ) -> Result<Completion, Error> {
        let reply = self.reply(&Request::new(messages, parameters), time_limit).map_err(|refusal| refusal.error)?;
        if reply.usage.is_ollama && self.may_have_overflowed(&reply.usage, messages, time_limit) {
            return Err(
                self.error(format!("the prompt fills the model's context; serve it with a longer one ({FOR_OLLAMA})"))
            );
        }
        Ok(self.checked(reply, messages))
    }

    /// Only a warning, since a gateway may hide the server's kind, but may also count in its own way.
    fn checked(&self, Reply { completion, usage }: Reply, messages: &[Message]) -> Completion {
        if usage.is_too_low_for(messages) {
            self.tell_once(format!(
                "the server counts far fewer tokens than a prompt has, so it has dropped a part, and maybe the task; \
                 serve the model with a longer context ({FOR_OLLAMA})"
            ));
        }
        completion
    }

    /// Ollama counts only what it has kept. So it may have dropped a message if one more would not have fitted.
    fn may_have_overflowed(&self, usage: &Usage, messages: &[Message], time_limit: Duration) -> bool {
        let earlier = messages.iter().rev().skip(1).filter(|message| message.role != Role::System);
        let longest = earlier.map(|message| text_bytes(message) / FEWEST_BYTES_PER_TOKEN).max();
        let dropped = longest.map_or(0, |longest| longest + IMAGE_TOKENS * messages.iter().map(images).sum::<usize>());
        let is_full = |context| usage.prompt + dropped.max(usage.completion) >= context;
        usage.is_too_low_for(messages) || self.ollama_context(time_limit).is_some_and(is_full)
    }

    /// Asked each time, since Ollama may load the model anew with another context.
    fn ollama_context(&self, time_limit: Duration) -> Option<usize> {
        let loaded = self.shared.connection.exchange("../api/ps", None, time_limit).ok()?;
        let is_it = |model: &&Value| model["name"].as_str().is_some_and(|name| self.is_listed_as(name));
        let context = loaded["models"].as_array()?.iter().find(is_it)?["context_length"].as_u64()?;
        (context > 0).then_some(context as usize)
    }
}

/// Ever shorter messages for `turn`, whose whole prompt has the size `whole`. Each comes with what it leaves out.
fn shortened(prompt: &Prompt, turn: &Turn, whole: usize) -> impl Iterator<Item = (Vec<Message>, &'static str)> {
    let mut alone = Turn::new(&turn.instruction, turn.observation.clone());
    alone.apps.clone_from(&turn.apps);
    let first_step = prompt.messages(&alone);
    let present = size(&first_step) + REMARK_BYTES;
    let own_text: usize = first_step.iter().filter(|it| it.role != Role::System).map(text_bytes).sum();
    let past = whole.saturating_sub(present);
    let of_steps = [past / 2, past / 4, 0].map(|kept| (present + kept, "their oldest steps"));
    let of_list = [2, 4, 6, 7].map(|eighths| (present - own_text * eighths / 8, "the end of the screen's list"));
    of_steps.into_iter().chain(of_list).filter_map(move |(most, left_out)| {
        Some((prompt.truncated_messages(turn, |messages| size(messages) <= most)?.0, left_out))
    })
}

/// In bytes, with an image as the text of as many tokens.
fn size(messages: &[Message]) -> usize {
    messages.iter().map(|message| text_bytes(message) + 4 * IMAGE_TOKENS * images(message)).sum()
}

fn texts(message: &Message) -> impl Iterator<Item = &String> {
    message.parts.iter().filter_map(|part| if let Part::Text(text) = part { Some(text) } else { None })
}

fn text_bytes(message: &Message) -> usize {
    texts(message).map(String::len).sum()
}

fn images(message: &Message) -> usize {
    message.parts.iter().filter(|part| matches!(part, Part::Image(_))).count()
}
