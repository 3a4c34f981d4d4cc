//! The wishes that only varied tasks have: those that people bring to real apps, and ordinary tasks lack.

use super::wish::Wish;
use crate::described::data::Data;
use crate::described::extras::EXTRAS;
use crate::described::meaning::{Page, RecordId};
use crate::described::spec::Spec;
use crate::described::values::Locale;
use crate::rng::Rng;
use crate::ui::Value;
use crate::varied;

/// Draws a task's only wish again, from more possibilities.
pub fn vary(wish: &mut Wish, spec: &Spec, locale: Locale, rng: &Rng) {
    let text = |kind| varied::text(locale.language, kind, rng);
    match wish {
        Wish::Add { collection, title, fields } => {
            let collection = &spec.collections[*collection];
            let columns = &collection.editable_columns()[1..];
            let draw = |column: usize| {
                let field = &collection.fields[column - 1];
                (column, locale.draw_other_than(field, &locale.default(field), rng))
            };
            if columns.len() > 1 && rng.bernoulli(0.4) {
                *fields = rng.sample(columns, 2..=columns.len().min(3)).into_iter().map(draw).collect();
            }
            text("title").filter(|_| rng.bernoulli(0.5)).into_iter().for_each(|other| *title = other);
        }
        Wish::Edit { column: 0, value, .. } if rng.bernoulli(0.5) => {
            text("title").into_iter().for_each(|title| *value = title.into());
        }
        Wish::Search { collection, query } if rng.bernoulli(0.45) => {
            let address = varied::address(rng).filter(|_| *collection == 0 && rng.bernoulli(0.25));
            address.or_else(|| text("query")).into_iter().for_each(|other| *query = other);
        }
        Wish::Show(page @ Page::Item(_)) if has_usual_pages(spec) && rng.bernoulli(0.6) => {
            let is_free = |&at: &usize| !EXTRAS[at].names(locale.language).any(|it| spec.has_name(it, locale.language));
            let extra = Some(rng.pick(&[0, 0, 0, 1, 1, 1, 2, 3, 4, 4, 5, 6, 7, 7, 8])).filter(is_free).map(Page::Extra);
            *page = extra.filter(|_| rng.bernoulli(0.8)).unwrap_or(rng.pick(&[Page::Settings, Page::Profile]));
        }
        _ => {}
    }
}

fn has_usual_pages(spec: &Spec) -> bool {
    spec.rearrange && !spec.settings.is_empty() && !spec.collections.is_empty()
}

/// Now and then puts the record of `wish` at the top, where "any" and "the first" find it.
pub fn promote(wish: &Wish, data: &mut Data, rng: &Rng) {
    let Some(record) = wish.record().filter(|_| rng.bernoulli(0.2)) else { return };
    data.records[record.collection].sort_by_key(|it| it.id != record.id);
}

/// A second wish about the thing that `wish` has added, found or changed.
pub fn sequel(wish: &Wish, spec: &Spec, data: &Data, rng: &Rng) -> Option<Wish> {
    let change = |record: RecordId, is_unset: &dyn Fn(usize) -> bool| {
        let collection = &spec.collections[record.collection];
        let columns = (collection.first_flag()..).take(collection.actions.len()).filter(|&it| is_unset(it));
        let acts = columns.map(|column| (1.0, Wish::Edit { record, column, value: true.into() }));
        rng.weighted(acts.chain(collection.delete.iter().map(|_| (2.0, Wish::Delete(record)))))
    };
    match *wish {
        _ if rng.bernoulli(0.75) => None,
        Wish::Add { collection, .. } => change(data.next(collection), &|_| true),
        Wish::Show(Page::Details(record)) => change(record, &|it| data.get(record).is_some_and(|own| !own.has(it))),
        Wish::Edit { record, column, value: Value::Flag(true) } => {
            let action = spec.collections[record.collection].action_at(column)?;
            action.undo.as_ref().map(|_| Wish::Edit { record, column, value: false.into() })
        }
        Wish::Search { collection, ref query } => {
            let query = query.to_lowercase();
            let first = data.records[collection].iter().find(|it| it.title().to_lowercase().contains(&query))?;
            Some(Wish::Show(Page::Details(RecordId { collection, id: first.id })))
        }
        _ => None,
    }
}
