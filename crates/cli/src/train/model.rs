//! The model that a run starts from, or goes on with from its folder.

use std::path::Path;

use anyhow::{Result, ensure};
use tapwright_policy::vlm::{Lora, ModelFiles, Precision, Settings, Source, Vlm};
use tapwright_policy::{Device, Nano};
use tapwright_train::RunFolder;

use super::config::Config;
use crate::policy::{is_pretrained, load_model};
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
    let settings = settings(&files, config)?;
    let mut model = pretrained::load(&files, &settings, Precision::Stored, device)?;
    model.adapt(&lora, files.base(), config.seed.into())?;
    if model.kl_reference() != lora.reference {
        note("warning: the adapter changes frozen layers too and cannot be turned off, so lora.reference is `start`");
    }
    Ok((model, Recipe::pretrained(&files, settings, false)?))
}

/// The settings as a TOML file, with what they inherit from the model and its adapter.
pub fn printed(mut config: Config) -> Result<String> {
    if !is_pretrained(&config.start) {
        return config.to_toml();
    }
    if config.adapter.is_none() && !config.start.is_dir() {
        let remark = "# `start` was not fetched. The settings that it stores, if any, fill what [model] leaves out.";
        return Ok(format!("{remark}\n{}", config.to_toml()?));
    }
    let files = pretrained::open(&config.start, config.adapter.as_deref())?;
    config.model = toml::Table::try_from(settings(&files, &config)?)?;
    config.lora = Some(config.lora.unwrap_or_default().inheriting(&files)?);
    config.to_toml()
}

/// Those of `[model]`, over what the model was trained with.
fn settings(files: &Source, config: &Config) -> Result<Settings> {
    let mut settings = toml::Table::try_from(pretrained::stored_settings(files)?)?;
    settings.extend(config.model.clone());
    Ok(settings.try_into::<Settings>()?.resolved(files)?)
}
