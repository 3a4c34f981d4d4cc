//! The layers that an adapter's configuration says it changes. PEFT goes by that, and Tapwright by the tensors.

use fancy_regex::Regex;
use serde_json::Value;

use super::peft::{CONFIG, Peft, WEIGHTS};
use super::{Tensors, damaged, problem};
use crate::Error;

/// `target_modules` or `exclude_modules`.
enum Modules<'a> {
    Pattern(Regex),
    /// Whole names, or their last parts.
    Names(Vec<&'a str>),
}

impl<'a> Modules<'a> {
    fn read(config: &'a Value, key: &str) -> Result<Self, Error> {
        match &config[key] {
            Value::String(pattern) => Regex::new(&format!("^(?:{pattern})$"))
                .map(Self::Pattern)
                .map_err(|cause| damaged(CONFIG, format_args!("{key}: {cause}"))),
            names => Ok(Self::Names(names.as_array().into_iter().flatten().filter_map(Value::as_str).collect())),
        }
    }

    fn has(&self, layer: &str) -> bool {
        match self {
            Self::Pattern(pattern) => pattern.is_match(layer).unwrap_or(false),
            Self::Names(names) => {
                names.iter().filter_map(|name| layer.strip_suffix(name)).any(|it| it.is_empty() || it.ends_with('.'))
            }
        }
    }

    /// `layers_to_transform` narrows only the layers that are named by their last parts.
    fn names_outright(&self, layer: &str) -> bool {
        !matches!(self, Self::Names(names) if !names.contains(&layer))
    }
}

/// Refuses an adapter with tensors that PEFT would leave unused, or that lacks some for the language model.
pub fn check(adapter: &Peft, weights: &Tensors) -> Result<(), Error> {
    let (config, stated) = (&adapter.config, &adapter.config["target_modules"]);
    if stated.is_null() || stated.as_str().is_some_and(|it| it.eq_ignore_ascii_case("all-linear")) {
        return Ok(());
    }
    let (targets, excluded) = (Modules::read(config, "target_modules")?, Modules::read(config, "exclude_modules")?);
    let blocks = &config["layers_to_transform"];
    let blocks: Vec<u64> = blocks.as_array().into_iter().flatten().chain([blocks]).filter_map(Value::as_u64).collect();
    let is_in_blocks = |layer: &str| {
        blocks.is_empty() || layer.split('.').find_map(|it| it.parse().ok()).is_some_and(|it| blocks.contains(&it))
    };
    let is_target = |layer: &str| {
        // The adapter may be from before `transformers` moved Qwen2.5-VL's modules.
        let older = layer.replace("model.language_model.", "model.").replace("model.visual.", "visual.");
        [layer, &older].iter().any(|name| {
            targets.has(name) && !excluded.has(name) && (targets.names_outright(name) || is_in_blocks(name))
        })
    };
    if let Some(layer) = adapter.pairs.keys().find(|layer| !is_target(layer)) {
        return Err(problem(WEIGHTS, format_args!("changes {layer}, which target_modules of {CONFIG} leaves out")));
    }
    let layers = weights.entries.keys().filter_map(|name| name.strip_suffix(".weight"));
    let mut of_language = layers.filter(|layer| {
        layer.ends_with("_proj")
            && ["model.language_model.", "model.text_model."].iter().any(|it| layer.starts_with(it))
    });
    match of_language.find(|layer| is_target(layer) && !adapter.pairs.contains_key(*layer)) {
        Some(layer) => Err(problem(WEIGHTS, format_args!("lacks {layer}, which is among target_modules of {CONFIG}"))),
        None => Ok(()),
    }
}
