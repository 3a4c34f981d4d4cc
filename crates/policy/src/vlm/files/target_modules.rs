//! The layers that an adapter's configuration says it changes. PEFT goes by that, and Tapwright by the tensors.

use std::collections::BTreeSet;

use fancy_regex::Regex;
use serde_json::Value;

use super::config::{ADAPTER_CONFIG, ADAPTER_WEIGHTS};
use super::read::{damaged, problem};
use super::tensors::WeightFiles;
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
                .map_err(|cause| damaged(ADAPTER_CONFIG, format_args!("{key}: {cause}"))),
            names => Ok(Self::Names(names.as_array().into_iter().flatten().filter_map(Value::as_str).collect())),
        }
    }

    fn matches(&self, layer: &str) -> bool {
        match self {
            Self::Pattern(pattern) => pattern.is_match(layer).unwrap_or(false),
            Self::Names(names) => {
                names.iter().filter_map(|name| layer.strip_suffix(name)).any(|it| it.is_empty() || it.ends_with('.'))
            }
        }
    }

    /// `layers_to_transform` narrows only the layers that are named by their last parts.
    fn names_in_full(&self, layer: &str) -> bool {
        !matches!(self, Self::Names(names) if !names.contains(&layer))
    }
}

/// Refuses an adapter with tensors that PEFT would leave unused, or that lacks some for the language model.
/// `adapted` are the layers that it has tensors for.
pub fn check(config: &Value, adapted: &BTreeSet<&str>, weights: &WeightFiles) -> Result<(), Error> {
    let stated = &config["target_modules"];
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
        [layer, &weights.names.legacy(layer)].iter().any(|name| {
            targets.matches(name) && !excluded.matches(name) && (targets.names_in_full(name) || is_in_blocks(name))
        })
    };
    if let Some(layer) = adapted.iter().find(|layer| !is_target(layer)) {
        return Err(problem(
            ADAPTER_WEIGHTS,
            format_args!("changes {layer}, which target_modules of {ADAPTER_CONFIG} leaves out"),
        ));
    }
    let layers = weights.entries.keys().filter_map(|name| name.strip_suffix(".weight"));
    let mut projections =
        layers.filter(|layer| layer.ends_with("_proj") && layer.starts_with(weights.names.language_model));
    match projections.find(|layer| is_target(layer) && !adapted.contains(layer)) {
        Some(layer) => Err(problem(
            ADAPTER_WEIGHTS,
            format_args!("lacks {layer}, which is among target_modules of {ADAPTER_CONFIG}"),
        )),
        None => Ok(()),
    }
}
