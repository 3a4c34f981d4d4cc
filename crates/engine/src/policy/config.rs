//! A policy's name, and what it stands for.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use tapwright_policy::Trainable;
use tapwright_policy::vlm::{self, ModelFiles, Source};
use tapwright_served::{Endpoint, Served};

use super::custom::CustomPolicy;
use super::device::DeviceKind;
use super::loaded::LoadedPolicy;
use super::nano::{self, SINGLE_STEP};
use super::pretrained::{self, PretrainedConfig};
use super::prompt::PromptConfig;
use super::served::{self, ServedConfig};
use super::spec::{NamedFiles, PolicySpec};
use crate::error::UsageError;
use crate::hooks::Hooks;
use crate::redact::impl_debug;

/// Which policy, and how it is run. The default is `nano` on the CPU.
#[derive(Clone)]
pub struct PolicyConfig {
    /// `nano`, `single-step`, `hf:OWNER/NAME`, the folder of a model or a run, `openai:URL#MODEL`, or one of the
    /// scripted policies `expert`, `rules`, `random` and `noop`.
    pub name: PathBuf,
    /// Where a model runs, unless it is served.
    pub device: DeviceKind,
    /// For a served or a pretrained model.
    pub prompt: PromptConfig,
    /// For a pretrained model.
    pub pretrained: PretrainedConfig,
    /// For a served model.
    pub served: ServedConfig,
    /// A policy of your own. `name` is then only what saved episodes call it.
    pub custom: Option<CustomPolicy>,
}

impl_debug!(PolicyConfig, redacted: [name], plain: [device, prompt, pretrained, served, custom]);

impl Default for PolicyConfig {
    fn default() -> Self {
        Self::named("nano")
    }
}

impl PolicyConfig {
    /// That policy, with its default settings.
    pub fn named(name: impl Into<PathBuf>) -> Self {
        let (device, prompt, pretrained, served) = Default::default();
        Self { name: name.into(), device, prompt, pretrained, served, custom: None }
    }

    /// Loads the policy, which may download a pretrained model.
    pub fn open(&self, hooks: &Hooks) -> Result<LoadedPolicy> {
        self.open_among(&LoadedPolicy::SCRIPTED, hooks)
    }

    /// As [`open`](Self::open), but it refuses the scripted policies, which cannot answer for a single screen.
    pub fn open_model(&self, hooks: &Hooks) -> Result<LoadedPolicy> {
        self.open_among(&[], hooks)
    }

    /// The server of a served model, and `None` for any other policy.
    pub fn endpoint(&self, hooks: &Hooks) -> Result<Option<Endpoint>> {
        Ok(served::endpoint(&self.name)?.map(|endpoint| served::reporting_retries(endpoint, hooks)))
    }

    /// The files of a pretrained model, and the settings that it would run with. No weights are loaded.
    pub fn pretrained_files(&self, hooks: &Hooks) -> Result<(Source, vlm::Settings)> {
        let files = pretrained::open(&self.name, self.pretrained.adapter.as_deref(), hooks)?;
        let settings = self.pretrained.settings(&files, &self.prompt)?;
        Ok((files, settings))
    }

    /// Its name in saved episodes. Those are passed around, so it has no more of a path or an address than the end.
    pub(crate) fn public_name(&self) -> String {
        if let Ok(Some(endpoint)) = served::endpoint(&self.name) {
            return endpoint.model().to_owned();
        }
        let paths = [&self.name].into_iter().chain(&self.pretrained.adapter);
        Vec::from_iter(paths.map(|it| it.file_name().unwrap_or(it.as_os_str()).to_string_lossy())).join("+")
    }

    /// What a worker needs to build the same policy. A pretrained model is not loaded for it.
    pub(crate) fn spec(&self, hooks: &Hooks) -> Result<(PolicySpec, NamedFiles)> {
        ensure!(self.custom.is_none(), UsageError::new("a policy of your own cannot be sent to workers"));
        if is_pretrained(&self.name) {
            self.check()?;
            let (files, settings) = self.pretrained_files(hooks)?;
            let whole = |name| Some(files.read(name, 0..files.size(name)?).map(|bytes| (name, bytes)));
            let adapter = Source::ADAPTER_FILES.into_iter().filter_map(whole).collect::<Result<_, _>>()?;
            return Ok((PolicySpec::pretrained(&files, settings, self.pretrained.int8)?, adapter));
        }
        let name = self.name.to_string_lossy().into_owned();
        Ok(match self.open(hooks)? {
            LoadedPolicy::Nano(nano) => (PolicySpec::Nano, nano.full_precision_files()),
            LoadedPolicy::Served(..) => (
                PolicySpec::Served {
                    address: name,
                    settings: self.served.settings(&self.public_name(), &self.prompt)?,
                },
                Vec::new(),
            ),
            _ => (PolicySpec::Scripted(name), Vec::new()),
        })
    }

    fn open_among(&self, scripted: &[&str], hooks: &Hooks) -> Result<LoadedPolicy> {
        if let Some(policy) = &self.custom {
            return Ok(LoadedPolicy::Custom(policy.clone()));
        }
        self.check()?;
        if let Some(endpoint) = self.endpoint(hooks)? {
            let settings = self.served.settings(endpoint.model(), &self.prompt)?;
            return Ok(LoadedPolicy::served(Served::new(endpoint, settings)?, hooks));
        }
        let device = self.device.open()?;
        if is_pretrained(&self.name) {
            let (files, settings) = self.pretrained_files(hooks)?;
            let model = pretrained::load(&files, &settings, self.pretrained.int8, &device, hooks)?;
            return Ok(LoadedPolicy::Pretrained(model.into()));
        }
        ensure!(
            self.prompt == PromptConfig::default(),
            UsageError::new(
                "--profile and the other flags for prompts need --policy openai:URL#MODEL or a pretrained model"
            )
        );
        if let Some(policy) = self.name.to_str().filter(|name| scripted.contains(name)).and_then(LoadedPolicy::scripted)
        {
            return Ok(policy);
        }
        let other_names = [scripted, &["hf:OWNER/NAME", "openai:URL#MODEL"]].concat();
        Ok(LoadedPolicy::Nano(nano::load(&self.name, &other_names, &device)?.into()))
    }

    fn check(&self) -> Result<()> {
        self.prompt.check()?;
        ensure!(
            served::endpoint(&self.name)?.is_some() || self.served == ServedConfig::default(),
            UsageError::new("--temperature, --max-tokens and --reply-time need --policy openai:URL#MODEL")
        );
        ensure!(
            is_pretrained(&self.name) || self.pretrained == PretrainedConfig::default(),
            UsageError::new(
                "--adapter, --int8 and the like need a pretrained model as --policy, such as hf:OWNER/NAME"
            )
        );
        Ok(())
    }
}

/// Whether it names a built-in policy. Such a name comes before a folder that happens to have it.
pub fn is_built_in(name: &Path) -> bool {
    ["nano", SINGLE_STEP].iter().chain(&LoadedPolicy::SCRIPTED).any(|built_in| name.as_os_str() == *built_in)
}

pub fn is_pretrained(name: &Path) -> bool {
    !is_built_in(name) && Source::is_pretrained(name)
}
