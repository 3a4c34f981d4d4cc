//! How turns are shown to a model outside this program, and how its replies are read.

use anyhow::{Result, ensure};
use tapwright_agent::{Completion, Decision, Observation, Prompt};
use tapwright_screen::{Format, Options};

use crate::error::UsageError;

/// A prompt, with the format of the screen beside it.
#[derive(Clone, Debug, Default)]
pub struct View {
    /// Builds the messages, and says what the coordinates of a reply count.
    pub prompt: Prompt,
    /// If unset, the screen is the list that the prompt shows.
    pub format: Option<Format>,
}

impl View {
    /// No model writes as much, and an episode keeps all of its replies.
    pub const MAX_REPLY_BYTES: usize = 1 << 20;

    /// The pruned screen.
    pub fn screen(&self, observation: &Observation) -> String {
        match self.format {
            Some(format) => observation.dump.render(format, &Options::default()),
            None => self.prompt.screen(observation),
        }
    }

    /// Refuses a reply that is over the limit.
    pub fn check_reply(reply: &str) -> Result<()> {
        let too_long = || format!("the reply has {} bytes, and the limit is {}", reply.len(), Self::MAX_REPLY_BYTES);
        ensure!(reply.len() <= Self::MAX_REPLY_BYTES, UsageError::new(too_long()));
        Ok(())
    }

    /// What `reply` decides on that screen. One that names no action is no error, but an unreadable action.
    pub fn decision(&self, reply: &str, observation: &Observation) -> Result<Decision> {
        Self::check_reply(reply)?;
        Ok(self.prompt.decision(&Completion::new(reply), observation))
    }
}
