//! The coded templates' words in `phrases/coded-*.toml`: all of their Chinese, and the English that is only read.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;
use tapwright_agent::Language;

use super::Template;

/// By template.
type Phrasings = BTreeMap<String, Vec<String>>;
/// By slot and English words, with slashes between the alternatives.
type Choices = BTreeMap<String, BTreeMap<String, String>>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Phrasebook {
    phrasings: Phrasings,
    other_phrasings: Phrasings,
    choices: Choices,
    other_choices: Choices,
}

static ENGLISH: LazyLock<Phrasebook> = LazyLock::new(|| parse(include_str!("../../phrases/coded-en.toml")));
static CHINESE: LazyLock<Phrasebook> = LazyLock::new(|| parse(include_str!("../../phrases/coded-zh.toml")));

fn parse(file: &str) -> Phrasebook {
    toml::from_str(file).unwrap_or_else(|error| panic!("a built-in phrasebook: {error}"))
}

fn listed(phrasings: &'static Phrasings, template: &Template) -> impl Iterator<Item = &'static str> + use<> {
    phrasings.get(template.name()).into_iter().flatten().map(String::as_str)
}

/// The phrasings that tasks are drawn in.
pub fn drawn(template: &Template, language: Language) -> Vec<&'static str> {
    match language {
        Language::En => template.phrasings().to_vec(),
        Language::Zh => listed(&CHINESE.phrasings, template).collect(),
    }
}

/// The phrasings that a user's words are read in.
pub fn understood(template: &Template, language: Language) -> Vec<&'static str> {
    let others = listed(&language.pick(&ENGLISH, &CHINESE).other_phrasings, template);
    drawn(template, language).into_iter().chain(others).collect()
}

/// The Chinese for a choice's `english` words. A name stays as it is. Where a user's words are read, there are more.
pub fn chinese(slot: &str, english: &str, is_read: bool) -> Vec<String> {
    let look_up = |choices: &'static Choices| choices.get(slot)?.get(english).map(String::as_str);
    let usual = look_up(&CHINESE.choices).map_or_else(|| vec![english], |words| words.split('/').collect());
    let others = look_up(&CHINESE.other_choices).filter(|_| is_read).into_iter().flat_map(|words| words.split('/'));
    usual.into_iter().chain(others).map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_key_is_a_template() {
        for book in [&*ENGLISH, &*CHINESE] {
            for name in book.phrasings.keys().chain(book.other_phrasings.keys()) {
                assert!(Template::coded().any(|template| template.name() == name), "{name}");
            }
        }
    }
}
