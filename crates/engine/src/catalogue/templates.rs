//! Finds templates by their split, their name or their app.

use std::collections::BTreeSet;

use anyhow::{Result, bail, ensure};
use serde_json::Value;
use tapwright_sim::{DescribedApp, Split, Template};

const MOST_SUGGESTIONS: usize = 3;
/// From 0 to 1. A name that is less like the given one is no help.
const LEAST_SIMILARITY: f64 = 0.5;

/// The built-in templates, and those of a user's `apps`.
pub struct Catalogue {
    pub apps: Vec<&'static DescribedApp>,
    /// Of the apps' ids and descriptions; null if there are none.
    pub hash: Value,
}

/// The id of a template's app.
pub fn app_of(template: &str) -> &str {
    template.split_once('.').map_or(template, |(app, _)| app)
}

impl Catalogue {
    /// Those of `splits` with their dead ends, and then those of the user's apps.
    pub fn in_splits(&self, splits: &[Split]) -> Vec<Template> {
        let coded = Template::coded().filter(|template| splits.contains(&template.split()));
        let described = [Split::Described, Split::DescribedApp].into_iter().filter(|split| splits.contains(split));
        coded.chain(described.flat_map(Split::templates)).chain(self.own()).collect()
    }

    /// Each of `names` is a template's name or an app's id. Their order does not matter.
    pub fn named(&self, names: &[String]) -> Result<Vec<Template>> {
        let fits = |template: &Template, name: &String| template.name() == name || app_of(template.name()) == name;
        let unknown = |known: &[Template]| names.iter().find(|name| !known.iter().any(|template| fits(template, name)));
        // The described apps are only parsed if they are needed.
        let mut known = Vec::from_iter(Template::coded().chain(self.own()));
        if unknown(&known).is_some() {
            known = Template::all().chain(self.own()).collect();
        }
        if let Some(name) = unknown(&known) {
            bail!("there is no template or app {name}{}; `tapwright tasks` lists them", suggestions(name, &known));
        }
        known.retain(|template| names.iter().any(|name| fits(template, name)));
        Ok(known)
    }

    /// What `--split` and `--template` ask for together. With neither, the user's apps.
    pub fn select(&self, split: Option<Split>, names: &[String]) -> Result<Vec<Template>> {
        if names.is_empty() {
            return Ok(self.in_splits(split.as_slice()));
        }
        let Some(split) = split else { return self.named(names) };
        let is_inside = |template: &Template| [split, Split::Custom].contains(&template.split());
        for name in names {
            let has_any = self.named(std::slice::from_ref(name))?.iter().any(is_inside);
            ensure!(has_any, "{name} is not in the split `{split}`; --template needs no --split");
        }
        Ok(self.named(names)?.into_iter().filter(is_inside).collect())
    }

    fn own(&self) -> impl Iterator<Item = Template> {
        self.apps.iter().flat_map(|app| app.templates())
    }
}

fn suggestions(given: &str, known: &[Template]) -> String {
    let names = BTreeSet::from_iter(known.iter().flat_map(|template| [template.name(), app_of(template.name())]));
    let given = given.to_lowercase();
    let mut scored =
        Vec::from_iter(names.into_iter().map(|name| (strsim::normalized_damerau_levenshtein(&given, name), name)));
    scored.retain(|(similarity, _)| *similarity >= LEAST_SIMILARITY);
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    let nearest = Vec::from_iter(scored.into_iter().take(MOST_SUGGESTIONS).map(|(_, name)| name));
    if nearest.is_empty() { String::new() } else { format!("; try {}", nearest.join(" or ")) }
}
