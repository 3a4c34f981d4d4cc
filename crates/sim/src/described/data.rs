//! What a described app saves.

use super::meaning::RecordId;
use super::spec::{Collection, Look, Spec};
use super::values::Locale;
use crate::os::{Entry, Id};
use crate::rng::Rng;
use crate::ui::Value;

/// Above the id of every record of a spec.
const FIRST_ADDED: usize = 1000;

#[derive(Clone, Debug)]
pub struct Data {
    /// One for each item of the spec.
    pub settings: Vec<Value>,
    /// For each collection, in the order of its list.
    pub records: Vec<Vec<Record>>,
    next_id: usize,
}

#[derive(Clone, Debug)]
pub struct Record {
    pub id: usize,
    /// The title, the fields and then the flags.
    pub values: Vec<Value>,
}

impl RecordId {
    pub fn is_added(self) -> bool {
        self.id >= FIRST_ADDED
    }
}

impl Record {
    pub fn draw(collection: &Collection, id: usize, locale: Locale, rng: &Rng) -> Self {
        let fields = collection.fields.iter().map(|field| locale.draw(field, rng));
        let flags =
            collection.actions.iter().map(|it| rng.bernoulli(if it.undo.is_some() { 0.25 } else { 0.08 }).into());
        let title = collection.records[id].label(locale.language).into();
        Self { id, values: [title].into_iter().chain(fields).chain(flags).collect() }
    }

    /// The values of an empty form.
    pub fn defaults(collection: &Collection, locale: Locale) -> Vec<Value> {
        let fields = collection.fields.iter().map(|field| locale.default(field));
        ["".into()].into_iter().chain(fields).chain(collection.actions.iter().map(|_| false.into())).collect()
    }

    pub fn title(&self) -> &str {
        if let Value::Text(title) = &self.values[0] { title } else { "" }
    }

    pub fn has(&self, column: usize) -> bool {
        self.values[column] == Value::Flag(true)
    }

    pub fn is_added(&self) -> bool {
        self.id >= FIRST_ADDED
    }
}

impl Data {
    pub fn draw(spec: &Spec, locale: Locale, rng: &Rng) -> Self {
        let records = |collection: &Collection| {
            let all = collection.records.len();
            let most = all.min(if collection.look == Look::Grid { 10 } else { 14 });
            let ids = rng.sample(&Vec::from_iter(0..all), (most * 2).div_ceil(3)..=most);
            ids.into_iter().map(|id| Record::draw(collection, id, locale, rng)).collect()
        };
        Self {
            settings: spec.items.iter().map(|item| locale.draw(item, rng)).collect(),
            records: spec.collections.iter().map(records).collect(),
            next_id: FIRST_ADDED,
        }
    }

    pub fn get(&self, record: RecordId) -> Option<&Record> {
        self.records[record.collection].iter().find(|it| it.id == record.id)
    }

    /// Does nothing if the record is gone.
    pub fn set(&mut self, record: RecordId, column: usize, value: Value) {
        if let Some(record) = self.records[record.collection].iter_mut().find(|it| it.id == record.id) {
            record.values[column] = value;
        }
    }

    pub fn add(&mut self, collection: usize, values: Vec<Value>) -> RecordId {
        self.next_id += 1;
        self.records[collection].insert(0, Record { id: self.next_id, values });
        RecordId { collection, id: self.next_id }
    }

    /// The id that the next record will get.
    pub fn next(&self, collection: usize) -> RecordId {
        RecordId { collection, id: self.next_id + 1 }
    }

    pub fn remove(&mut self, record: RecordId) {
        self.records[record.collection].retain(|it| it.id != record.id);
    }

    pub fn entries(&self, spec: &'static Spec, locale: Locale) -> Vec<Entry> {
        let language = locale.language;
        let setting = |(at, value): (usize, &Value)| {
            let item = &spec.items[at];
            let (kind, shown) = match value {
                &Value::Flag(is_pressed) if !item.has_value() => {
                    ("button", ["not pressed", "pressed"][usize::from(is_pressed)].into())
                }
                _ => ("setting", locale.show(item, value)),
            };
            Entry::record(kind, Id(at as u32), item.name.label(language)).field("", shown)
        };
        let mut entries = Vec::from_iter(self.settings.iter().enumerate().map(setting));
        for (collection, records) in spec.collections.iter().zip(&self.records) {
            for record in records {
                let mut entry = Entry::record(collection.noun.label(language), Id(record.id as u32), record.title());
                for (field, value) in collection.fields.iter().zip(&record.values[1..]) {
                    entry = entry.field(field.name.label(language), locale.show(field, value));
                }
                for (column, action) in (collection.first_flag()..).zip(&collection.actions) {
                    entry = entry.flag(action.state.label(language), record.has(column));
                }
                entries.push(entry);
            }
        }
        entries
    }
}

/// The order of records and their ids do not matter.
impl PartialEq for Data {
    fn eq(&self, other: &Self) -> bool {
        let are_equal = |(own, others): (&Vec<Record>, &Vec<Record>)| {
            let count = |all: &[Record], record: &Record| all.iter().filter(|it| it.values == record.values).count();
            own.len() == others.len() && own.iter().all(|record| count(own, record) == count(others, record))
        };
        self.settings == other.settings && self.records.iter().zip(&other.records).all(are_equal)
    }
}
