//! Patterns for instructions and filler text, read from `phrases/<language>.toml`.
//!
//! A key holds alternatives separated by ` | `. Within one, `[a/b/]` is a choice, `<key>` another pattern,
//! `<1-12>` a number (`<00-59>` pads it), and `{}` or `{name}` a slot that the caller fills.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use include_dir::{Dir, include_dir};

use super::language::Language;
use super::lexicon::Alternatives;
use crate::rng::Rng;

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/phrases");

pub static PHRASES: LazyLock<Phrases> = LazyLock::new(Phrases::embedded);

pub struct Phrases(BTreeMap<Language, BTreeMap<String, Alternatives>>);

impl Phrases {
    fn embedded() -> Self {
        let mut languages = BTreeMap::new();
        for file in FILES.files() {
            let name = file.path().file_stem().unwrap_or_default().to_string_lossy();
            let Ok(language) = toml::Value::from(&*name).try_into::<Language>() else { continue };
            let table = file.contents_utf8().expect("TOML is UTF-8").parse();
            let table = table.unwrap_or_else(|error| panic!("phrases/{name}.toml: {error}"));
            flatten("", table, languages.entry(language).or_default());
        }
        Self(languages)
    }

    /// A random wording of `key` with its slots filled; `None` if `language` has no such key.
    pub fn say(&self, rng: &Rng, language: Language, key: &str, slots: &[(&str, &str)]) -> Option<String> {
        let mut text = String::new();
        self.expand(rng, language, rng.choose(self.0.get(&language)?.get(key)?)?, slots, &mut text);
        Some(text)
    }

    /// Like `say`, in English where `language` has no such key, as on real screens.
    pub fn filler(&self, rng: &Rng, language: Language, key: &str, slots: &[(&str, &str)]) -> String {
        let said = self.say(rng, language, key, slots).or_else(|| self.say(rng, Language::En, key, slots));
        said.unwrap_or_else(|| panic!("phrases/en.toml has no {key}"))
    }

    fn expand(&self, rng: &Rng, language: Language, mut pattern: &str, slots: &[(&str, &str)], text: &mut String) {
        while let Some((before, opener, inside, after)) = next_group(pattern, &['[', '<', '{']) {
            text.push_str(before);
            match opener {
                '[' => self.expand(rng, language, rng.pick(&Vec::from_iter(inside.split('/'))), slots, text),
                '{' => text.extend(slots.iter().find(|slot| slot.0 == inside).map(|slot| slot.1)),
                _ => text.push_str(&number(rng, inside).unwrap_or_else(|| self.filler(rng, language, inside, slots))),
            }
            pattern = after;
        }
        text.push_str(pattern);
    }

    /// All patterns, with every choice spelled out.
    pub fn spelled_out(&self) -> Vec<String> {
        let patterns = self.0.values().flatten().flat_map(|(_, patterns)| patterns.iter());
        patterns.flat_map(|pattern| spell_out(pattern)).collect()
    }
}

fn flatten(prefix: &str, table: toml::Table, keys: &mut BTreeMap<String, Alternatives>) {
    for (key, value) in table {
        match value {
            toml::Value::Table(table) => flatten(&format!("{prefix}{key}."), table, keys),
            toml::Value::String(text) => drop(keys.insert(format!("{prefix}{key}"), text.into())),
            other => panic!("the phrase {prefix}{key} is {other}, not a string"),
        }
    }
}

/// Splits a pattern at its first group: the text before, the opening bracket, the inside and the text after.
fn next_group<'a>(pattern: &'a str, openers: &[char]) -> Option<(&'a str, char, &'a str, &'a str)> {
    let (before, rest) = pattern.split_at(pattern.find(openers)?);
    let opener = rest.chars().next()?;
    let closer = match opener {
        '[' => ']',
        '<' => '>',
        _ => '}',
    };
    let (inside, after) = rest[1..].split_once(closer)?;
    Some((before, opener, inside, after))
}

fn number(rng: &Rng, range: &str) -> Option<String> {
    let (low, high) = range.split_once('-')?;
    Some(format!("{:01$}", rng.randint(low.parse().ok()?..=high.parse().ok()?), low.len()))
}

fn spell_out(pattern: &str) -> Vec<String> {
    let Some((before, _, choices, after)) = next_group(pattern, &['[']) else { return vec![pattern.to_owned()] };
    let endings = spell_out(after);
    choices.split('/').flat_map(|choice| endings.iter().map(move |ending| [before, choice, ending].concat())).collect()
}

/// A pattern's own words, without its slots and references.
pub fn without_slots(pattern: &str) -> String {
    match next_group(pattern, &['<', '{']) {
        Some((before, _, _, after)) => [before, " ", &without_slots(after)].concat(),
        None => pattern.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn choices_are_spelled_out() {
        assert_eq!(spell_out("[tap/press] [on /]{}"), ["tap on {}", "tap {}", "press on {}", "press {}"]);
    }

    #[test]
    fn every_pattern_expands_and_has_an_english_counterpart() {
        let (phrases, rng) = (Phrases::embedded(), Rng::new(0));
        assert_eq!(phrases.0.len(), 11);
        for (&language, keys) in &phrases.0 {
            for (key, patterns) in keys {
                assert!(phrases.0[&Language::En].contains_key(key), "{language:?} alone has {key}");
                for pattern in patterns.iter().flat_map(|pattern| spell_out(pattern)) {
                    let mut text = String::new();
                    phrases.expand(&rng, language, &pattern, &[], &mut text);
                    assert!(!text.contains(['[', ']', '<', '>', '{', '}', '|']), "{language:?} {key}: {text}");
                }
            }
        }
    }
}
