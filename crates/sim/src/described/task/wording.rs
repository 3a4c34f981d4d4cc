//! Puts wishes into words as people would: tersely or chattily, in their own words for things, and with typos.

mod mentions;
mod typos;
mod varied;

pub use typos::with_typo;

use super::grammar::{Grammar, takes_an};
use super::phrase_book::{STANDALONE, choose, fill, wordings};
use super::wish::{Part, Wish};
use crate::described::data::Data;
use crate::described::listing::{Order, filters};
use crate::described::meaning::Page;
use crate::described::spec::{Collection, Item, ItemKind, Spec};
use crate::described::values::Locale;
use crate::rng::Rng;
use crate::ui::Value;

/// How many wordings are drawn in search of one that repeats nothing.
const TRIES: usize = 12;

/// How an instruction says which app it is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Naming {
    /// The app is in front.
    None,
    Name,
    Category,
}

/// How an instruction says its wishes.
#[derive(Clone, Copy)]
pub enum Form<'a> {
    Clauses,
    /// Several deletions in one clause.
    List,
    /// The one wish, and then this one about the same thing.
    WithSequel(&'a Wish),
}

pub struct Writer<'a> {
    spec: &'a Spec,
    locale: Locale,
    grammar: &'static Grammar,
    data: &'a Data,
    rng: &'a Rng,
    is_careless: bool,
    is_lower_case: bool,
    is_varied: bool,
}

struct Clause {
    text: String,
    is_imperative: bool,
    /// One for each wish.
    subjects: Vec<String>,
}

/// An app's words for a thing, ready for a sentence.
struct Label {
    bare: String,
    /// In quotes, if it needs them.
    text: String,
    /// The cases of the phrase book that it fits.
    cases: Vec<&'static str>,
}

/// The key of the wordings of an order.
pub fn order_key(collection: &Collection, order: Order) -> &'static str {
    let keys = match collection.field_at(order.column).map(|field| &field.kind) {
        None => ["by_name_up", "by_name_down"],
        Some(ItemKind::Date) => ["by_date_up", "by_date_down"],
        Some(_) => ["by_number_up", "by_number_down"],
    };
    keys[usize::from(order.is_descending)]
}

impl<'a> Writer<'a> {
    pub fn new(spec: &'a Spec, locale: Locale, data: &'a Data, rng: &'a Rng, is_varied: bool) -> Self {
        let grammar = Grammar::of(locale.language);
        let (is_careless, is_lower_case) = (rng.bernoulli(0.1), rng.bernoulli(0.25));
        Self { spec, locale, grammar, data, rng, is_careless, is_lower_case, is_varied }
    }

    pub fn instruction(&self, wishes: Vec<Wish>, form: Form, naming: Naming) -> (String, Vec<Part>) {
        let Clause { mut text, is_imperative, subjects } = match (&wishes[..], form) {
            ([wish], Form::WithSequel(sequel)) => self.with_sequel(wish, sequel),
            ([wish], _) => self.with_path(wish, self.clause(wish, true)),
            (all, Form::List) => self.deletions(all),
            (all, _) => {
                let clauses = all.iter().map(|wish| self.clause(wish, false));
                let join = |mut first: Clause, next: Clause| {
                    first.text.extend([self.say("then", &[]), next.text]);
                    first.subjects.extend(next.subjects);
                    first
                };
                clauses.reduce(join).expect("a task has a wish")
            }
        };
        let mut takes_politeness = is_imperative;
        if naming != Naming::None {
            let category = self.spec.category.as_ref().filter(|_| naming == Naming::Category);
            let app = match category {
                Some(category) => self.say("app_by_category", &[("category", category.label(self.locale.language))]),
                None => self.say("app", &[("name", &self.casual(self.spec.name.label(self.locale.language)))]),
            };
            takes_politeness &= self.rng.bernoulli(0.65);
            text = self.framed(if takes_politeness { "in_app_imperative" } else { "in_app" }, &text, &app);
        }
        if takes_politeness && self.rng.bernoulli(0.35) {
            text = self.framed("polite", &text, "");
        } else if !text.ends_with(['?', '？']) && self.rng.bernoulli(0.12) {
            text = self.framed("chatty", &text, "");
        } else if self.is_varied && self.rng.bernoulli(0.5) {
            text = crate::varied::with_asides(text, self.locale.language, self.rng);
        }
        if !self.is_lower_case {
            let ends_in_subject = wishes.iter().filter_map(typed_text).any(|typed| text.ends_with(&typed));
            if !text.ends_with(['?', '？', '.', '。', '!', '！']) && !ends_in_subject && self.rng.bernoulli(0.6) {
                text += &self.say("full_stop", &[]);
            }
            let starts_with_subject = subjects.iter().any(|subject| text.starts_with(subject));
            text.get_mut(..1).filter(|_| !starts_with_subject).map(str::make_ascii_uppercase);
        }
        let part = |(wish, subject): (Wish, String)| {
            let title = wish.record().map(|record| self.title(record).label(self.locale.language));
            Part { title: title.filter(|title| text.contains(title)).map(str::to_owned), wish, subject }
        };
        let parts = wishes.into_iter().zip(subjects).map(part).collect();
        (text, parts)
    }

