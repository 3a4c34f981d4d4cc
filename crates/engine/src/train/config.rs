//! What a training run is asked to do.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use tapwright_agent::Language;
use tapwright_train::{RunFolder, Stage};
use toml::Value;

use super::model;
use super::settings::TrainSettings;
use crate::catalogue::AppsConfig;
use crate::hooks::Hooks;
use crate::phones::PhoneConfig;
use crate::policy::DeviceKind;
use crate::redact::impl_debug;
use crate::remote::QueueConfig;

/// What [`train`](crate::train) does. The hyperparameters are the settings of `config`, with the overrides in `set`.
#[derive(Clone, Default)]
pub struct TrainConfig {
    /// The run's folder, which must be new or empty unless `resume` is set.
    pub out: PathBuf,
    /// Continues the run in `out`, with the settings that it has stored.
    pub resume: bool,
    /// Runs only this stage. If unset, all three are run.
    pub stage: Option<Stage>,
    /// A TOML file of settings, or the name of a preset. If unset, it is the preset `quick`.
    pub config: Option<PathBuf>,
    /// Overrides of single settings, each as `KEY=VALUE`.
    pub set: Vec<String>,
    /// The weights to start from. It overrides the setting `start`.
    pub policy: Option<String>,
    /// A LoRA adapter to train on. It overrides the setting `adapter`.
    pub adapter: Option<String>,
    /// Sets of demonstrations, each as `[low:]DIR[=WEIGHT]`. It overrides the setting `tasks.demonstrations`.
    pub data: Vec<String>,
    /// A file of tasks for AdaGRPO, or the name of a task suite. It overrides the setting `tasks.source`.
    pub tasks: Option<String>,
    /// A user's own apps. They override the settings `tasks.apps` and `tasks.locale`.
    pub apps: AppsConfig,
    /// The languages of the tasks. They override the setting `tasks.languages`.
    pub languages: Vec<Language>,
    /// A served model, as `openai:URL#MODEL`, for the tasks of that file that need a judge.
    pub judge: Option<String>,
    /// Where the model computes.
    pub device: DeviceKind,
    /// The phones that rollouts are played on.
    pub phones: PhoneConfig,
    /// Plays the rollouts on this queue's workers, in place of this machine's phones.
    pub queue: Option<QueueConfig>,
    /// How many versions old a worker's weights may be when it starts a group. Groups from older weights are dropped.
    pub max_staleness: u64,
}

impl_debug!(
    TrainConfig,
    redacted: [set, policy, judge],
    plain: [out, resume, stage, config, adapter, data, tasks, apps, languages, device, phones, queue, max_staleness]
);

impl TrainConfig {
    /// All settings that a new run would have, as a TOML file.
    pub fn settings_as_toml(&self, hooks: &Hooks) -> Result<String> {
        model::to_toml(self.settings(None)?, hooks)
    }

    /// `file` stands in for a missing `config`.
    pub(super) fn settings(&self, file: Option<&Path>) -> Result<TrainSettings> {
        let source = self.tasks.as_deref().or(self.phones.phone.suite().map(|suite| suite.name));
        let fields = [
            ("start", self.policy.as_deref()),
            ("adapter", self.adapter.as_deref()),
            ("tasks.source", source),
            ("tasks.locale", self.apps.locale.as_deref()),
        ];
        let lists = [
            ("tasks.demonstrations", self.data.clone()),
            ("tasks.apps", self.apps.paths.iter().map(|path| path.display().to_string()).collect()),
            ("tasks.languages", self.languages.iter().map(Language::to_string).collect()),
        ];
        let fields = fields.into_iter().filter_map(|(key, value)| Some((key, Value::from(value?))));
        let lists = lists.into_iter().filter(|(_, list)| !list.is_empty()).map(|(key, list)| (key, list.into()));
        let flags = fields.chain(lists).map(|(key, value)| format!("{key}={value}"));
        let overrides = Vec::from_iter(self.set.iter().cloned().chain(flags));
        TrainSettings::load(self.config.as_deref().or(file), &overrides)
    }

    /// A resumed run keeps its settings. They may be repeated, so that the first call works again with `resume`.
    pub(super) fn stored_settings(&self) -> Result<TrainSettings> {
        let file = self.out.join(RunFolder::SETTINGS_FILE);
        let stored = TrainSettings::load(Some(&file), &[]).context("cannot resume")?;
        if let Some(key) = stored.first_difference(&self.settings(Some(&file))?)? {
            bail!(
                "the run has another value of {key}; leave the settings out to go on, or change them in {}",
                file.display()
            );
        }
        Ok(stored)
    }

    pub(super) fn stages(&self) -> Vec<Stage> {
        self.stage.map_or(Stage::ALL.into(), |stage| vec![stage])
    }
}
