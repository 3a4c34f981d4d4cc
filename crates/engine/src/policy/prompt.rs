//! What shapes a language model's prompt, whether it is served or runs here.

use std::path::PathBuf;

use anyhow::Result;
use tapwright_agent::{Coordinates, Profile, Prompt};

use crate::error::{UsageError, check_range};
use crate::files::read_text;

/// Changes to the prompt. What is left unset comes from the profile, or from what the model was trained with.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PromptConfig {
    /// The prompt's layout.
    pub profile: Option<Profile>,
    /// The coordinate space of boxes and points, in the prompt and in replies.
    pub coordinates: Option<Coordinates>,
    /// A text file that replaces the profile's system prompt.
    pub system_prompt: Option<PathBuf>,
    /// The same as a text, where there is no file.
    pub system_text: Option<String>,
    /// Shows the model no screenshots.
    pub text_only: bool,
    /// Larger screenshots are scaled down.
    pub max_pixels: Option<u32>,
}

impl PromptConfig {
    /// The prompt itself, with the system prompt read from its file.
    pub fn prompt(&self) -> Result<Prompt> {
        self.check()?;
        let mut prompt = Prompt::default();
        (prompt.profile, prompt.system) = (self.profile.unwrap_or_default(), self.read_system_prompt()?);
        (prompt.text_only, prompt.max_pixels) = (self.text_only, self.max_pixels);
        prompt.coordinates = self.coordinates;
        Ok(prompt)
    }

    pub(crate) fn check(&self) -> Result<(), UsageError> {
        check_range("max_pixels", self.max_pixels, 1..=u32::MAX)
    }

    pub(crate) fn read_system_prompt(&self) -> Result<Option<String>> {
        // Editors differ in whether they end a file with a newline.
        let of_file = self.system_prompt.as_deref().map(read_text).transpose()?;
        Ok(of_file.map(|text| text.trim_end().to_owned()).or_else(|| self.system_text.clone()))
    }
}
