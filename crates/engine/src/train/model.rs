//! The model that a run starts from, or goes on with from its folder.

use std::path::Path;

use anyhow::{Result, ensure};
use tapwright_policy::vlm::{LoraConfig, ModelFiles, Settings, Source, Vlm};
use tapwright_policy::{Device, Nano};
use tapwright_train::RunFolder;

use super::settings::TrainSettings;
use crate::hooks::Hooks;
use crate::policy::{PolicySpec, is_pretrained, nano, pretrained};

pub fn nano(resumed: Option<&Path>, config: &TrainSettings, device: &Device) -> Result<Nano> {
    let model = nano::load(resumed.unwrap_or(&config.start), &["hf:OWNER/NAME"], device)?;
    ensure!(
        config.model.is_empty() && config.lora.is_none() && config.adapter.is_none(),
        "the settings adapter, model and lora are for pretrained models"
    );
    Ok(model)
}

/// With its adapter or a new one, and with how a worker gets the same model.
pub fn pretrained(
    resumed: Option<&Path>,
    config: &TrainSettings,
    device: &Device,
    hooks: &Hooks,
) -> Result<(Vlm, PolicySpec)> {
    let files = match resumed {
        None => pretrained::open(&config.start, config.adapter.as_deref(), hooks)?,
        Some(run) => pretrained::open(run, None, hooks).or_else(|error| {
            let advice = format!("set `start` in {} to the model", run.join(RunFolder::SETTINGS_FILE).display());
            pretrained::open(&config.start, Some(run), hooks).map_err(|_| error.context(format!("to resume, {advice}")))
        })?,
    };
    let (lora, usual) = (config.lora.clone().unwrap_or_default(), LoraConfig::default());
    let has_adapter = Source::ADAPTER_FILES.iter().any(|file| files.size(file).is_some());
    if resumed.is_none() && has_adapter && (lora.rank, lora.alpha) != (usual.rank, usual.alpha) {
        hooks.warn("lora.rank and lora.alpha are for a new adapter, and the given one keeps its own");
    }
    let settings = model_settings(&files, config)?;
    let mut model = pretrained::load(&files, &settings, false, device, hooks)?;
    model.enable_lora(&lora, files.base(), config.seed.into())?;
    if model.kl_reference() != lora.reference {
        hooks.warn("the adapter changes frozen layers too and cannot be turned off, so lora.reference is `start`");
    }
    Ok((model, PolicySpec::pretrained(&files, settings, false)?))
}

/// The settings as a TOML file, with what they inherit from the model and its adapter.
pub fn to_toml(mut config: TrainSettings, hooks: &Hooks) -> Result<String> {
    if !is_pretrained(&config.start) {
        return config.to_toml();
    }
    if config.adapter.is_none() && !config.start.is_dir() {
        let remark = "# `start` was not fetched. The settings that it stores, if any, fill what [model] leaves out.";
        return Ok(format!("{remark}\n{}", config.to_toml()?));
    }
    let files = pretrained::open(&config.start, config.adapter.as_deref(), hooks)?;
    config.model = toml::Table::try_from(model_settings(&files, &config)?)?;
    config.lora = Some(config.lora.unwrap_or_default().with_rank_of(&files)?);
    config.to_toml()
}

/// Those of `[model]`, over what the model was trained with.
fn model_settings(files: &Source, config: &TrainSettings) -> Result<Settings> {
    let mut settings = toml::Table::try_from(pretrained::stored_settings(files)?)?;
    settings.extend(config.model.clone());
    Ok(settings.try_into::<Settings>()?.resolved(files)?)
}
