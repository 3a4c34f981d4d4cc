//! Carries an app's data over to another version of its file.

use std::mem::discriminant;

use super::data::{Data, Record};
use super::layout::{Demands, Feature};
use super::spec::{Collection, Item, ItemKind, Spec, Words};
use super::values::Locale;
use crate::rng::Rng;
use crate::ui::Value;

pub struct Update {
    old: &'static Spec,
    new: &'static Spec,
    locale: Locale,
}

impl Update {
    pub fn new(old: &'static Spec, new: &'static Spec, locale: Locale) -> Self {
        Self { old, new, locale }
    }

    /// Where the new version has what the old one has at `at`: under the same name, or renamed in its place.
    fn place<T>(&self, [old, new]: [&[T]; 2], at: usize, name: impl Fn(&T) -> &Words) -> Option<usize> {
        let is_same = |a: &T, b: &T| name(a).label(self.locale.language) == name(b).label(self.locale.language);
        let is_renamed = || old.len() == new.len() && !old.iter().any(|it| is_same(it, &new[at]));
        let in_place = new.get(at).is_some_and(|it| is_same(it, &old[at]) || is_renamed()).then_some(at);
        in_place.or_else(|| new.iter().position(|it| is_same(it, &old[at])))
    }

    fn item(&self, at: usize) -> Option<usize> {
        self.place([&self.old.items, &self.new.items], at, |item: &Item| &item.name)
    }

    fn collection(&self, at: usize) -> Option<usize> {
        self.place([&self.old.collections, &self.new.collections], at, |it: &Collection| &it.name)
    }

    pub fn demands(&self, demands: &Demands) -> Demands {
        let moved = |feature: &Feature| {
            Some(match *feature {
                Feature::Item(at) => Feature::Item(self.item(at)?),
                Feature::Verb(at, verb) => Feature::Verb(self.collection(at)?, verb),
                Feature::Add(at) => Feature::Add(self.collection(at)?),
                Feature::Search(at) => Feature::Search(self.collection(at)?),
                Feature::Sort(at) => Feature::Sort(self.collection(at)?),
                Feature::Filter(at) => Feature::Filter(self.collection(at)?),
            })
        };
        let present = demands.present.iter().filter_map(moved).collect();
        Demands { present, absent: demands.absent.as_ref().and_then(moved), is_varied: demands.is_varied }
    }

    /// `new` has the values that the new version starts with.
    pub fn migrate(&self, old: &Data, new: &mut Data, rng: &Rng) {
        for (from, to) in (0..old.settings.len()).filter_map(|at| Some((at, self.item(at)?))) {
            self.carry([&self.old.items[from], &self.new.items[to]], &old.settings[from], &mut new.settings[to]);
        }
        for (from, to) in (0..old.records.len()).filter_map(|at| Some((at, self.collection(at)?))) {
            let collections = [&self.old.collections[from], &self.new.collections[to]];
            new.records[to] = old.records[from].iter().filter_map(|it| self.record(collections, it, rng)).collect();
        }
    }

    fn record(&self, [old, new]: [&Collection; 2], record: &Record, rng: &Rng) -> Option<Record> {
        let id = self.place([&old.records, &new.records], record.id, |title: &Words| title)?;
        let mut moved = Record::draw(new, id, self.locale, rng);
        for from in 0..old.fields.len() {
            if let Some(to) = self.place([&old.fields, &new.fields], from, |field: &Item| &field.name) {
                self.carry([&old.fields[from], &new.fields[to]], &record.values[from + 1], &mut moved.values[to + 1]);
            }
        }
        for from in 0..old.actions.len() {
            if let Some(to) = self.place([&old.actions, &new.actions], from, |action| &action.name) {
                moved.values[new.first_flag() + to] = record.values[old.first_flag() + from].clone();
            }
        }
        Some(moved)
    }

    /// Leaves `slot` as it is if the new item cannot have that value.
    fn carry(&self, [old, new]: [&Item; 2], value: &Value, slot: &mut Value) {
        let label = |option: &Words| Value::from(option.label(self.locale.language));
        let carried = match (&old.kind, &new.kind, value) {
            (ItemKind::Choice(old), ItemKind::Choice(new), _) => {
                let chosen = old.iter().position(|option| label(option) == *value);
                chosen.and_then(|at| self.place([old, new], at, |option: &Words| option)).map(|at| label(&new[at]))
            }
            (_, ItemKind::Number { range, .. }, Value::Number(number)) if !range.contains(number) => None,
            (old, new, _) => (discriminant(old) == discriminant(new)).then(|| value.clone()),
        };
        if let Some(carried) = carried {
            *slot = carried;
        }
    }
}
