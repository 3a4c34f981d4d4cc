//! Draws the wishes of a kind of task.

use super::wish::Wish;
use crate::described::kind::Kind;
use crate::described::listing::{filters, orders};
use crate::described::meaning::{Page, RecordId};
use crate::described::spec::{ItemKind, Spec};
use crate::described::values::Locale;
use crate::rng::Rng;
use crate::tasks::words::words;

pub fn wishes(spec: &Spec, kind: Kind, locale: Locale, rng: &Rng) -> Vec<Wish> {
    let drawer = Drawer { spec, locale, rng };
    match kind {
        Kind::DeleteSeveral(collection) => {
            let ids = rng.sample(&Vec::from_iter(0..spec.collections[collection].records.len()), 2..=3);
            ids.into_iter().map(|id| Wish::Delete(RecordId { collection, id })).collect()
        }
        Kind::TwoParts => drawer.parts(2),
        Kind::ThreeParts => drawer.parts(3),
        _ => Vec::from_iter(drawer.wish(kind)),
    }
}

struct Drawer<'a> {
    spec: &'a Spec,
    locale: Locale,
    rng: &'a Rng,
}

impl Drawer<'_> {
    /// Short wishes only, so that the teacher's search for all of them fits into an episode.
    fn parts(&self, count: usize) -> Vec<Wish> {
        let (mut changes, mut endings) =
            (vec![Kind::Switch, Kind::Switch, Kind::Switch, Kind::Choose, Kind::Choose], vec![Kind::AskSetting]);
        // One collection, since finding out how each is worked takes many steps.
        if let Some(at) = self.spec.collections.len().checked_sub(1).map(|last| self.rng.randint(0..=last)) {
            let collection = &self.spec.collections[at];
            changes.extend((0..collection.actions.len()).map(|action| Kind::Act(at, action)));
            changes.extend(collection.delete.iter().map(|_| Kind::Delete(at)));
            endings.extend([Kind::Open(at), Kind::Ask(at)]);
        }
        let mut wishes: Vec<Wish> = Vec::new();
        while wishes.len() < count {
            let is_ending = wishes.len() + 1 == count && self.rng.bernoulli(0.25);
            let Some(wish) = self.wish(self.rng.pick(if is_ending { &endings } else { &changes })) else { continue };
            let is_second_record =
                count > 2 && wish.record().is_some() && wishes.iter().any(|it| it.record().is_some());
            if !is_second_record && wishes.iter().all(|other| !other.clashes_with(&wish)) {
                wishes.push(wish);
            }
        }
        wishes
    }

    /// `None` if the app has nothing for this kind.
    fn wish(&self, kind: Kind) -> Option<Wish> {
        let Self { spec, locale, rng } = *self;
        let title = |record: RecordId| spec.collections[record.collection].records[record.id].label(locale.language);
        Some(match kind {
            Kind::Open(at) => Wish::Show(Page::Details(self.record(at))),
            Kind::Search(collection) => Wish::Search { collection, query: self.query(title(self.record(collection))) },
            Kind::Add(at) => {
                let collection = &spec.collections[at];
                let column = rng.choose(&collection.editable_columns()[1..]).copied().filter(|_| rng.bernoulli(0.6));
                let field = column.map(|column| {
                    let field = &collection.fields[column - 1];
                    (column, locale.draw_other_than(field, &locale.default(field), rng))
                });
                Wish::Add { collection: at, title: title(self.record(at)).to_owned(), fields: Vec::from_iter(field) }
            }
            Kind::Edit(at) => {
                let (collection, record) = (&spec.collections[at], self.record(at));
                let column = *rng.choose(&collection.editable_columns())?;
                let other = (record.id + rng.randint(1..=collection.records.len() - 1)) % collection.records.len();
                let renamed = || title(RecordId { id: other, ..record }).into();
                Wish::Edit {
                    record,
                    column,
                    value: collection.field_at(column).map_or_else(renamed, |it| locale.draw(it, rng)),
                }
            }
            Kind::Delete(at) => Wish::Delete(self.record(at)),
            Kind::Act(at, action) => {
                let collection = &spec.collections[at];
                let undoes = collection.actions[action].undo.is_some() && rng.bernoulli(0.3);
                Wish::Edit {
                    record: self.record(at),
                    column: collection.first_flag() + action,
                    value: (!undoes).into(),
                }
            }
            Kind::Ask(at) => {
                let column = 1 + rng.randint(0..=spec.collections[at].fields.len().checked_sub(1)?);
                Wish::AskField { record: self.record(at), column }
            }
            Kind::Sort(collection) => {
                Wish::Sort { collection, order: rng.pick(&orders(&spec.collections[collection])) }
            }
            Kind::Filter(collection) => {
                let last = filters(&spec.collections[collection], locale.language).len().checked_sub(1)?;
                Wish::Filter { collection, filter: rng.randint(0..=last) }
            }
            Kind::OpenPage if spec.collections.len() > 1 && rng.bernoulli(0.15) => {
                Wish::Show(Page::List(rng.randint(1..=spec.collections.len() - 1)))
            }
            _ => {
                let at =
                    *rng.choose(&Vec::from_iter((0..spec.items.len()).filter(|&at| kind.fits(&spec.items[at]))))?;
                match (kind, &spec.items[at]) {
                    (Kind::OpenPage, _) => Wish::Show(Page::Item(at)),
                    (Kind::AskSetting, _) => Wish::AskSetting(at),
                    (_, item) if matches!(item.kind, ItemKind::Button) => Wish::Set { item: at, value: true.into() },
                    (_, item) => Wish::Set { item: at, value: locale.draw(item, rng) },
                }
            }
        })
    }

    fn record(&self, collection: usize) -> RecordId {
        RecordId { collection, id: self.rng.randint(0..=self.spec.collections[collection].records.len() - 1) }
    }

    /// A title, or one of its longer words.
    fn query(&self, title: &str) -> String {
        let long = Vec::from_iter(words(title).into_iter().filter(|word| word.text.len() > 4));
        let word = self.rng.choose(&long).filter(|_| self.rng.bernoulli(0.5));
        word.map_or(title, |word| &title[word.range.clone()]).to_owned()
    }
}