    /// A wish that `is_alone` may be a whole sentence of any form, and may count along a list.
    fn clause(&self, wish: &Wish, is_alone: bool) -> Clause {
        let (spec, language) = (self.spec, self.locale.language);
        let mut subject = String::new();
        let mut slots: Vec<(&str, String)> = Vec::new();
        let mut cases = Vec::new();
        let request = self.request(wish, is_alone);
        if let Some(record) = wish.record() {
            let mention;
            (mention, subject) = self.record(record, is_alone, request.unwrap_or_default());
            slots.extend([("record", mention), ("records", self.records(record.collection).text)]);
        }
        if let Some(item) = wish.item().map(|at| &spec.items[at]) {
            let asks = match wish {
                Wish::Set { value: Value::Flag(false), .. } => &item.off_asks,
                Wish::Set { .. } | Wish::Show(_) => &item.asks,
                _ => &None,
            };
            if let Some(asks) = asks.as_ref().filter(|_| is_alone && self.rng.bernoulli(0.45)) {
                let text = self.rng.choose(asks.all(language)).cloned().unwrap_or_default();
                return Clause { subjects: vec![text.clone()], text, is_imperative: false };
            }
            let label = self.item(item);
            slots.extend(["setting", "button", "page"].map(|slot| (slot, label.text.clone())));
            (subject, cases) = (label.bare, label.cases);
        }
        let of_collection = |at: usize, slots: &mut Vec<(&str, String)>| {
            let collection = &spec.collections[at];
            let records = self.records(at);
            slots.extend([("records", records.text), ("noun", self.any(&collection.noun))]);
            (collection, records.cases)
        };
        let of_field = |field: &Item, value: Option<&Value>, slots: &mut Vec<(&str, String)>| {
            let label = self.item(field);
            slots.push(("field", label.text));
            slots.extend(value.map(|value| ("value", self.value(field, value))));
            label.cases
        };
        let key = match wish {
            Wish::Set { item: at, value } => {
                let item = &spec.items[*at];
                slots.extend(["value", "text"].map(|slot| (slot, self.value(item, value))));
                match (&item.kind, value) {
                    (ItemKind::Button, _) => "press",
                    (_, Value::Flag(true)) => "switch_on",
                    (_, Value::Flag(false)) => "switch_off",
                    _ if item.is_typed() => "enter",
                    _ if self.is_varied && self.rng.bernoulli(0.12) => {
                        slots.push(("old", self.value(item, &self.data.settings[*at])));
                        "choose-from"
                    }
                    _ => "choose",
                }
            }
            Wish::Add { collection, title, fields } => {
                let (collection, _) = of_collection(*collection, &mut slots);
                subject.clone_from(title);
                slots.push(("text", self.set_off(title, 0.65)));
                match &fields[..] {
                    [] => "add",
                    [(column, value)] if !(self.is_varied && self.rng.bernoulli(0.3)) => {
                        cases = of_field(&collection.fields[column - 1], Some(value), &mut slots);
                        "add_with"
                    }
                    _ => {
                        let title = self.rng.bernoulli(0.3).then_some(title.as_str());
                        slots.push(("values", self.named_values(collection, title, fields)));
                        if title.is_some() { "add_values" } else { "add_many" }
                    }
                }
            }
            Wish::Edit { record, column, value } => {
                let collection = &spec.collections[record.collection];
                if let Some(action) = collection.action_at(*column) {
                    let undo = action.undo.as_ref().filter(|_| *value == Value::Flag(false));
                    slots.extend(request.map(|it| ("request", it.replace("{}", &slots[0].1))));
                    slots.push(("action", self.set_off(undo.unwrap_or(&action.name).label(language), 0.7)));
                    cases.push(if request.is_some_and(|it| self.grammar.is_command(it)) {
                        "command"
                    } else {
                        "statement"
                    });
                    if request.is_some() { "act_as_asked" } else { "act" }
                } else if let Some(field) = collection.field_at(*column) {
                    cases = of_field(field, Some(value), &mut slots);
                    "edit"
                } else {
                    slots.push(("text", self.set_off(&value.to_string(), 0.8)));
                    "rename"
                }
            }
            Wish::Delete(_) => "delete",
            Wish::Show(Page::Details(_)) => "open",
            Wish::Show(page) => {
                if let Page::List(collection) = *page {
                    let label = self.records(collection);
                    slots.push(("page", label.text));
                    (subject, cases) = (label.bare, label.cases);
                } else if let Some(name) = self.usual_page(*page) {
                    slots.push(("page", name.clone()));
                    subject = name;
                }
                "open_page"
            }
            Wish::Search { collection, query } => {
                of_collection(*collection, &mut slots);
                subject.clone_from(query);
                slots.push(("text", self.set_off(query, 0.6)));
                match self.is_varied && *collection == 0 {
                    true if crate::varied::is_address(query) => "search-address",
                    true if self.rng.bernoulli(0.7) => "search-main",
                    _ => "search",
                }
            }
            Wish::Sort { collection: at, order } => {
                let collection;
                (collection, cases) = of_collection(*at, &mut slots);
                let (field, field_cases) = collection
                    .field_at(order.column)
                    .map(|it| self.item(it))
                    .map(|it| (it.text, it.cases))
                    .unwrap_or_default();
                subject = self.say_for(order_key(collection, *order), &field_cases, &[("field", &field)]);
                slots.push(("order", subject.clone()));
                "sort"
            }
            Wish::Filter { collection: at, filter } => {
                let collection;
                (collection, cases) = of_collection(*at, &mut slots);
                subject = self.label(filters(collection, language)[*filter].name, false).bare;
                slots.push(("value", self.set_off(&subject, 0.75)));
                "filter"
            }
            Wish::AskSetting(_) => "ask_setting",
            Wish::AskField { record, column } => {
                cases = of_field(&spec.collections[record.collection].fields[column - 1], None, &mut slots);
                "ask"
            }
        };
        self.worded(key, &slots, &cases, is_alone, vec![subject])
    }

