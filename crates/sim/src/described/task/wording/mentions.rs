//! How an instruction names a record, a setting or a value.

use tapwright_agent::Language;

use super::{Label, Writer};
use crate::described::meaning::RecordId;
use crate::described::spec::{Item, ItemKind, Words};
use crate::described::task::grammar::takes_an;
use crate::described::task::phrase_book::{choose, wordings};
use crate::ui::Value;

impl Writer<'_> {
    /// The words for a record, and the part of them that picks it out.
    pub(super) fn record(&self, record: RecordId, may_count: bool, request: &str) -> (String, String) {
        let (collection, all) = (&self.spec.collections[record.collection], &self.data.records[record.collection]);
        let (noun, ordinals) = (self.any(&collection.noun), wordings(self.locale.language, "ordinals"));
        let is_first = all.first().is_some_and(|it| it.id == record.id);
        if self.is_varied && is_first && self.rng.bernoulli(0.45) {
            let mention =
                self.say("any_record", &[("noun", &noun), ("records", &self.records(record.collection).text)]);
            let article = format!("a {noun}");
            let mention = if takes_an(&noun) { mention.replace(&article, &format!("an {noun}")) } else { mention };
            return (mention.clone(), mention);
        }
        let ordinal = match all.iter().position(|it| it.id == record.id) {
            Some(place) if place + 1 == all.len() => ordinals.last(),
            Some(place) => ordinals[..ordinals.len() - 1].get(place),
            None => None,
        };
        // "Disable the key of {}" has said what it is.
        let has_noun =
            |text: &str| collection.noun.all(self.locale.language).iter().any(|it| self.grammar.mentions(text, it));
        if let Some(ordinal) = ordinal.filter(|_| may_count && !has_noun(request) && self.rng.bernoulli(0.25)) {
            let slots = [
                ("nth", &*choose(ordinal, self.rng)),
                ("noun", &noun),
                ("records", &self.records(record.collection).text),
            ];
            let mention = self.say("nth_record", &slots);
            return (mention.clone(), mention);
        }
        let title = self.any(self.title(record));
        let title = if self.is_lower_case { title.to_lowercase() } else { title };
        let named = self.set_off(&title, 0.55);
        if has_noun(request) || has_noun(&title) {
            return (named, title);
        }
        let cases: &[&str] = if named == title { &[] } else { &["quoted"] };
        (self.say_for("record", cases, &[("title", &named), ("noun", &noun)]), title)
    }

    pub(super) fn title(&self, record: RecordId) -> &Words {
        &self.spec.collections[record.collection].records[record.id]
    }

    pub(super) fn value(&self, item: &Item, value: &Value) -> String {
        let words = self.rng.choose(&self.locale.wordings(item, value)).cloned().unwrap_or_default();
        match item.kind {
            ItemKind::Text(_) => self.set_off(&words, 0.65),
            ItemKind::Choice(_) => self.set_off(&self.casual(&words), 0.2),
            _ => words,
        }
    }

    /// The label half of the time, and otherwise any of the words for the thing.
    pub(super) fn any(&self, words: &Words) -> String {
        let all = words.all(self.locale.language);
        all[if self.rng.bernoulli(0.35) { 0 } else { self.rng.randint(0..=all.len() - 1) }].clone()
    }

    /// The same, as it stands in a sentence. What is no noun is quoted, unless it is short and `may_go_bare`.
    pub(super) fn label(&self, words: &Words, may_go_bare: bool) -> Label {
        let words = self.any(words);
        let stem = ["the ", "my ", "The ", "My "].iter().find_map(|article| words.strip_prefix(article));
        let bare = self.casual(stem.filter(|it| self.grammar.is_noun(it)).unwrap_or(&words));
        let (text, cases) = match self.grammar.is_noun(&bare) {
            true if self.grammar.is_plural(&bare) => (self.quoted(&bare, 0.1), vec!["noun", "plural"]),
            true => (self.quoted(&bare, 0.1), vec!["noun", "singular"]),
            false => (self.set_off(&bare, if may_go_bare { 0.5 } else { 1.0 }), Vec::new()),
        };
        Label { bare, text, cases }
    }

    pub(super) fn records(&self, collection: usize) -> Label {
        // Few Chinese titles can be told to be nouns, though most are.
        self.label(&self.spec.collections[collection].name, self.locale.language == Language::Zh)
    }

    /// A setting or a field, with the cases that its kind of value adds.
    pub(super) fn item(&self, item: &Item) -> Label {
        let mut label =
            self.label(&item.name, matches!(item.kind, ItemKind::Switch | ItemKind::Group | ItemKind::Link));
        match item.kind {
            ItemKind::Button if label.cases.is_empty() && self.grammar.is_command(&label.bare) => {
                if self.rng.bernoulli(0.65) {
                    label.text.clone_from(&label.bare);
                    label.cases.push("command");
                }
            }
            ItemKind::Number { unit: None, decimals: 0, .. } if label.cases.contains(&"plural") => {
                label.cases = vec!["count"]
            }
            ItemKind::Number { .. } | ItemKind::Phone => label.cases.push("number"),
            ItemKind::Person => label.cases.push("person"),
            ItemKind::Date | ItemKind::Time => label.cases.push("moment"),
            _ => label.cases.push("text"),
        }
        label
    }

    /// Quotes `words` by chance, and always if they would run into the sentence.
    pub(super) fn set_off(&self, words: &str, probability: f32) -> String {
        self.quoted(words, if self.grammar.is_sentence_like(words) { 1.0 } else { probability })
    }

    pub(super) fn casual(&self, words: &str) -> String {
        if self.is_lower_case || self.rng.bernoulli(0.5) { words.to_lowercase() } else { words.to_owned() }
    }

    pub(super) fn quoted(&self, words: &str, probability: f32) -> String {
        if self.rng.bernoulli(probability) { self.say("quote", &[("", words)]) } else { words.to_owned() }
    }
}
