//! The wordings that are read: those that tasks are drawn in, and those of `phrases/read-LANGUAGE.toml`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use tapwright_agent::Language;

use crate::described::task::phrase_book::{STANDALONE, wordings};
use crate::tasks::phrasing::{Sentence, sentences};

/// The kinds of request that tasks are drawn in.
pub const CLAUSES: [&str; 20] = [
    "switch_on",
    "switch_off",
    "choose",
    "enter",
    "press",
    "ask_setting",
    "open_page",
    "open",
    "search",
    "add",
    "add_with",
    "rename",
    "edit",
    "delete",
    "delete_several",
    "act",
    "act_as_asked",
    "ask",
    "sort",
    "filter",
];
/// And those that only users make.
pub const OTHER_CLAUSES: [&str; 6] =
    ["both_on", "both_off", "switch_by_label", "search_anywhere", "add_by_option", "edit_by_option"];
const OTHER_PARTS: [&str; 2] = ["by_label", "by_state"];

type Book = BTreeMap<String, Vec<String>>;

pub fn understood(language: Language, key: &str) -> impl Iterator<Item = Sentence> + use<> {
    static ENGLISH: LazyLock<Book> = LazyLock::new(|| parse(include_str!("../../../../phrases/read-en.toml")));
    static CHINESE: LazyLock<Book> = LazyLock::new(|| parse(include_str!("../../../../phrases/read-zh.toml")));
    let is_drawn = !OTHER_CLAUSES.contains(&key) && !OTHER_PARTS.contains(&key);
    let drawn = if is_drawn { wordings(language, key) } else { &[] };
    let others = language.pick(&ENGLISH, &CHINESE).get(key).into_iter().flatten();
    drawn.iter().chain(others).flat_map(|it| sentences(it.trim_start_matches(STANDALONE)))
}

/// The same as texts, with their slots still open.
pub fn written(language: Language, key: &str) -> impl Iterator<Item = String> + use<> {
    understood(language, key).map(|sentence| sentence.to_string())
}

fn parse(text: &str) -> Book {
    toml::from_str(text).expect("the built-in phrases are valid")
}