    /// One of an action's own `asks`. Only a command can be joined to other wishes.
    fn request(&self, wish: &Wish, is_alone: bool) -> Option<&'a str> {
        let Wish::Edit { record, column, value } = wish else { return None };
        let action = self.spec.collections[record.collection].action_at(*column)?;
        let asks = if action.undo.is_some() && *value == Value::Flag(false) { &action.undo_asks } else { &action.asks };
        let all = asks.as_ref().filter(|_| self.rng.bernoulli(0.85))?.all(self.locale.language);
        let usable =
            Vec::from_iter(all.iter().map(String::as_str).filter(|it| is_alone || self.grammar.is_command(it)));
        self.rng.choose(&usable).copied()
    }

    fn deletions(&self, wishes: &[Wish]) -> Clause {
        let records = Vec::from_iter(wishes.iter().filter_map(Wish::record));
        let titles = Vec::from_iter(records.iter().map(|&it| self.title(it).label(self.locale.language).to_owned()));
        let needs_quotes = titles.iter().any(|title| self.grammar.is_sentence_like(title));
        let quote = (needs_quotes || self.rng.bernoulli(0.8)).then(|| self.sentence("quote"));
        let list =
            self.list(titles.iter().map(|title| fill(quote.as_deref().unwrap_or("{}"), &[("", title)])).collect());
        let name = self.records(records[0].collection).text;
        self.worded("delete_several", &[("list", list), ("records", name)], &[], true, titles)
    }

    /// As in "a, b and c".
    fn list(&self, mut items: Vec<String>) -> String {
        let last = items.pop().unwrap_or_default();
        if items.is_empty() {
            return last;
        }
        [items.join(&self.say("list_comma", &[])), last].join(&self.say("list_and", &[]))
    }

    fn worded(
        &self,
        key: &str,
        slots: &[(&str, String)],
        cases: &[&str],
        is_alone: bool,
        subjects: Vec<String>,
    ) -> Clause {
        let mut all = self.fitting(key, cases);
        all.retain(|it| is_alone || !it.starts_with(STANDALONE));
        let slots = Vec::from_iter(slots.iter().map(|(slot, words)| (*slot, words.as_str())));
        let (wording, mut sentence) = self.around(&all, &fill("{request}{setting}", &slots));
        if takes_an(&fill("{noun}", &slots)) {
            sentence = sentence.replace(" a {noun}", " an {noun}");
        }
        let text = fill(
            &if self.is_careless { with_typo(sentence, self.locale.language, self.rng) } else { sentence },
            &slots,
        );
        Clause { text, is_imperative: !wording.starts_with(STANDALONE), subjects }
    }

    fn sentence(&self, key: &str) -> String {
        choose(self.rng.choose(wordings(self.locale.language, key)).expect("a key has a wording"), self.rng)
    }

    fn say(&self, key: &str, slots: &[(&str, &str)]) -> String {
        self.say_for(key, &[], slots)
    }

    fn say_for(&self, key: &str, cases: &[&str], slots: &[(&str, &str)]) -> String {
        self.filled(choose(self.rng.pick(&self.fitting(key, cases)), self.rng), slots)
    }

    /// `text` with a courtesy or the app's name around it.
    fn framed(&self, key: &str, text: &str, app: &str) -> String {
        let (_, frame) = self.around(&self.fitting(key, &[]), text);
        self.filled(frame, &[("", text), ("app", app)])
    }

    /// One of `wordings` and a sentence of it, which if possible repeats nothing of `inner`.
    fn around(&self, wordings: &[&'static str], inner: &str) -> (&'static str, String) {
        let draw = || {
            let wording = self.rng.pick(wordings);
            (wording, choose(wording, self.rng))
        };
        let mut drawn = std::iter::repeat_with(draw).take(TRIES);
        drawn.find(|(_, sentence)| !self.grammar.doubles(sentence, inner)).unwrap_or_else(draw)
    }

    fn filled(&self, sentence: String, slots: &[(&str, &str)]) -> String {
        fill(&if self.is_lower_case { sentence.to_lowercase() } else { sentence }, slots)
    }
}

/// A full stop right after it would seem to belong to it.
fn typed_text(wish: &Wish) -> Option<String> {
    match wish {
        Wish::Add { fields, .. } if let Some((_, Value::Text(text))) = fields.last() => Some(text.clone()),
        Wish::Add { title: text, .. } | Wish::Search { query: text, .. } => Some(text.clone()),
        Wish::Set { value: Value::Text(text), .. } | Wish::Edit { value: Value::Text(text), .. } => Some(text.clone()),
        _ => None,
    }
}

#[cfg(test)]
mod tests;
