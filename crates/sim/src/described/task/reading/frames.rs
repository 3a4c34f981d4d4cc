//! What stands around a request: courtesies, the app's name, and a question mark.

use tapwright_agent::Language;

use super::phrasings::written;
use super::{QUOTES, Reader, plain};
use crate::described::task::phrase_book::fill;
use crate::tasks::courtesy;
use crate::tasks::quotations::quotations;
use crate::tasks::words::{is_article, words};

const FRAMES: [&str; 4] = ["chatty", "polite", "in_app", "in_app_imperative"];

impl<'a> Reader<'a> {
    /// The whole text, and then what is left of it as each frame is taken off.
    pub(super) fn unframings(&self) -> Vec<&'a str> {
        let (language, spec, text) = (self.locale.language, self.spec, self.whole);
        let by_name = Language::ALL.into_iter().flat_map(|it| spec.name.all(it)).map(|name| ("app", name));
        let names =
            by_name.chain(spec.category.iter().flat_map(|it| it.all(language)).map(|it| ("app_by_category", it)));
        let named = |(key, name): (&'static str, &String)| {
            Vec::from_iter(written(language, key).map(|it| fill(&it, &[("name", name), ("category", name)])))
        };
        let apps = Vec::from_iter(
            names.filter(|(_, name)| plain(text).contains(&plain(name))).flat_map(named).chain([String::new()]),
        );
        let frames = FRAMES.into_iter().flat_map(|key| written(language, key));
        let frames = Vec::from_iter(frames.flat_map(|frame| {
            let fitting = Vec::from_iter(apps.iter().filter(|app| app.is_empty() != frame.contains("{app}")));
            Vec::from_iter(fitting.into_iter().map(|app| fill(&frame, &[("app", app), ("", "\n")])))
        }));
        let shortest = |text: &&'a str| {
            let insides = frames.iter().filter_map(|frame| inside(frame.split_once('\n')?, text));
            // In 打开APP的X, it is X that is opened.
            insides.filter(|it| !it.starts_with('的')).min_by_key(|it| it.len())
        };
        std::iter::successors(Some(text.trim()), shortest).collect()
    }
}

/// What stands in `text` between the words of `before` and those of `after`, outside any quotation.
pub fn inside<'t>((before, after): (&str, &str), text: &'t str) -> Option<&'t str> {
    let own = |text| Vec::from_iter(words(text).into_iter().filter(|word| !is_article(&word.text)));
    let (before, after, said) = (own(before), own(after), own(text));
    let end = said.len().checked_sub(after.len()).filter(|&end| end > before.len())?;
    let mut pairs = before.iter().zip(&said).chain(after.iter().zip(&said[end..]));
    let from = before.len().checked_sub(1).map_or(0, |last| said[last].range.end);
    let to = said.get(end).map_or(text.len(), |word| word.range.start);
    let is_cut = text[..from].contains(QUOTES) || text[to..].contains(QUOTES);
    let is_framed = !is_cut && to - from < text.len() && pairs.all(|(a, b)| a.text == b.text);
    is_framed.then(|| text[from..to].trim_matches([' ', ',', ':', '，', '：']))
}

/// Whether it has a question mark outside quotes.
pub fn has_question_mark(text: &str) -> bool {
    let quoted = quotations(text);
    text.match_indices(['?', '？']).any(|(at, _)| quoted.iter().all(|it| !it.inner.contains(&at)))
}

/// Whether a question mark in it would be mere courtesy, as in "Can you …?".
pub fn is_polite_request(text: &str) -> bool {
    let text = text.to_lowercase();
    courtesy::is_asked(&text) || ["please?", "好吗"].iter().any(|words| text.contains(words))
}
