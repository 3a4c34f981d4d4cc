//! The settings file, the presets and single overrides.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use serde::{Deserialize, Serialize};
use tapwright_policy::vlm::{self, LoraConfig};
use tapwright_train::settings::{Reason, Rl, Run, Settings, Sft};
use toml::{Table, Value};

use super::mixture::{Mixture, WeightedSet};
use super::task_settings::{TaskSettings, names_tasks};
use crate::files::read_text;
use crate::policy::nano::SINGLE_STEP;
use crate::policy::{is_built_in, is_pretrained, served};

/// `quick` is the defaults.
const PRESETS: [(&str, &str); 6] = [
    ("smoke", include_str!("../../presets/smoke.toml")),
    ("quick", ""),
    ("release", include_str!("../../presets/release.toml")),
    ("ablation", include_str!("../../presets/ablation.toml")),
    ("smolvlm", include_str!("../../presets/smolvlm.toml")),
    ("paper", include_str!("../../presets/paper.toml")),
];
const FOR_PRETRAINED: &str = include_str!("../../presets/pretrained.toml");

#[derive(Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct TrainSettings {
    /// Gives the values that the file leaves out.
    #[serde(skip_serializing)]
    preset: Option<String>,
    pub seed: u32,
    pub start: PathBuf,
    /// For a pretrained `start`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub adapter: Option<PathBuf>,
    /// Those of a pretrained model's [`vlm::Settings`] that differ from what it was trained with.
    #[serde(skip_serializing_if = "Table::is_empty")]
    pub model: Table,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lora: Option<LoraConfig>,
    pub tasks: TaskSettings,
    /// For a served one.
    pub teacher: tapwright_served::Settings,
    run: Run,
    sft: Sft,
    reason: Reason,
    rl: Rl,
}

impl Default for TrainSettings {
    fn default() -> Self {
        let Settings { run, sft, reason, rl, .. } = Settings::default();
        let (adapter, model, lora, tasks, teacher) = Default::default();
        Self {
            preset: None,
            seed: 0,
            start: SINGLE_STEP.into(),
            adapter,
            model,
            lora,
            tasks,
            teacher,
            run,
            sft,
            reason,
            rl,
        }
    }
}

impl TrainSettings {
    /// `source` is a preset's name or a file, and each of `overrides` a `KEY=VALUE`.
    pub fn load(source: Option<&Path>, overrides: &[String]) -> Result<Self> {
        let mut table = match source {
            None => Table::new(),
            Some(source) => match source.to_str().and_then(preset) {
                Some(text) => layer(text, Path::new(""))?,
                None => read_layer(source)?,
            },
        };
        for change in overrides {
            merge(&mut table, change_layer(change).with_context(|| format!("--set {change}"))?);
        }
        let mut all = Table::new();
        if let Some(name) = table.get("preset").and_then(Value::as_str) {
            all = preset(name)
                .with_context(|| format!("the setting preset must be one of {}", preset_names()))?
                .parse()?;
        }
        merge(&mut all, table);
        if all.get("start").and_then(Value::as_str).is_some_and(|start| is_pretrained(start.as_ref())) {
            let given = std::mem::replace(&mut all, FOR_PRETRAINED.parse()?);
            all.insert("lora".to_owned(), Value::try_from(LoraConfig::default())?);
            merge(&mut all, given);
        }
        let config: Self = all.try_into()?;
        config.check()?;
        Ok(config)
    }

    fn check(&self) -> Result<()> {
        self.trainer().check()?;
        self.model.clone().try_into::<vlm::Settings>().context("the settings of model")?.check()?;
        self.lora.iter().try_for_each(LoraConfig::check)?;
        self.tasks.phones()?;
        self.tasks.demonstrations.as_ref().map(Mixture::sets).transpose().context("tasks.demonstrations")?;
        let TaskSettings { demonstrated, episodes_per_template, .. } = self.tasks;
        ensure!(
            demonstrated > 0.0 && demonstrated <= 1.0,
            "the setting tasks.demonstrated must be above 0 and at most 1"
        );
        ensure!(
            (1..=1000).contains(&episodes_per_template),
            "the setting tasks.episodes_per_template must be from 1 to 1000"
        );
        Ok(())
    }

    pub fn trainer(&self) -> Settings {
        let mut settings = Settings::default();
        (settings.seed, settings.run, settings.sft) = (self.seed.into(), self.run.clone(), self.sft.clone());
        (settings.reason, settings.rl) = (self.reason.clone(), self.rl.clone());
        settings
    }

