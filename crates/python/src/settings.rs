//! Keyword arguments as the engine's configs. `tapwright.settings` has their types.

use std::fmt::Display;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use pyo3::exceptions::{PyOverflowError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};
use tapwright_engine::gym::{GymConfig, View};
use tapwright_engine::{EpisodeConfig, PolicyConfig, PromptConfig};

use crate::convert::parsed;
use crate::errors::{UsageError, settings_exception};

/// Those that have not been taken yet. `None` counts as not given.
pub struct Keywords<'py> {
    left: Bound<'py, PyDict>,
    known: Vec<&'static str>,
}

impl<'py> Keywords<'py> {
    /// Lets `read` take what it knows, and refuses the rest.
    pub fn read<T>(
        py: Python<'py>,
        given: Option<&Bound<'py, PyDict>>,
        read: impl FnOnce(&mut Self) -> PyResult<T>,
    ) -> PyResult<T> {
        let mut keywords = Self { left: given.map_or(Ok(PyDict::new(py)), |it| it.copy())?, known: Vec::new() };
        let value = read(&mut keywords)?;
        let Some((name, _)) = keywords.left.iter().next() else { return Ok(value) };
        Err(PyTypeError::new_err(format!("there is no setting {name:?} here; there are {}", keywords.known.join(", "))))
    }

    fn object(&mut self, name: &'static str) -> PyResult<Option<Bound<'py, PyAny>>> {
        self.known.push(name);
        Ok(Some(self.left.call_method1("pop", (name, self.left.py().None()))?).filter(|value| !value.is_none()))
    }

    pub fn take<T: FromPyObjectOwned<'py>>(&mut self, name: &'static str) -> PyResult<Option<T>> {
        self.object(name)?.map(|value| extract(name, &value)).transpose()
    }

    pub fn or_default<T: FromPyObjectOwned<'py> + Default>(&mut self, name: &'static str) -> PyResult<T> {
        Ok(self.take(name)?.unwrap_or_default())
    }

    pub fn named<T: FromStr<Err: Display>>(&mut self, name: &'static str) -> PyResult<Option<T>> {
        self.take::<String>(name)?.as_deref().map(parsed).transpose()
    }

    /// One value, or any iterable of them.
    pub fn several<T: FromPyObjectOwned<'py>>(&mut self, name: &'static str) -> PyResult<Vec<T>> {
        let Some(value) = self.object(name)? else { return Ok(Vec::new()) };
        match value.try_iter() {
            Ok(items) if !value.is_instance_of::<PyString>() => items.map(|item| extract(name, &item?)).collect(),
            _ => Ok(vec![extract(name, &value)?]),
        }
    }

    /// An empty list would silently stand for the default templates.
    pub fn templates(&mut self) -> PyResult<Vec<String>> {
        let is_given = self.left.get_item("template")?.is_some_and(|value| !value.is_none());
        let names = self.several("template")?;
        if is_given && names.is_empty() { Err(UsageError::new_err("`template` is empty")) } else { Ok(names) }
    }

    fn seconds(&mut self, name: &'static str) -> PyResult<Option<Duration>> {
        let duration = self.take(name)?.map(Duration::try_from_secs_f64).transpose();
        duration.map_err(|error| UsageError::new_err(format!("`{name}`: {error}")))
    }

    pub fn prompt(&mut self) -> PyResult<PromptConfig> {
        Ok(PromptConfig {
            profile: self.named("profile")?,
            coordinates: self.named("coordinates")?,
            system_text: self.take("system_prompt")?,
            max_pixels: self.take("max_pixels")?,
            ..PromptConfig::default()
        })
    }

    pub fn view(&mut self) -> PyResult<View> {
        Ok(View { prompt: self.prompt()?.prompt().map_err(settings_exception)?, format: self.named("format")? })
    }

    pub fn policy(&mut self, name: PathBuf) -> PyResult<PolicyConfig> {
        let mut config = PolicyConfig { prompt: self.prompt()?, ..PolicyConfig::named(name) };
        config.prompt.text_only = self.or_default("text_only")?;
        (config.pretrained.adapter, config.pretrained.int8) = (self.take("adapter")?, self.or_default("int8")?);
        (config.served.temperature, config.served.max_tokens) = (self.take("temperature")?, self.take("max_tokens")?);
        config.served.reply_time = self.take("reply_time")?;
        Ok(config)
    }

    /// All but the policy.
    pub fn episode(&mut self) -> PyResult<EpisodeConfig> {
        let language = self.named("language")?.unwrap_or_default();
        let mut config = EpisodeConfig { language, ..EpisodeConfig::default() };
        (config.apps.paths, config.apps.locale) = (self.several("apps")?, self.take("locale")?);
        let max_steps = self.take("max_steps")?;
        (config.max_steps, config.uses_step_budget) = (max_steps.unwrap_or(config.max_steps), max_steps.is_none());
        (config.tasks, config.judge) = (self.take("tasks")?, self.take("judge")?);
        let phones = &mut config.phones;
        phones.phone = self.named("phone")?.unwrap_or_default();
        (phones.snapshot, phones.count) = (self.take("snapshot")?, self.take("count")?);
        (phones.first_port, phones.boots_at_once) = (self.take("first_port")?, self.take("boots_at_once")?);
        (phones.emulator_flags, phones.boot_time) = (self.take("emulator_flags")?, self.seconds("boot_time")?);
        (phones.settle, phones.phone_time) = (self.seconds("settle")?, self.seconds("phone_time")?);
        Ok(config)
    }

    pub fn gym(&mut self) -> PyResult<GymConfig> {
        let (templates, split, mut episode) = (self.templates()?, self.named("split")?, self.episode()?);
        episode.policy.prompt = self.prompt()?;
        let (validation, format) = (self.or_default("validation")?, self.named("format")?);
        let (screenshot, image_side) = self.screenshots()?;
        Ok(GymConfig { episode, split, templates, validation, screenshot, image_side, format })
    }

    /// Whether there are any, and their longer side. Giving a side asks for them.
    pub fn screenshots(&mut self) -> PyResult<(bool, Option<u32>)> {
        let (is_wanted, side) = (self.take("screenshot")?, self.take("image_side")?);
        Ok((is_wanted.unwrap_or(side.is_some()), side))
    }
}

fn extract<'py, T: FromPyObjectOwned<'py>>(name: &str, value: &Bound<'py, PyAny>) -> PyResult<T> {
    value.extract().map_err(|error: T::Error| match error.into() {
        error if error.is_instance_of::<PyOverflowError>(value.py()) => {
            UsageError::new_err(format!("`{name}` is {value}, which is out of range"))
        }
        error => PyTypeError::new_err(format!("`{name}`: {}", error.value(value.py()))),
    })
}
