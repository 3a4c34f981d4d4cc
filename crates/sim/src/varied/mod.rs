//! What a [varied](tapwright_agent::Task::is_varied) task has that an ordinary one lacks.
//!
//! Evaluation draws ordinary tasks, so its figures stay comparable while the training data grows. The words are in
//! `phrases/varied`, which has nothing for a held-out template.

mod coded;
mod spoken;

use std::collections::BTreeMap;
use std::sync::LazyLock;

pub use coded::{instruction, text_for_slot};
use include_dir::Dir;
use serde::de::DeserializeOwned;
use tapwright_agent::Language;

use crate::described::{choose, fill};
use crate::rng::Rng;

/// The page does not train, and so does not download them.
#[cfg(not(target_family = "wasm"))]
static FILES: Option<Dir> = Some(include_dir::include_dir!("$CARGO_MANIFEST_DIR/phrases/varied"));
#[cfg(target_family = "wasm")]
static FILES: Option<Dir> = None;

type Lists = BTreeMap<String, Vec<String>>;

static TEXTS: LazyLock<[Lists; 2]> = LazyLock::new(|| lists("texts"));

pub fn is_available() -> bool {
    FILES.is_some()
}

/// The files whose paths start so.
fn parse<T: DeserializeOwned>(start: &str) -> impl Iterator<Item = T> {
    let files = FILES.iter().flat_map(|root| root.files().chain(root.dirs().flat_map(Dir::files)));
    files.filter(move |file| file.path().to_string_lossy().starts_with(start)).map(|file| {
        toml::from_slice(file.contents()).unwrap_or_else(|error| panic!("{}: {error}", file.path().display()))
    })
}

fn lists(name: &str) -> [Lists; 2] {
    Language::ALL.map(|language| parse::<Lists>(&format!("{name}-{language}")).flatten().collect())
}

fn of_language<T>([english, chinese]: &[T; 2], language: Language) -> &T {
    language.pick(english, chinese)
}

/// More wordings for a key of the described apps' phrase book, or those of a key that only varied tasks use.
pub fn wordings(language: Language, key: &str) -> &'static [String] {
    static BOOKS: LazyLock<[Lists; 2]> = LazyLock::new(|| lists("described"));
    of_language(&BOOKS, language).get(key).map_or(&[], Vec::as_slice)
}

/// Something of this kind that people type, such as a `title` or a `query`.
pub fn text(language: Language, kind: &str, rng: &Rng) -> Option<String> {
    Some(choose(rng.choose(of_language(&TEXTS, language).get(kind)?)?, rng))
}

/// A web address.
pub fn address(rng: &Rng) -> Option<String> {
    rng.choose(TEXTS[0].get("address")?).cloned()
}

pub fn is_address(text: &str) -> bool {
    TEXTS[0].get("address").is_some_and(|all| all.iter().any(|address| address == text))
}

/// `request`, now and then with an irrelevant remark or a word of courtesy around it.
pub fn with_asides(request: String, language: Language, rng: &Rng) -> String {
    [("remark", 0.1), ("courtesy", 0.2)].into_iter().fold(request, |request, (key, probability)| {
        match rng.choose(wordings(language, key)).filter(|_| rng.bernoulli(probability)) {
            Some(frame) => fill(&choose(frame, rng), &[("", &request)]),
            None => request,
        }
    })
}

/// What a phone does not tell the policy. Recorded episodes and pasted dumps often lack these.
#[derive(Clone, Copy, Default)]
pub struct Withheld {
    /// The list of apps, and which one is in front.
    pub apps: bool,
    pub screenshots: bool,
}
