//! The model that a run starts from.

use std::collections::HashSet;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use anyhow::{Result, ensure};
use tapwright_policy::vlm::{Precision, Settings, Vlm};
use tapwright_policy::{Device, Nano};

use super::config::Config;
use crate::policy::load_model;
use crate::{note, pretrained};

pub fn nano(start: &Path, config: &Config, device: &Device) -> Result<Nano> {
    let model = load_model(start, ", `hf:OWNER/NAME`", device)?;
    ensure!(config.model.is_empty() && config.lora.is_none(), "the settings model and lora are for pretrained models");
    Ok(model)
}

/// With its adapter, or a new one.
pub fn pretrained(start: &Path, config: &Config, device: &Device) -> Result<Vlm> {
    let files = pretrained::open(start, None)?;
    let mut settings = toml::Table::try_from(Settings::of(&files)?)?;
    settings.extend(config.model.clone());
    let mut model = pretrained::load(&files, &settings.try_into()?, Precision::Stored, device)?;
    model.adapt(&config.lora.clone().unwrap_or_default(), files.base(), config.seed.into())?;
    // Training asks the same things over and over.
    let given = Mutex::new(HashSet::new());
    model.on_warning(move |warning| {
        if given.lock().unwrap_or_else(PoisonError::into_inner).insert(warning.to_owned()) {
            note(format_args!("warning: {warning}"));
        }
    });
    Ok(model)
}
