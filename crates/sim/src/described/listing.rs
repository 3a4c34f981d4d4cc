//! Searching, sorting and filtering a collection's list. None of it is saved.

use std::cmp::Ordering;

use tapwright_agent::Language;

use super::data::Record;
use super::spec::{Collection, ItemKind, Words};
use crate::ui::Value;

#[derive(Clone, Default)]
pub struct Listing {
    /// The text in the search box.
    pub query: String,
    /// The text that the list answers to, which may wait for Enter.
    pub searched: String,
    pub order: Option<Order>,
    /// A place among the collection's [`filters`].
    pub filter: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Order {
    pub column: usize,
    pub is_descending: bool,
}

/// Keeps the records that have `value` in `column`.
pub struct Filter<'a> {
    pub column: usize,
    pub value: Value,
    pub name: &'a Words,
}

/// By title, and by the first number or date.
pub fn orders(collection: &Collection) -> Vec<Order> {
    let ranked = collection.fields.iter().position(|it| matches!(it.kind, ItemKind::Number { .. } | ItemKind::Date));
    let columns = [0].into_iter().chain(ranked.map(|at| at + 1));
    columns.flat_map(|column| [false, true].map(|is_descending| Order { column, is_descending })).collect()
}

/// By the options of the first choice, or else by the flags.
pub fn filters(collection: &Collection, language: Language) -> Vec<Filter<'_>> {
    for (column, field) in (1..).zip(&collection.fields) {
        if let ItemKind::Choice(options) = &field.kind {
            return options.iter().map(|name| Filter { column, value: name.label(language).into(), name }).collect();
        }
    }
    let flags = (collection.first_flag()..).zip(&collection.actions);
    flags.map(|(column, action)| Filter { column, value: true.into(), name: &action.state }).collect()
}

pub fn order_label(collection: &Collection, order: Option<Order>, language: Language) -> String {
    let Some(Order { column, is_descending }) = order else {
        return language.pick("Default order", "默认排序").into();
    };
    let field = collection.field_at(column);
    let ways = match field.map(|field| &field.kind) {
        None => language.pick(["A to Z", "Z to A"], ["升序", "降序"]),
        Some(ItemKind::Date) => language.pick(["earliest first", "latest first"], ["从早到晚", "从晚到早"]),
        Some(_) => language.pick(["low to high", "high to low"], ["从低到高", "从高到低"]),
    };
    let name = field.map_or(language.pick("Name", "名称"), |field| field.name.label(language));
    format!("{name}{}{}", language.pick(": ", ""), ways[usize::from(is_descending)])
}

pub fn filter_label(collection: &Collection, filter: Option<usize>, language: Language) -> &str {
    let filters = filters(collection, language);
    let is_free = |label: &&str| filters.iter().all(|filter| filter.name.label(language) != *label);
    let none = || language.pick(["All", "Show all"], ["全部", "不限"]).into_iter().find(is_free).unwrap_or("*");
    filter.map_or_else(none, |at| filters[at].name.label(language))
}

impl Listing {
    /// The records that it shows, in its order.
    pub fn apply<'a>(&self, collection: &Collection, records: &'a [Record], language: Language) -> Vec<&'a Record> {
        let mut shown = Vec::from_iter(records);
        if let Some(Filter { column, value, .. }) = self.filter.map(|at| filters(collection, language).swap_remove(at))
        {
            shown.retain(|record| record.values[column] == value);
        }
        let searched = self.searched.trim().to_lowercase();
        shown.retain(|record| searched.is_empty() || record.title().to_lowercase().contains(&searched));
        if let Some(Order { column, is_descending }) = self.order {
            shown.sort_by(|a, b| compare(&a.values[column], &b.values[column]));
            if is_descending {
                shown.reverse();
            }
        }
        shown
    }
}

fn compare(a: &Value, b: &Value) -> Ordering {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) => a.cmp(b),
        (Value::Date(a), Value::Date(b)) => a.cmp(b),
        _ => a.to_string().to_lowercase().cmp(&b.to_string().to_lowercase()),
    }
}
