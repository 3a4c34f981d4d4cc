//! The model that a run starts from, or goes on with from its folder.

use std::path::Path;

use anyhow::{Result, ensure};
use tapwright_policy::vlm::{Lora, ModelFiles, Precision, Source, Vlm};
use tapwright_policy::{Device, Nano};
use tapwright_train::RunFolder;

use super::config::Config;
use crate::policy::load_model;
use crate::queue::Recipe;
use crate::{note, pretrained};

pub fn nano(resumed: Option<&Path>, config: &Config, device: &Device) -> Result<Nano> {
    let model = load_model(resumed.unwrap_or(&config.start), ", `hf:OWNER/NAME`", device)?;
    ensure!(
        config.model.is_empty() && config.lora.is_none() && config.adapter.is_none(),
        "the settings adapter, model and lora are for pretrained models"
    );
    Ok(model)
}

/// With its adapter or a new one, and with how a worker gets the same model.
pub fn pretrained(resumed: Option<&Path>, config: &Config, device: &Device) -> Result<(Vlm, Recipe)> {
    let files = match resumed {
        None => pretrained::open(&config.start, config.adapter.as_deref())?,
        Some(run) => pretrained::open(run, None).or_else(|error| {
            let advice = format!("set `start` in {} to the model", run.join(RunFolder::SETTINGS_FILE).display());
            pretrained::open(&config.start, Some(run)).map_err(|_| error.context(format!("to resume, {advice}")))
        })?,
    };
    let (lora, usual) = (config.lora.clone().unwrap_or_default(), Lora::default());
    let has_adapter = Source::ADAPTER_FILES.iter().any(|file| files.size(file).is_some());
    if resumed.is_none() && has_adapter && (lora.rank, lora.alpha) != (usual.rank, usual.alpha) {
        note("warning: lora.rank and lora.alpha are for a new adapter, and the given one keeps its own");
    }
    let mut settings = toml::Table::try_from(pretrained::stored_settings(&files)?)?;
    settings.extend(config.model.clone());
    let settings = settings.try_into()?;
    let mut model = pretrained::load(&files, &settings, Precision::Stored, device)?;
    model.adapt(&lora, files.base(), config.seed.into())?;
    Ok((model, Recipe::pretrained(&files, settings, false)?))
}
