//! The rules that several parts of an app's file share.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use tapwright_agent::Language;

use super::words::Words;

pub fn within(key: &str, count: usize, allowed: RangeInclusive<usize>) -> Result<(), String> {
    match allowed.contains(&count) {
        true => Ok(()),
        false => Err(format!("`{key}` has {count}, and takes from {} to {}", allowed.start(), allowed.end())),
    }
}

/// Nobody could tell two equal labels apart.
pub fn distinct<'a>(key: &str, all: impl IntoIterator<Item = &'a Words>) -> Result<(), String> {
    let mut seen = HashSet::new();
    let mut labels = all.into_iter().flat_map(|words| Language::ALL.map(|language| (language, words.label(language))));
    match labels.find(|(language, label)| !seen.insert((*language, label.to_lowercase()))) {
        Some((_, label)) => Err(format!("`{key}` has \"{label}\" twice")),
        None => Ok(()),
    }
}
