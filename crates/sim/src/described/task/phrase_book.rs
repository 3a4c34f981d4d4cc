//! The wordings of `phrases/described-LANGUAGE.toml`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use tapwright_agent::Language;

use crate::rng::Rng;

/// Marks a wording that is no imperative.
pub const STANDALONE: char = '~';

/// Joins a key and the case that its wordings are kept for, as in `choose-noun`.
const CASE: char = '-';

type Lists = BTreeMap<String, Vec<String>>;

struct Book {
    as_written: Lists,
    /// Each key with all its cases.
    merged: Lists,
}

fn book(language: Language) -> &'static Book {
    static ENGLISH: LazyLock<Book> = LazyLock::new(|| parse(include_str!("../../../phrases/described-en.toml")));
    static CHINESE: LazyLock<Book> = LazyLock::new(|| parse(include_str!("../../../phrases/described-zh.toml")));
    language.pick(&ENGLISH, &CHINESE)
}

fn parse(text: &str) -> Book {
    let as_written: Lists = toml::from_str(text).expect("the built-in phrases are valid");
    let mut merged = Lists::new();
    for (key, all) in &as_written {
        merged.entry(key.split(CASE).next().unwrap_or(key).to_owned()).or_default().extend_from_slice(all);
    }
    Book { as_written, merged }
}

/// Those of every case.
pub fn wordings(language: Language, key: &str) -> &'static [String] {
    &book(language).merged[key]
}

/// The wordings of `key` that are always right, and those for the given cases.
pub fn fitting(language: Language, key: &str, cases: &[&str]) -> Vec<&'static str> {
    keys(key, cases).filter_map(|key| book(language).as_written.get(&key)).flatten().map(String::as_str).collect()
}

/// `key` itself, and its form for each of `cases`.
pub fn keys(key: &str, cases: &[&str]) -> impl Iterator<Item = String> {
    [key.to_owned()].into_iter().chain(cases.iter().map(move |case| format!("{key}{CASE}{case}")))
}

/// `wording` with one of each `[a/b]`.
pub fn choose(wording: &str, rng: &Rng) -> String {
    let pieces = wording.trim_start_matches(STANDALONE).split(['[', ']']).enumerate();
    pieces.map(|(at, piece)| if at % 2 == 0 { piece } else { rng.pick(&Vec::from_iter(piece.split('/'))) }).collect()
}

/// In one pass, so that a value's own braces stay as they are.
pub fn fill(sentence: &str, slots: &[(&str, &str)]) -> String {
    let value = |name: &str| slots.iter().find(|slot| slot.0 == name).map_or("", |slot| slot.1);
    sentence.split(['{', '}']).enumerate().map(|(at, piece)| if at % 2 == 0 { piece } else { value(piece) }).collect()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::described::task::reading::CLAUSES;

    /// Every sentence that the wordings of `key` stand for, with its slots still open.
    fn spelled_out(language: Language, key: &str) -> impl Iterator<Item = String> {
        let all = wordings(language, key).iter().map(|wording| wording.trim_start_matches(STANDALONE));
        all.flat_map(crate::tasks::phrasing::sentences).map(|sentence| sentence.to_string())
    }

    /// An action's own `asks` come on top of its wordings here.
    #[test]
    fn each_kind_of_request_has_dozens_of_wordings_in_each_language() {
        for language in Language::ALL {
            let count = |key| BTreeSet::from_iter(spelled_out(language, key)).len();
            let few = CLAUSES.into_iter().filter(|&key| key != "act_as_asked" && count(key) < 24);
            assert_eq!(Vec::from_iter(few.map(|key| (key, count(key)))), [], "{language}");
        }
    }

    #[test]
    fn a_wording_for_any_label_does_not_take_it_for_a_noun() {
        for (language, determiners) in [(Language::En, &["my ", "its ", "current "][..]), (Language::Zh, &["我的"])] {
            let all = CLAUSES.into_iter().flat_map(|key| fitting(language, key, &[]));
            for sentence in all.flat_map(crate::tasks::phrasing::sentences).map(|it| it.to_string()) {
                let is_owned = |slot| determiners.iter().any(|it| sentence.contains(&format!("{it}{{{slot}}}")));
                assert!(!["setting", "field", "records"].into_iter().any(is_owned), "{sentence}");
            }
        }
    }
}
