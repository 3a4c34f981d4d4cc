//! How a pretrained model is asked, and how its weights are held.

use serde::{Deserialize, Serialize};
use tapwright_agent::{Coordinates, Profile};

use super::files::{ModelFiles, config, json, peft, typed};
use super::grammar::CALL_TOKENS;
use crate::Error;

/// Beside an adapter or a merged model: the settings that it was trained with.
pub const FILE: &str = "tapwright.json";
/// Version 1 has no `coordinates`, and means the profile's.
const VERSION: u32 = 2;

/// How turns are put to a pretrained model. A trained one should be asked as it was in training.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Settings {
    /// The prompt's layout.
    pub profile: Profile,
    /// What boxes and points count; `None` for [the model's default](Settings::resolved).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub coordinates: Option<Coordinates>,
    /// Takes the place of the profile's system prompt.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub system_prompt: Option<String>,
    /// Leaves out all pictures.
    pub text_only: bool,
    /// The most pixels that the model reads of one screenshot. The default of 500,000 is MobileRL's, and is one tile
    /// for SmolVLM, which never takes less.
    pub max_pixels: u32,
    /// A longer prompt is shortened, as is one that the model's context cannot hold. The default is the paper's.
    pub max_prompt_tokens: usize,
    /// After so many tokens the model must end its reasoning, and give its call.
    pub max_thought_tokens: usize,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            profile: Profile::General,
            coordinates: None,
            system_prompt: None,
            text_only: false,
            max_pixels: 500_000,
            max_prompt_tokens: 16_384,
            max_thought_tokens: 128,
        }
    }
}

#[derive(Serialize, Deserialize)]
struct File<T> {
    version: u32,
    settings: T,
}

impl Settings {
    /// Finds the first value that cannot work.
    pub fn check(&self) -> Result<(), Error> {
        let zeros = [("max_pixels", self.max_pixels == 0), ("max_prompt_tokens", self.max_prompt_tokens == 0)];
        zeros.iter().find(|it| it.1).map_or(Ok(()), |(key, _)| Err(Error::Setting(format!("{key} must be 1 or more"))))
    }

    /// Those that the model or its adapter was trained with, or else the defaults.
    pub fn of(files: &dyn ModelFiles) -> Result<Self, Error> {
        match json::<File<serde_json::Value>>(files, FILE)? {
            None => Ok(Self::default()),
            Some(File { version, .. }) if version > VERSION => Err(Error::TooNew { file: FILE, version }),
            Some(File { settings, .. }) => typed(FILE, &settings),
        }
    }

    /// These settings with their coordinates stated.
    ///
    /// By default those are the profile's. But a Qwen2.5-VL that has neither an adapter nor stored settings counts in
    /// pixels of the picture as it sees it, unless a released checkpoint's profile is chosen or it sees no picture.
    pub fn resolved(&self, files: &dyn ModelFiles) -> Result<Self, Error> {
        let is_tuned = [FILE, peft::CONFIG].iter().any(|file| files.size(file).is_some());
        let has_its_own = self.profile == Profile::General && !self.text_only && !is_tuned && config::is_qwen(files)?;
        let default = if has_its_own { Coordinates::ImagePixels } else { self.profile.coordinates() };
        Ok(Self { coordinates: self.coordinates.or(Some(default)), ..self.clone() })
    }

    /// In tokens.
    pub(super) fn longest_reply(&self) -> usize {
        self.max_thought_tokens.saturating_add(CALL_TOKENS)
    }

    #[cfg(feature = "native")]
    pub(super) fn to_file(&self) -> Vec<u8> {
        serde_json::to_vec_pretty(&File { version: VERSION, settings: self }).expect("settings are plain data")
    }
}

/// How the weights are held.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Precision {
    /// Every weight keeps its value. The CPU computes in f32; a GPU multiplies in bf16 if it and the weights have that.
    #[default]
    Stored,
    /// The matrices are rounded to 8 bits, with one scale for each output, as in the page. The arithmetic is f32.
    Int8,
}
