//! `hf:OWNER/NAME` and folders of pretrained models.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result};
use tapwright_policy::Device;
use tapwright_policy::vlm::{Precision, Settings, Source, Vlm};

use super::prompt::PromptConfig;
use crate::hooks::{Event, Hooks, Progress};

/// How a pretrained model is loaded and run.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PretrainedConfig {
    /// A LoRA adapter in PEFT's format, as a folder or `hf:OWNER/NAME`.
    pub adapter: Option<PathBuf>,
    /// Quantises the weights to 8 bits.
    pub int8: bool,
    /// The token limit of a prompt. A longer one loses its oldest steps first.
    pub max_prompt_tokens: Option<usize>,
    /// The token limit of the reasoning. The model must then give its action.
    pub max_thought_tokens: Option<usize>,
}

impl PretrainedConfig {
    /// These settings and the prompt's, over what the model was trained with.
    pub(crate) fn settings(&self, files: &Source, prompt: &PromptConfig) -> Result<Settings> {
        let mut settings = stored_settings(files)?;
        settings.profile = prompt.profile.unwrap_or(settings.profile);
        settings.coordinates = prompt.coordinates.or(settings.coordinates);
        settings.system_prompt = prompt.read_system_prompt()?.or(settings.system_prompt);
        settings.text_only |= prompt.text_only;
        settings.max_pixels = prompt.max_pixels.unwrap_or(settings.max_pixels);
        settings.max_prompt_tokens = self.max_prompt_tokens.unwrap_or(settings.max_prompt_tokens);
        settings.max_thought_tokens = self.max_thought_tokens.unwrap_or(settings.max_thought_tokens);
        settings.resolved(files).with_context(|| files.to_string())
    }
}

/// Finds the model's files, and downloads those that the cache lacks.
pub fn open(name: &Path, adapter: Option<&Path>, hooks: &Hooks) -> Result<Source> {
    let hooks = hooks.clone();
    let on_download =
        move |activity: &str, done, total| hooks.emit(Event::Download(Progress { activity, done, total }));
    Ok(Source::open(name, adapter, on_download)?)
}

pub fn stored_settings(files: &Source) -> Result<Settings> {
    Settings::of(files).with_context(|| files.to_string())
}

pub fn load(files: &Source, settings: &Settings, int8: bool, device: &Device, hooks: &Hooks) -> Result<Vlm> {
    let precision = if int8 { Precision::Int8 } else { Precision::Stored };
    let model =
        Vlm::load(files, settings, precision, device, &|done, total| hooks.progress("loading tensors", done, total));
    let mut model = model.with_context(|| files.to_string())?;
    // An episode or a run would repeat each with other numbers at every step.
    let (given, hooks) = (Mutex::new(HashSet::new()), hooks.clone());
    model.on_warning(move |warning| {
        if given.lock().unwrap_or_else(PoisonError::into_inner).insert(warning.replace(char::is_numeric, "")) {
            hooks.warn(format_args!("{warning}; see max_prompt_tokens. This is said only once"));
        }
    });
    Ok(model)
}
