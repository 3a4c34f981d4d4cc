//! The list of templates, each with an example.

use anyhow::Result;
use rayon::prelude::*;
use serde::Serialize;
use tapwright_agent::{Environment, Language};
use tapwright_sim::{SimPhone, Split, Template};

use super::app_files::AppsConfig;

/// What [`list_tasks`] lists. The default is every built-in template.
#[derive(Clone, Debug, Default)]
pub struct TasksConfig {
    /// Only the built-in templates of this split.
    pub split: Option<Split>,
    /// Only the templates with these names, and those of the apps with these ids.
    pub templates: Vec<String>,
    /// A user's own apps. If neither `split` nor `templates` is set, only their templates are listed.
    pub apps: AppsConfig,
    /// The language of the examples.
    pub language: Language,
    /// Decides the examples, as it decides the task of [`run`](crate::run).
    pub seed: u64,
}

/// One template. It serialises as `tapwright tasks --json` prints it.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct ListedTemplate {
    /// Such as `contacts.add`.
    pub name: &'static str,
    /// The name of its split.
    pub split: String,
    /// Whether solving it needs something that only the screenshot shows.
    pub needs_pixels: bool,
    /// Whether the task cannot be done, so that giving up is right.
    pub dead_end: bool,
    /// One of its instructions.
    pub example: String,
}

/// Lists the templates. It sets up one task of each, on all cores, to get its example.
pub fn list_tasks(config: &TasksConfig) -> Result<Vec<ListedTemplate>> {
    let mut templates = config.apps.load()?.select(config.split, &config.templates)?;
    if config.split.is_none() && templates.is_empty() {
        templates.extend(Template::all());
    }
    let list = |phone: &mut SimPhone, template: &Template| {
        Ok(ListedTemplate {
            name: template.name(),
            split: template.split().to_string(),
            needs_pixels: template.needs_pixels(),
            dead_end: template.is_dead_end(),
            example: pollster::block_on(phone.reset(&template.task(config.seed).in_language(config.language)))?,
        })
    };
    templates.par_iter().map_init(|| SimPhone::new(0), list).collect()
}
