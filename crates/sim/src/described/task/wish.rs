//! What a task wants of a described app.

use crate::described::data::{Data, Record};
use crate::described::extras::EXTRAS;
use crate::described::layout::Feature;
use crate::described::listing::{Order, filter_label, order_label};
use crate::described::meaning::{Page, RecordId, Verb};
use crate::described::spec::Spec;
use crate::described::state::Described;
use crate::described::values::Locale;
use crate::os::System;
use crate::ui::Value;

/// One part of a task. A column is a place among a record's values.
#[derive(Clone, Debug, PartialEq)]
pub enum Wish {
    Set { item: usize, value: Value },
    Add { collection: usize, title: String, fields: Vec<(usize, Value)> },
    Edit { record: RecordId, column: usize, value: Value },
    Delete(RecordId),
    Show(Page),
    Search { collection: usize, query: String },
    Sort { collection: usize, order: Order },
    Filter { collection: usize, filter: usize },
    AskSetting(usize),
    AskField { record: RecordId, column: usize },
}

/// A wish, with what the instruction says of it.
#[derive(Clone)]
pub struct Part {
    pub wish: Wish,
    /// The words that name what it is about.
    pub subject: String,
    /// The title of its record, if the instruction has that letter for letter.
    pub title: Option<String>,
}

#[derive(Clone)]
pub struct Request {
    /// The app's place in the world; `None` if it is not installed.
    pub app: Option<usize>,
    pub parts: Vec<Part>,
}

impl Wish {
    pub fn changes_data(&self) -> bool {
        matches!(self, Self::Set { .. } | Self::Add { .. } | Self::Edit { .. } | Self::Delete(_))
    }

    pub fn record(&self) -> Option<RecordId> {
        match *self {
            Self::Edit { record, .. } | Self::AskField { record, .. } => Some(record),
            Self::Delete(record) | Self::Show(Page::Details(record)) => Some(record),
            _ => None,
        }
    }

    pub fn item(&self) -> Option<usize> {
        match *self {
            Self::Set { item, .. } | Self::AskSetting(item) | Self::Show(Page::Item(item)) => Some(item),
            _ => None,
        }
    }

    pub fn verb(&self) -> Option<Verb> {
        match *self {
            Self::Edit { column, value: Value::Flag(_), .. } => Some(Verb::Flag(column)),
            Self::Edit { .. } => Some(Verb::Edit),
            Self::Delete(_) => Some(Verb::Delete),
            _ => None,
        }
    }

    /// What the app needs for it, of the things that a build may lack.
    pub fn feature(&self) -> Option<Feature> {
        Some(match *self {
            Self::Add { collection, .. } => Feature::Add(collection),
            Self::Search { collection, .. } => Feature::Search(collection),
            Self::Sort { collection, .. } => Feature::Sort(collection),
            Self::Filter { collection, .. } => Feature::Filter(collection),
            _ if let Some(item) = self.item() => Feature::Item(item),
            _ => Feature::Verb(self.record()?.collection, self.verb().filter(|&verb| verb != Verb::Edit)?),
        })
    }

    /// Whether two parts of one task would get in each other's way.
    pub fn clashes_with(&self, other: &Self) -> bool {
        (self.item(), self.record()) == (other.item(), other.record())
    }

    pub fn apply(&self, spec: &Spec, locale: Locale, data: &mut Data) {
        match self {
            Self::Set { item, value } => data.settings[*item] = value.clone(),
            Self::Add { collection, title, fields } => {
                let mut values = Record::defaults(&spec.collections[*collection], locale);
                values[0] = title.into();
                fields.iter().for_each(|(column, value)| values[*column] = value.clone());
                data.add(*collection, values);
            }
            Self::Edit { record, column, value } => data.set(*record, *column, value.clone()),
            Self::Delete(record) => data.remove(*record),
            _ => {}
        }
    }

    /// The page on which it must end, if it is about what is shown.
    fn page(&self) -> Option<Page> {
        match *self {
            Self::Show(page) => Some(page),
            Self::Search { collection, .. } | Self::Sort { collection, .. } | Self::Filter { collection, .. } => {
                Some(Page::List(collection))
            }
            _ => None,
        }
    }

