//! `hf:OWNER/NAME` and folders of pretrained models, with bars for the long parts.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result};
use tapwright_policy::Device;
use tapwright_policy::vlm::{Event, Precision, Settings, Source, Vlm};

use crate::note;
use crate::progress::{advance, bar};
use crate::prompt::PromptFlags;

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Pretrained models")]
pub struct PretrainedFlags {
    /// A LoRA adapter in PEFT's format, as a folder or `hf:OWNER/NAME`. As the --policy, an adapter finds its own model
    #[arg(long, value_name = "ADAPTER")]
    pub adapter: Option<PathBuf>,
    /// Round the weights to 8 bits, as the page does
    #[arg(long)]
    pub int8: bool,
    /// A longer prompt loses its oldest steps first, with a warning [default: 16384]
    #[arg(long, value_name = "N")]
    max_prompt_tokens: Option<usize>,
    /// After so many tokens of reasoning the model must give its action [default: 128]
    #[arg(long, value_name = "N")]
    max_thought_tokens: Option<usize>,
}

impl PretrainedFlags {
    /// The flags, over what the model was trained with.
    pub fn settings(&self, files: &Source, prompt: &PromptFlags) -> Result<Settings> {
        let mut settings = stored_settings(files)?;
        settings.profile = prompt.profile.unwrap_or(settings.profile);
        settings.coordinates = prompt.coordinates.or(settings.coordinates);
        settings.system_prompt = prompt.system_prompt()?.or(settings.system_prompt);
        settings.text_only |= prompt.text_only;
        settings.max_pixels = prompt.max_pixels.unwrap_or(settings.max_pixels);
        settings.max_prompt_tokens = self.max_prompt_tokens.unwrap_or(settings.max_prompt_tokens);
        settings.max_thought_tokens = self.max_thought_tokens.unwrap_or(settings.max_thought_tokens);
        settings.resolved(files).with_context(|| files.to_string())
    }

    pub fn precision(&self) -> Precision {
        if self.int8 { Precision::Int8 } else { Precision::Stored }
    }

    pub fn load(&self, name: &Path, prompt: &PromptFlags, device: &Device) -> Result<Vlm> {
        let files = open(name, self.adapter.as_deref())?;
        load(&files, &self.settings(&files, prompt)?, self.precision(), device)
    }
}

pub fn open(name: &Path, adapter: Option<&Path>) -> Result<Source> {
    let bar = bar("{msg} {wide_bar} {bytes}/{total_bytes}, {eta} left");
    Ok(Source::open(name, adapter, move |file, done, total| {
        let message = format!("downloading {file}");
        // A log has no bars, and a long wait needs a reason there too.
        if bar.message() != message && bar.is_hidden() && done < total {
            note(format_args!("{message}, {:.1} MB", total as f64 / 1e6));
        }
        bar.set_message(message);
        advance(&bar, done, total);
    })?)
}

pub fn stored_settings(files: &Source) -> Result<Settings> {
    Settings::of(files).with_context(|| files.to_string())
}

pub fn load(files: &Source, settings: &Settings, precision: Precision, device: &Device) -> Result<Vlm> {
    let bar = bar("loading {wide_bar} {pos}/{len} tensors");
    let model = Vlm::load(files, settings, precision, device, &|done, total| advance(&bar, done as u64, total as u64));
    let mut model = model.with_context(|| files.to_string())?;
    // An episode or a run would repeat each with other numbers at every step.
    let given = Mutex::new(HashSet::new());
    model.on_warning(move |warning| {
        if given.lock().unwrap_or_else(PoisonError::into_inner).insert(warning.replace(char::is_numeric, "")) {
            note(format_args!("warning: {warning}; see max_prompt_tokens. This is said only once"));
        }
    });
    Ok(model)
}

/// Shows how far a step has come, until it is dropped.
pub fn step_progress() -> impl Fn(Event) + Sync {
    let bar = bar("{msg}");
    move |event| match event {
        Event::Looking { done, total } => bar.set_message(format!("looking at the screenshot, {done}/{total}")),
        Event::Reading { done, total } => bar.set_message(format!("reading the prompt, {done}/{total}")),
        Event::Writing { tokens, .. } => bar.set_message(format!("writing token {tokens}")),
        _ => {}
    }
}
