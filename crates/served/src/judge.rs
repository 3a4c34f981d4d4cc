//! A served model as the judge of episodes that no checker can score.
//!
//! As in MobileRL, it reads the task, each screen's elements and each action (`prompt`), sees all screenshots marked
//! and joined into one image (`contact_sheet`), and ends its analysis with a 0 or a 1 (`verdict`).

mod contact_sheet;
mod drawing;
mod prompt;
mod verdict;

use std::time::Duration;

use serde_json::json;
use tapwright_agent::{Completion, Episode, Fault, Message, Role};

use crate::{Endpoint, Settings};

/// Room for an entry on each of 50 steps, after a reasoning model's thought.
const MAX_TOKENS: u32 = 8192;
const REMINDER: &str = "Now give your verdict alone: <ans>1</ans> if the task was fulfilled, or <ans>0</ans> if not.";

/// Asks a served vision model whether an episode fulfilled its task.
#[derive(Clone, Debug)]
pub struct Judge {
    endpoint: Endpoint,
}

impl Judge {
    /// The longer side of the screenshots that an episode should keep for the judge.
    pub const IMAGE_SIDE: u32 = 1024;

    /// The server is not asked yet.
    pub fn new(endpoint: Endpoint) -> Self {
        Self { endpoint }
    }

    /// Whether the task was completed fully and correctly. This blocks.
    ///
    /// Every failure is a [`Fault::Verdict`], and so is a reply without a clear verdict: neither counts as a no.
    pub fn verdict(&self, episode: &Episode) -> Result<bool, Fault> {
        let mut messages = vec![
            Message::new(Role::System, None, prompt::INSTRUCTIONS),
            Message::new(Role::User, contact_sheet::draw(episode, Self::IMAGE_SIDE), prompt::transcript(episode)),
        ];
        let first = self.ask(&messages)?;
        if let Ok(verdict) = verdict::read(&first) {
            return Ok(verdict);
        }
        // Far cheaper than playing the episode again.
        messages.extend([Message::new(Role::Assistant, None, first.text), Message::new(Role::User, None, REMINDER)]);
        let second = self.ask(&messages)?;
        verdict::read(&second).map_err(|cause| {
            Fault::Verdict(format!("the reply of {} {cause}: \"{}\"", self.endpoint, self.endpoint.quote(&second.text)))
        })
    }

    fn ask(&self, messages: &[Message]) -> Result<Completion, Fault> {
        let parameters = vec![("temperature", json!(0.0)), ("max_tokens", json!(MAX_TOKENS))];
        let time_limit = Duration::from_secs(Settings::default().time_limit);
        self.endpoint
            .complete_whole(messages, parameters, time_limit)
            .map_err(|error| Fault::Verdict(error.to_string()))
    }
}
