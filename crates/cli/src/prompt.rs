//! The flags that shape a language model's prompt, whether it is served or runs here.

use std::path::PathBuf;

use anyhow::Result;
use tapwright_agent::{Coordinates, Profile, Prompt};

use crate::input::read_text;

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Prompts of served and pretrained models")]
pub struct PromptFlags {
    /// The prompt's layout: `general`, `mobilerl` (MobileRL-9B) or `autoglm` (AutoGLM-Phone) [default: general, or what
    /// the model was trained with here]
    #[arg(long, value_name = "NAME")]
    pub profile: Option<Profile>,
    /// What boxes and points count, in the prompt and in replies: `thousandths`, `image-pixels` (of the screenshot as
    /// the model sees it) or `screen-pixels` [default: the profile's thousandths, but image-pixels for an untuned
    /// Qwen2.5-VL, or what the model was trained with here]
    #[arg(long, value_name = "SPACE")]
    pub coordinates: Option<Coordinates>,
    /// A text file that replaces the profile's system prompt
    #[arg(long, value_name = "FILE")]
    system_prompt: Option<PathBuf>,
    /// Show the model no screenshots
    #[arg(long)]
    pub text_only: bool,
    /// Larger screenshots are scaled down [default: the profile's, but 500000 for a pretrained model]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub max_pixels: Option<u32>,
}

impl PromptFlags {
    pub fn prompt(&self) -> Result<Prompt> {
        let mut prompt = Prompt::default();
        (prompt.profile, prompt.system) = (self.profile.unwrap_or_default(), self.system_prompt()?);
        (prompt.text_only, prompt.max_pixels) = (self.text_only, self.max_pixels);
        prompt.coordinates = self.coordinates;
        Ok(prompt)
    }

    pub fn system_prompt(&self) -> Result<Option<String>> {
        // Editors differ in whether they end a file with a newline.
        self.system_prompt.as_deref().map(|file| Ok(read_text(file)?.trim_end().to_owned())).transpose()
    }
}