    pub fn to_toml(&self) -> Result<String> {
        Ok(toml::to_string(self)?)
    }

    /// The name of a setting that `other` has another value of.
    pub fn first_difference(&self, other: &Self) -> Result<Option<String>> {
        Ok(first_difference(&Table::try_from(self)?, &Table::try_from(other)?))
    }
}

fn preset(name: &str) -> Option<&'static str> {
    PRESETS.iter().find(|preset| preset.0 == name).map(|preset| preset.1)
}

fn preset_names() -> String {
    PRESETS.map(|preset| preset.0).join(", ")
}

fn read_layer(file: &Path) -> Result<Table> {
    ensure!(file.exists(), "there is no file {}, and the presets are {}", file.display(), preset_names());
    layer(&read_text(file)?, file.parent().unwrap_or(file)).with_context(|| file.display().to_string())
}

fn change_layer(change: &str) -> Result<Table> {
    let (key, value) = change.split_once('=').context("write it as KEY=VALUE")?;
    // The user wrote no line of TOML, and is not shown one.
    layer(&format!("{} = {}", key.trim(), typed_value(value)), Path::new("")).map_err(|error| {
        error.downcast::<toml::de::Error>().map_or_else(|other| other, |error| anyhow!("{}", error.message()))
    })
}

/// A value as people type it, and as a shell leaves it once it has taken the quotes.
fn typed_value(text: &str) -> Value {
    let text = text.trim();
    if let Ok(value) = text.parse() {
        value
    } else if let Some(items) = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
        Value::Array(items.split(',').map(typed_value).collect())
    } else if let Ok(switch) = text.to_lowercase().parse() {
        Value::Boolean(switch)
    } else {
        text.parse().ok().filter(|_| text.starts_with('.')).map_or(text.into(), Value::Float)
    }
}

/// The settings that `text` gives, with its paths taken from `folder`, so that a run resumes from anywhere.
fn layer(text: &str, folder: &Path) -> Result<Table> {
    // Read as a whole first, since only then does an error show its line.
    toml::from_str::<TrainSettings>(text)?;
    let mut table = Value::Table(text.parse()?);
    for key in
        ["start", "adapter", "tasks.source", "tasks.apps", "tasks.teacher", "tasks.demonstrations", "rl.fcf.history"]
    {
        let values = match key.split('.').try_fold(&mut table, |table, part| table.get_mut(part)) {
            Some(Value::Array(values)) => values.as_mut_slice(),
            value => value.map(std::slice::from_mut).unwrap_or_default(),
        };
        let no_path = || format!("the setting {key} is no path");
        for value in values {
            *value = match value.as_str() {
                Some(text) if key == "tasks.demonstrations" => {
                    let set = WeightedSet::parse(text, folder);
                    WeightedSet { folder: resolved(&set.folder, folder).with_context(no_path)?, ..set }
                        .to_string()
                        .into()
                }
                Some(text) if key == "tasks.apps" => {
                    std::path::absolute(folder.join(text)).with_context(no_path)?.display().to_string().into()
                }
                Some(text) => resolved(text.as_ref(), folder).with_context(no_path)?.display().to_string().into(),
                None => continue,
            };
        }
    }
    Ok(table.try_into()?)
}

/// A name or an address stays as it is.
fn resolved(path: &Path, folder: &Path) -> std::io::Result<PathBuf> {
    let text = path.to_string_lossy();
    let is_remote = text.starts_with(served::PREFIX) || text.starts_with("hf:") || text.contains("://");
    if is_remote || is_built_in(path) || names_tasks(path) {
        Ok(path.to_owned())
    } else {
        std::path::absolute(folder.join(path))
    }
}

fn merge(base: &mut Table, changes: Table) {
    for (key, value) in changes {
        match (base.get_mut(&key), value) {
            (Some(Value::Table(section)), Value::Table(changes)) => merge(section, changes),
            (_, value) => drop(base.insert(key, value)),
        }
    }
}

fn first_difference(a: &Table, b: &Table) -> Option<String> {
    a.keys().chain(b.keys()).find_map(|key| match (a.get(key), b.get(key)) {
        (Some(Value::Table(a)), Some(Value::Table(b))) => first_difference(a, b).map(|inner| format!("{key}.{inner}")),
        (a, b) => (a != b).then(|| key.clone()),
    })
}
