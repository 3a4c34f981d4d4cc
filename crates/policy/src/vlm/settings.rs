//! How a pretrained model is prompted.

use serde::{Deserialize, Serialize};
use tapwright_agent::{Coordinates, Profile};

use super::architectures;
use super::constrained_decoding::MAX_CALL_TOKENS;
use super::files::config::{self, ADAPTER_CONFIG, ConfigFile, SETTINGS};
use super::files::{ModelFiles, json, typed};
use crate::Error;

/// Version 1 has no `coordinates`, and means the profile's.
const VERSION: u32 = 2;

/// How a pretrained model is prompted. A fine-tuned one should be prompted as it was in training.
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
    /// Leaves out all images.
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
        match json::<File<serde_json::Value>>(files, SETTINGS)? {
            None => Ok(Self::default()),
            Some(File { version, .. }) if version > VERSION => Err(Error::TooNew { file: SETTINGS, version }),
            Some(File { settings, .. }) => typed(SETTINGS, &settings),
        }
    }

    /// These settings with their coordinates stated.
    ///
    /// By default those are the profile's. But a model with neither an adapter nor stored settings keeps those that its
    /// architecture was pretrained with (pixels of the resized image for Qwen2.5-VL), unless a released checkpoint's
    /// profile is chosen or it sees no image.
    pub fn resolved(&self, files: &dyn ModelFiles) -> Result<Self, Error> {
        let is_tuned = [SETTINGS, ADAPTER_CONFIG].iter().any(|file| files.size(file).is_some());
        let mut default = self.profile.coordinates();
        if self.profile == Profile::General && !self.text_only && !is_tuned {
            // A model that is missing or unsupported is refused when it is loaded.
            let architecture = json(files, config::FILE)?.and_then(|all| architectures::select(&ConfigFile(all)).ok());
            default = architecture.and_then(|architecture| architecture.coordinates).unwrap_or(default);
        }
        Ok(Self { coordinates: self.coordinates.or(Some(default)), ..self.clone() })
    }

    pub(super) fn max_reply_tokens(&self) -> usize {
        self.max_thought_tokens.saturating_add(MAX_CALL_TOKENS)
    }

    #[cfg(feature = "native")]
    pub(super) fn to_file(&self) -> Vec<u8> {
        serde_json::to_vec_pretty(&File { version: VERSION, settings: self }).expect("settings are plain data")
    }
}
