//! The apps and their templates as the page lists them, and a user's own apps.

use serde::{Deserialize, Serialize};
use serde_wasm_bindgen::from_value;
use tapwright_sim::{AppError, DescribedApp, Template};
use wasm_bindgen::prelude::*;

use crate::to_js;

/// A user's app. The page keeps it, and gives it with every task.
#[derive(Deserialize)]
pub struct AppFile {
    /// The file's name without its extension.
    stem: String,
    text: String,
}

impl AppFile {
    pub fn load(&self) -> Result<&'static DescribedApp, AppError> {
        DescribedApp::load(&self.stem, &self.text)
    }
}

#[derive(Serialize)]
struct AppView {
    /// What its templates' names begin with.
    id: &'static str,
    /// Only a described app has these two.
    name: Option<&'static str>,
    category: Option<&'static str>,
    templates: Vec<TemplateView>,
}

impl AppView {
    fn described(app: &'static DescribedApp) -> Self {
        let templates = app.templates().map(TemplateView::new).collect();
        Self { id: app.id(), name: Some(app.name()), category: app.category(), templates }
    }

    fn built_in() -> Vec<Self> {
        let id_of = |template: &Template| template.name().split('.').next().unwrap_or_default();
        let templates = Vec::from_iter(Template::coded());
        let coded = templates.chunk_by(|a, b| id_of(a) == id_of(b)).map(|own| Self {
            id: id_of(&own[0]),
            name: None,
            category: None,
            templates: own.iter().copied().map(TemplateView::new).collect(),
        });
        coded.chain(DescribedApp::built_in().map(Self::described)).collect()
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct TemplateView {
    name: &'static str,
    split: String,
    needs_pixels: bool,
    dead_end: bool,
}

impl TemplateView {
    fn new(template: Template) -> Self {
        Self {
            name: template.name(),
            split: template.split().to_string(),
            needs_pixels: template.needs_pixels(),
            dead_end: template.is_dead_end(),
        }
    }
}

/// The built-in apps, the coded ones first.
#[wasm_bindgen]
pub fn apps() -> Result<JsValue, JsError> {
    to_js(&AppView::built_in())
}

/// Checks an [`AppFile`], and lists its templates.
#[wasm_bindgen(js_name = checkApp)]
pub fn check_app(file: JsValue) -> Result<JsValue, JsError> {
    to_js(&AppView::described(from_value::<AppFile>(file)?.load()?))
}

/// The locales of a `res` folder that has files at these paths.
#[wasm_bindgen(js_name = resourceLocales)]
pub fn resource_locales(paths: Vec<String>) -> Vec<String> {
    tapwright_sim::resource_locales(paths.iter().map(String::as_str))
}

/// Whether [`app_from_resources`] reads this file.
#[wasm_bindgen(js_name = isNeededResource)]
pub fn is_needed_resource(path: &str, locale: Option<String>) -> bool {
    tapwright_sim::is_needed_resource(path, locale.as_deref())
}

/// The text of an app's file, from pairs of a path and a text.
#[wasm_bindgen(js_name = appFromResources)]
pub fn app_from_resources(name: &str, files: JsValue, locale: Option<String>) -> Result<String, JsError> {
    Ok(tapwright_sim::app_from_resources(name, &from_value::<Vec<_>>(files)?, locale.as_deref())?)
}
