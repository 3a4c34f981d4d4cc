//! An app's saved data as people would name it, for telling what has changed.

use super::Id;

/// One record or setting.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// Such as `contact` or `setting`.
    pub kind: &'static str,
    /// Lets a record be followed through a change of its name.
    pub id: Option<Id>,
    pub name: String,
    /// Each with its value as the app shows it. A setting has one, with no name.
    pub fields: Vec<(&'static str, String)>,
}

impl Entry {
    pub fn record(kind: &'static str, id: Id, name: impl ToString) -> Self {
        Self { id: Some(id), ..Self::named(kind, name) }
    }

    /// A record that is known by its name alone.
    pub fn named(kind: &'static str, name: impl ToString) -> Self {
        Self { kind, id: None, name: name.to_string(), fields: Vec::new() }
    }

    pub fn setting(name: impl ToString, value: impl ToString) -> Self {
        Self::named("setting", name).field("", value)
    }

    pub fn field(mut self, name: &'static str, value: impl ToString) -> Self {
        self.fields.push((name, value.to_string()));
        self
    }

    pub fn flag(self, name: &'static str, is_set: bool) -> Self {
        self.field(name, if is_set { "yes" } else { "no" })
    }
}
