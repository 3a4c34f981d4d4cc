//! Wishes about an app's lists and their records.

use super::frames::inside;
use super::phrasings::written;
use super::values::option;
use super::{Cause, Reader, Slots, only, plain};
use crate::described::listing::{Order, filters, orders};
use crate::described::meaning::{Page, RecordId};
use crate::described::spec::{Collection, Words};
use crate::described::task::phrase_book::{fill, wordings};
use crate::described::task::wish::Wish;
use crate::described::task::wording::order_key;
use crate::tasks::free_text::is_quoted;
use crate::tasks::numerals::by_signs;
use crate::tasks::words::is_listed;
use crate::ui::Value;

/// The record goes before these in a label, as in "add X to queue".
const PREPOSITIONS: &str = "as to from for";

impl Reader<'_> {
    pub(super) fn of_records(&self, key: &str, slots: Slots) -> Vec<Vec<Wish>> {
        if key == "search_anywhere" {
            return slots.get("text").map(|said| self.searches(said)).unwrap_or_default();
        }
        let is_meant = |it: &Collection| {
            slots.get("records").is_none_or(|said| self.names_list(it, said))
                && slots.get("noun").is_none_or(|said| self.names(&it.noun, said))
        };
        let meant = self.spec.collections.iter().enumerate().filter(|(_, it)| is_meant(it)).map(|(at, _)| at);
        match slots.get("request") {
            Some(request) => meant.flat_map(|at| self.actions(at, request)).map(|wish| vec![wish]).collect(),
            None => meant.filter_map(|at| self.of_collection(at, key, slots)).collect(),
        }
    }

    fn of_collection(&self, at: usize, key: &str, slots: Slots) -> Option<Vec<Wish>> {
        let (collection, language) = (&self.spec.collections[at], self.locale.language);
        let record = || self.record(at, slots.get("record")?);
        let column = || {
            let said = slots.get("field")?;
            Some(1 + collection.fields.iter().position(|it| self.names(&it.name, said))?)
        };
        let value = |column: usize| match &collection.fields[column - 1] {
            field if field.is_editable() => self.value(field, slots.get("value")?),
            _ => self.miss(Cause::BadValue, slots.get("field")?, "cannot be changed"),
        };
        // In "make X public", only the option says which field is meant.
        let by_option = || {
            let (said, fields) = (slots.get("value")?, (1..).zip(&collection.fields));
            let found = only(fields.filter_map(|(column, it)| Some((column, option(it, said, self.locale)?))));
            found.filter(|(column, _)| collection.editable_columns().contains(column))
        };
        let title = || {
            let said = slots.get("text").filter(|_| collection.add.is_some())?;
            // "Add Neon Orchard to my playlists" is about that song, and asks for no new playlist.
            let is_other_record = |other| other != at && self.find_record(other, said).is_some();
            let may_refer = slots.get("records").is_some() && (0..self.spec.collections.len()).any(is_other_record);
            self.free_text(said).filter(|_| !may_refer)
        };
        Some(vec![match key {
            "open" => Wish::Show(Page::Details(record()?)),
            "search" => Wish::Search { collection: at, query: self.free_text(slots.get("text")?)? },
            "add" => Wish::Add { collection: at, title: title()?, fields: Vec::new() },
            "add_with" => {
                let column = column()?;
                Wish::Add { collection: at, title: title()?, fields: vec![(column, value(column)?)] }
            }
            "add_by_option" => Wish::Add { collection: at, fields: vec![by_option()?], title: title()? },
            "rename" => {
                let (record, title) = (record()?, title()?);
                let is_new = title != collection.records[record.id].label(language);
                is_new.then(|| Wish::Edit { record, column: 0, value: title.into() })?
            }
            "edit" => {
                let column = column()?;
                Wish::Edit { record: record()?, column, value: value(column)? }
            }
            "edit_by_option" => {
                let (column, value) = by_option()?;
                Wish::Edit { record: self.find_record(at, slots.get("record")?)?, column, value }
            }
            "delete" => Wish::Delete(collection.delete.as_ref().and_then(|_| record())?),
            "delete_several" => return collection.delete.as_ref().and(self.deletions(at, slots.get("list")?)),
            "act" => {
                let said = slots.get("action")?;
                let (column, is_on, ..) = flags(collection).find(|it| self.names(it.2, said))?;
                Wish::Edit { record: record()?, column, value: is_on.into() }
            }
            "ask" => Wish::AskField { column: column()?, record: record()? },
            "sort" => Wish::Sort { collection: at, order: self.order(collection, slots.get("order")?)? },
            _ => {
                let (said, filters) = (slots.get("value")?, filters(collection, language));
                let named = filters.iter().enumerate().filter(|(_, it)| self.names(it.name, said));
                let named = named.flat_map(|(at, it)| it.name.all(language).iter().map(move |it| (at, it.as_str())));
                let named = named.filter(|(_, words)| plain(said).ends_with(&plain(words)));
                Wish::Filter { collection: at, filter: only(by_signs(said, named))? }
            }
        }])
    }

    /// What `request` may be, in the app's own `asks` or with one of its labels as the verb.
    fn actions(&self, at: usize, request: &str) -> Vec<Wish> {
        let (collection, language) = (&self.spec.collections[at], self.locale.language);
        let records = |asks: Vec<String>| {
            let named = asks.iter().filter_map(|ask| inside(ask.split_once("{}")?, request));
            Vec::from_iter(named.filter_map(|said| self.record(at, said)))
        };
        let mut wishes = Vec::new();
        for (column, is_on, label, asks) in flags(collection) {
            let mut all = self.as_verb(collection, label);
            all.extend(asks.iter().flat_map(|it| it.all(language)).cloned());
            for state in collection.action_at(column).filter(|_| is_on).iter().flat_map(|it| it.state.all(language)) {
                all.extend(written(language, "by_state").map(|it| it.replace("{state}", state)));
            }
            wishes.extend(records(all).into_iter().map(|record| Wish::Edit {
                record,
                column,
                value: Value::Flag(is_on),
            }));
        }
        let deleted = collection.delete.iter().flat_map(|label| records(self.as_verb(collection, label)));
        wishes.extend(deleted.map(Wish::Delete));
        wishes
    }

    /// The requests that a button's label makes, with `{}` for the record.
    fn as_verb(&self, collection: &Collection, label: &Words) -> Vec<String> {
        let (language, mut asks) = (self.locale.language, Vec::new());
        for label in label.all(language) {
            // "Cancel order" is also "cancel".
            let verbs = collection.noun.all(language).iter().filter_map(|noun| label.strip_suffix(noun.as_str()));
            let verbs = verbs.filter(|verb| !verb.is_empty() && (!language.is_english() || verb.ends_with(' ')));
            for verb in verbs.chain([label.as_str()]) {
                asks.extend(written(language, "by_label").map(|it| it.replace("{label}", verb)));
            }
            let parts = label.split_once(' ');
            let parts = parts.filter(|(_, rest)| rest.split_once(' ').is_some_and(|it| is_listed(PREPOSITIONS, it.0)));
            asks.extend(parts.map(|(verb, rest)| format!("{verb} {{}} {rest}")));
        }
        asks
    }

    /// A search that names no list is in the one that has such a title, or else in the first.
    fn searches(&self, said: &str) -> Vec<Vec<Wish>> {
        let (language, collections, bare) = (self.locale.language, &self.spec.collections, plain(said));
        // "Search for jazz playlists" says where, and 搜索历史 may be a page.
        let lists = collections.iter().flat_map(|it| [&it.noun, &it.name]).flat_map(|it| it.all(language));
        let items = self.spec.items.iter().flat_map(|it| it.name.all(language));
        let says_more = lists.into_iter().any(|it| bare.contains(&plain(it)))
            || items.into_iter().any(|it| plain(it).ends_with(&bare));
        let query = if says_more && !is_quoted(self.whole, said) { self.unclear(said) } else { self.free_text(said) };
        let Some(query) = query.filter(|_| !collections.is_empty()) else { return Vec::new() };
        let has_it = |title: &Words| title.label(language).to_lowercase().contains(&query.to_lowercase());
        let mut meant = Vec::from_iter((0..collections.len()).filter(|&at| collections[at].records.iter().any(has_it)));
        meant.extend(meant.is_empty().then_some(0));
        meant.into_iter().map(|collection| vec![Wish::Search { collection, query: query.clone() }]).collect()
    }

    fn order(&self, collection: &Collection, said: &str) -> Option<Order> {
        let (language, said) = (self.locale.language, plain(said));
        only(orders(collection).into_iter().filter(|order| {
            let names = collection.field_at(order.column).map_or(&[][..], |it| it.name.all(language));
            let fits = |name: &str| {
                written(language, order_key(collection, *order)).any(|it| plain(&fill(&it, &[("field", name)])) == said)
            };
            if names.is_empty() { fits("") } else { names.iter().any(|name| fits(name)) }
        }))
    }

    fn deletions(&self, collection: usize, list: &str) -> Option<Vec<Wish>> {
        let (language, mut rest, mut wishes) = (self.locale.language, plain(list), Vec::new());
        let titles =
            Vec::from_iter(self.spec.collections[collection].records.iter().map(|it| plain(it.label(language))));
        while !rest.is_empty() {
            let and = plain(&wordings(language, "list_and")[0]);
            let after = |(id, title): (usize, &String)| {
                let rest = rest.strip_prefix(title).or_else(|| rest.strip_prefix(&and)?.strip_prefix(title));
                Some((rest.filter(|_| !title.is_empty())?.to_owned(), id))
            };
            let (left, id) = titles.iter().enumerate().filter_map(after).min_by_key(|(left, _)| left.len())?;
            // Without their marks, C and C++ cannot be told apart.
            only(titles.iter().filter(|it| **it == titles[id]))?;
            let wish = Wish::Delete(RecordId { collection, id });
            rest = left;
            wishes.extend((!wishes.contains(&wish)).then_some(wish));
        }
        (wishes.len() > 1).then_some(wishes)
    }
}

/// Each action and each undoing: its column, what that becomes, its label and its `asks`.
fn flags(collection: &Collection) -> impl Iterator<Item = (usize, bool, &Words, &Option<Words>)> {
    (collection.first_flag()..).zip(&collection.actions).flat_map(|(column, it)| {
        let undo = it.undo.as_ref().map(|undo| (column, false, undo, &it.undo_asks));
        [(column, true, &it.name, &it.asks)].into_iter().chain(undo)
    })
}
