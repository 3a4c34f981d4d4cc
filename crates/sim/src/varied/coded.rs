//! Everyday words for the templates of the coded apps.
//!
//! A key of `phrases/varied/LANGUAGE/APP.toml` is a template, and may go on with conditions on its slots, as in
//! `clock.switch_alarm state=off`. A phrasing under such a key may leave those slots out.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;
use tapwright_agent::Language;

use super::{Lists, of_language, parse, spoken, text, with_asides};
use crate::described::{choose, fill, with_typo};
use crate::rng::Rng;
use crate::tasks::Draw;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Book {
    phrasings: Lists,
    /// Other words for one value of a slot.
    choices: Lists,
}

static BOOKS: LazyLock<[Book; 2]> = LazyLock::new(|| {
    let join = |mut all: Book, one: Book| {
        all.phrasings.extend(one.phrasings);
        all.choices.extend(one.choices);
        all
    };
    Language::ALL.map(|language| parse(&language.to_string()).fold(Book::default(), join))
});

/// A text to type in place of one of a template's few examples, which a model would learn by heart.
pub fn text_for_slot(template: &str, slot: &str, language: Language, rng: &Rng) -> Option<String> {
    let kind = match (template, slot) {
        ("files.new_folder" | "settings.rename_phone", "name") => "name",
        ("contacts.add" | "contacts.add_in_full" | "across.add_and_text", "name") => "person",
        (_, "text" | "memo" | "description") => "text",
        (_, "title" | "label" | "company" | "location") => slot,
        _ => return None,
    };
    // The coded apps are in English, and so is much that is typed into them.
    let language = if rng.bernoulli(0.5) { language } else { Language::En };
    text(language, kind, rng).filter(|_| rng.bernoulli(0.85))
}

/// The conditions and the wordings of each key of `template`.
fn entries<'a>(
    lists: &'a BTreeMap<String, Vec<String>>,
    template: &'a str,
) -> impl Iterator<Item = (&'a str, &'a [String])> {
    let near = lists.range(template.to_owned()..).take_while(move |(key, _)| key.starts_with(template));
    let own = near.map(|(key, all)| (&key[template.len()..], &all[..]));
    own.filter(|(rest, _)| rest.is_empty() || rest.starts_with(' ')).map(|(rest, all)| (rest.trim(), all))
}

/// An instruction for what `draw` has drawn. `None` if `template` has no everyday words.
pub fn instruction(template: &str, draw: &Draw, rng: &Rng) -> Option<String> {
    let (language, book) = (draw.language, of_language(&BOOKS, draw.language));
    let (said, meant, free_texts) = (draw.said.borrow(), draw.meant.borrow(), draw.free_texts.borrow());
    let holds = |condition: &str| {
        let (slot, value) = condition.split_once('=').unwrap_or_default();
        said.iter().chain(&*meant).any(|it| it.0 == slot.trim() && it.1.eq_ignore_ascii_case(value.trim()))
    };
    let fitting = entries(&book.phrasings, template).filter(|(all, _)| all.is_empty() || all.split(';').all(holds));
    // What is said for one value alone has fewer chances to come up.
    let weighted = fitting
        .flat_map(|(conditions, all)| all.iter().map(move |it| (if conditions.is_empty() { 1.0 } else { 3.0 }, it)));
    let mut sentence = choose(rng.weighted(weighted)?, rng);
    if rng.bernoulli(0.08) {
        sentence = with_typo(sentence, language, rng);
    }

    let (is_lower_case, is_spaced) = (rng.bernoulli(0.35), !language.is_english() && rng.bernoulli(0.25));
    let word = |(slot, words): &(&'static str, String)| {
        let others = entries(&book.choices, template).filter(|(it, _)| it.split('=').next() == Some(slot) && holds(it));
        let others = Vec::from_iter(others.flat_map(|(_, all)| all));
        let words = if free_texts.contains(words) {
            let quotes = language.pick(&["\"{}\"", "\"{}\"", "'{}'", "“{}”"], &["“{}”", "“{}”", "\"{}\"", "「{}」"]);
            fill(if rng.bernoulli(0.3) { rng.pick(quotes) } else { "{}" }, &[("", words)])
        } else {
            let other = rng.choose(&others).map(|it| choose(it, rng)).or_else(|| spoken::reword(words, language, rng));
            let words = other.filter(|_| rng.bernoulli(0.6)).unwrap_or_else(|| words.clone());
            if is_lower_case { words.to_lowercase() } else { words }
        };
        (*slot, if is_spaced && words.is_ascii() { format!(" {words} ") } else { words })
    };
    let slots = Vec::from_iter(language.pick(&*said, &*draw.said_in_chinese.borrow()).iter().map(word));
    let slots = Vec::from_iter(slots.iter().map(|(slot, words)| (*slot, words.as_str())));
    let mut text = with_asides(fill(&sentence, &slots).trim().to_owned(), language, rng);

    let is_typed = |has: fn(&str, &str) -> bool| free_texts.iter().any(|typed| has(&text, typed));
    let (starts_typed, ends_typed) = (is_typed(|a, b| a.starts_with(b)), is_typed(|a, b| a.ends_with(b)));
    if !is_lower_case && !ends_typed && text.ends_with(char::is_alphanumeric) && rng.bernoulli(0.4) {
        text.push_str(language.pick(".", "。"));
    }
    text.get_mut(..1).filter(|_| !is_lower_case && !starts_typed).map(str::make_ascii_uppercase);
    Some(text)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::tasks::{Split, Template, phrasebook};

    fn slots(phrasing: &str) -> BTreeSet<&str> {
        phrasing.split(['{', '}']).skip(1).step_by(2).collect()
    }

    #[test]
    fn each_training_template_and_no_other_has_phrasings_with_its_slots() {
        for (template, language) in Template::coded().flat_map(|it| Language::ALL.map(|language| (it, language))) {
            let (name, wanted) = (template.name(), slots(phrasebook::drawn(&template, language)[0]));
            let own = Vec::from_iter(entries(&of_language(&BOOKS, language).phrasings, name));
            assert_eq!(!own.is_empty(), template.split() == Split::Instance, "{name}");
            for (conditions, phrasing) in own.into_iter().flat_map(|(key, all)| all.iter().map(move |it| (key, it))) {
                let fixed = conditions.split(';').filter_map(|it| Some(it.split_once('=')?.0.trim()));
                assert_eq!(BTreeSet::from_iter(slots(phrasing).into_iter().chain(fixed)), wanted, "{phrasing}");
            }
        }
    }
}
