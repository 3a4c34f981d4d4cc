//! The section `[tasks]` of the settings: what a run is shown and what it plays.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Deserializer, Serialize};
use tapwright_agent::Language;
use tapwright_pool::SuiteInfo;
use tapwright_sim::{Split, Template};

use super::mixture::Mixture;
use crate::catalogue::{AppsConfig, Catalogue, app_of};
use crate::phones::SimPhones;

const SIMULATOR: &str = "simulator";

#[derive(Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct TaskSettings {
    /// What AdaGRPO plays: `simulator`, a task suite's name, or a file of tasks.
    pub source: PathBuf,
    #[serde(deserialize_with = "one_or_more")]
    splits: Vec<String>,
    /// A user's own, which are trained on beside the splits.
    #[serde(deserialize_with = "one_or_more")]
    pub apps: Vec<String>,
    /// For a `res` folder among them.
    #[serde(skip_serializing_if = "Option::is_none")]
    locale: Option<String>,
    /// Names of templates and ids of apps. If there are any, they take the place of all of the above.
    templates: Vec<String>,
    #[serde(deserialize_with = "one_or_more")]
    languages: Vec<String>,
    /// The share of the training tasks that have everyday words and further kinds of goal.
    varied: f64,
    /// How many times as often a template of a coded app is drawn as one of a described app.
    coded_weight: usize,
    /// The share of the templates that the expert demonstrates.
    pub demonstrated: f64,
    pub episodes_per_template: usize,
    /// Folders of stored episodes, in place of the expert's or beside them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub demonstrations: Option<Mixture>,
    pub teacher: PathBuf,
}

impl Default for TaskSettings {
    fn default() -> Self {
        Self {
            source: SIMULATOR.into(),
            splits: vec![Split::Instance.to_string()],
            apps: Vec::new(),
            locale: None,
            templates: Vec::new(),
            languages: vec![Language::En.to_string()],
            varied: 0.0,
            coded_weight: 1,
            demonstrated: 0.5,
            episodes_per_template: 20,
            demonstrations: None,
            teacher: "expert".into(),
        }
    }
}

impl TaskSettings {
    /// The file of tasks, if they come from one.
    pub fn file(&self) -> Option<&Path> {
        Some(&*self.source).filter(|source| !names_tasks(source))
    }

    pub fn catalogue(&self) -> Result<Catalogue> {
        let paths = self.apps.iter().map(PathBuf::from).collect();
        AppsConfig { paths, locale: self.locale.clone() }.load().context("tasks.apps")
    }

    /// With the templates to train on, dead ends included.
    pub fn phones(&self) -> Result<SimPhones> {
        let languages = self.languages.iter().map(|code| code.parse()).collect::<Result<Vec<_>, _>>();
        let languages = languages.context("tasks.languages")?;
        ensure!(!languages.is_empty(), "tasks.languages is empty");
        ensure!((0.0..=1.0).contains(&self.varied), "tasks.varied must be from 0 to 1");
        ensure!((1..=1000).contains(&self.coded_weight), "tasks.coded_weight must be from 1 to 1000");
        Ok(SimPhones { templates: self.templates()?, languages, varied: self.varied, coded_weight: self.coded_weight })
    }

    fn templates(&self) -> Result<Vec<Template>> {
        let splits =
            self.splits.iter().map(|name| name.parse()).collect::<Result<Vec<Split>, _>>().context("tasks.splits")?;
        if let Some(split) = splits.iter().find(|split| !split.is_for_training()) {
            bail!("tasks.splits has `{split}`, which is held out; training takes `instance` and `described`");
        }
        let catalogue = self.catalogue()?;
        catalogue.apps.iter().try_for_each(|app| ensure_not_held_out(app.id()))?;
        if self.templates.is_empty() {
            ensure!(!splits.is_empty() || !self.apps.is_empty(), "tasks.splits and tasks.apps are both empty");
            return Ok(catalogue.in_splits(&splits));
        }
        // An app's id stands for those of its templates that are not held out.
        let is_for_training = |template: &Template| template.split().is_for_training();
        for name in &self.templates {
            let named = catalogue.named(std::slice::from_ref(name)).context("tasks.templates")?;
            let split = named[0].split();
            ensure!(
                named.iter().any(is_for_training),
                "tasks.templates has {name}, which is held out for the split `{split}`"
            );
        }
        Ok(catalogue.named(&self.templates)?.into_iter().filter(is_for_training).collect())
    }
}

/// A user's app with such an id is most likely a copy.
fn ensure_not_held_out(id: &str) -> Result<()> {
    for split in [Split::App, Split::DescribedApp] {
        ensure!(
            split.templates().iter().all(|template| app_of(template.name()) != id),
            "tasks.apps has {id}, which is held out for the split `{split}`; if it is another app, rename its file"
        );
    }
    Ok(())
}

/// Whether it is the name of built-in tasks, and so no path.
pub fn names_tasks(source: &Path) -> bool {
    source == Path::new(SIMULATOR) || SuiteInfo::named(source).is_some()
}

fn one_or_more<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "give a text, or a list of texts")]
    enum Given {
        One(String),
        More(Vec<String>),
    }
    Ok(match Given::deserialize(deserializer)? {
        Given::One(one) => vec![one],
        Given::More(more) => more,
    })
}