    /// What it asks for, in English around the app's own labels.
    pub fn describe(&self, spec: &Spec, locale: Locale) -> String {
        let language = locale.language;
        let item = |at: usize| spec.items[at].name.label(language);
        let list = |at: usize| spec.collections[at].name.label(language);
        let named = |RecordId { collection, id }| {
            let collection = &spec.collections[collection];
            format!("the {} \"{}\"", collection.noun.label(language), collection.records[id].label(language))
        };
        let setting = |at: usize, column: usize, value: &Value| match spec.collections[at].field_at(column) {
            Some(field) => format!("{} \"{}\"", field.name.label(language), locale.show(field, value)),
            None => format!("the name \"{value}\""),
        };
        match self {
            &Self::Set { item: at, .. } if !spec.items[at].has_value() => format!("press \"{}\"", item(at)),
            Self::Set { item: at, value } => {
                format!("set \"{}\" to \"{}\"", item(*at), locale.show(&spec.items[*at], value))
            }
            Self::Add { collection, title, fields } => {
                let fields =
                    fields.iter().map(|(column, value)| format!(" with {}", setting(*collection, *column, value)));
                format!("add \"{title}\" to \"{}\"{}", list(*collection), String::from_iter(fields))
            }
            Self::Edit { record, column, value } => match spec.collections[record.collection].action_at(*column) {
                Some(action) => {
                    let label = action.undo.as_ref().filter(|_| *value == Value::Flag(false)).unwrap_or(&action.name);
                    format!("\"{}\" on {}", label.label(language), named(*record))
                }
                None => format!("give {} {}", named(*record), setting(record.collection, *column, value)),
            },
            &Self::Delete(record) => format!("delete {}", named(record)),
            &Self::Show(Page::Details(record)) => format!("open {}", named(record)),
            &Self::Show(Page::Item(at)) => format!("open \"{}\"", item(at)),
            &Self::Show(Page::List(at)) => format!("open \"{}\"", list(at)),
            &Self::Show(Page::Extra(at)) => format!("open \"{}\"", EXTRAS[at].title(language)),
            Self::Show(Page::Settings) => "open the settings".to_owned(),
            Self::Show(Page::Profile) => "open the profile".to_owned(),
            Self::Show(_) => "open the app".to_owned(),
            Self::Search { collection, query } => format!("search \"{}\" for \"{query}\"", list(*collection)),
            &Self::Sort { collection: at, order } => {
                format!("sort \"{}\" by \"{}\"", list(at), order_label(&spec.collections[at], Some(order), language))
            }
            &Self::Filter { collection: at, filter } => {
                format!(
                    "filter \"{}\" by \"{}\"",
                    list(at),
                    filter_label(&spec.collections[at], Some(filter), language)
                )
            }
            &Self::AskSetting(at) => format!("tell \"{}\"", item(at)),
            &Self::AskField { record, column } => {
                let field = &spec.collections[record.collection].fields[column - 1];
                format!("tell \"{}\" of {}", field.name.label(language), named(record))
            }
        }
    }
}

impl Request {
    /// What is wrong with what the phone shows, in words.
    pub fn unmet_view(&self, system: &System) -> Option<String> {
        let (at, wish) = (self.app?, &self.parts.last()?.wish);
        let (wanted, process) = (wish.page()?, &system.world.0[at]);
        let state = process.state::<Described>();
        let (app, language) = (&state.app, state.app.locale.language);
        let is_ready = system.front == at && system.top().loading == 0;
        let shown = is_ready.then(|| app.shown(*system.top().page.of::<Described>(), &state.draft)).flatten();
        let found = match (wish, shown) {
            _ if system.front != at => format!("{} is in front", system.process().info.name),
            (Wish::Search { collection, query }, Some(Page::List(open) | Page::Search(open)))
                if open == *collection && (shown == Some(Page::Search(open)) || app.searches_inline(open)) =>
            {
                let searched = state.draft.listings[open].searched.trim();
                (searched.to_lowercase() != query.to_lowercase())
                    .then(|| format!("the results are for \"{searched}\""))?
            }
            (Wish::Search { .. }, _) => "no results of that search are shown".to_owned(),
            _ if shown != Some(wanted) => "another page is open".to_owned(),
            (&Wish::Sort { collection, order }, _) => {
                let found = Some(state.draft.listings[collection].order).filter(|&found| found != Some(order))?;
                format!("the order is \"{}\"", order_label(&app.spec.collections[collection], found, language))
            }
            (&Wish::Filter { collection, filter }, _) => {
                let found = Some(state.draft.listings[collection].filter).filter(|&found| found != Some(filter))?;
                format!("the filter is \"{}\"", filter_label(&app.spec.collections[collection], found, language))
            }
            _ => return None,
        };
        Some(format!("{}: the task is to {}, and {found}", process.info.name, wish.describe(app.spec, app.locale)))
    }
}
