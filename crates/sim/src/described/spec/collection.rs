//! Records of one kind, with their fields and what can be done to them.

use serde::de::Error;
use serde::{Deserialize, Deserializer};

use super::checks::{distinct, within};
use super::item::{Icon, Item, ItemKind};
use super::words::Words;

#[derive(Clone, Debug)]
pub struct Collection(Written);

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Written {
    /// The title of its page.
    pub name: Words,
    /// What one record is called.
    pub noun: Words,
    pub icon: Option<Icon>,
    #[serde(default)]
    pub look: Look,
    /// The titles that its records may have. A phone has some of them.
    #[serde(deserialize_with = "titles")]
    pub records: Vec<Words>,
    #[serde(default)]
    pub fields: Vec<Item>,
    #[serde(default)]
    pub actions: Vec<RecordAction>,
    /// The label of the button, if records can be added.
    pub add: Option<Words>,
    /// The same for deleting. What can be added can always be deleted.
    pub delete: Option<Words>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Look {
    #[default]
    Rows,
    /// Rows with a thumbnail, or cards.
    Images,
    Grid,
    /// Rows with an avatar.
    People,
}

/// Sets a flag of a record, such as "saved". Without `undo` it is final, as ordering or paying is.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RecordAction {
    pub name: Words,
    pub undo: Option<Words>,
    /// What a record with the flag is called.
    pub state: Words,
    pub icon: Option<Icon>,
    /// Requests, with `{}` for the record.
    #[serde(default, deserialize_with = "requests")]
    pub asks: Option<Words>,
    #[serde(default, deserialize_with = "requests")]
    pub undo_asks: Option<Words>,
}

impl RecordAction {
    pub fn icon(&self) -> &str {
        self.icon.as_ref().map_or("label", |icon| &icon.0)
    }
}

// These two are checked as they are read, so that a mistake gets their own line.
fn requests<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Words>, D::Error> {
    let asks = Words::deserialize(deserializer)?;
    asks.check_placeholder("asks", "the record").map_err(D::Error::custom)?;
    Ok(Some(asks))
}

fn titles<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Words>, D::Error> {
    let titles: Vec<Words> = Vec::deserialize(deserializer)?;
    within("records", titles.len(), 2..=200).and_then(|()| distinct("records", &titles)).map_err(D::Error::custom)?;
    Ok(titles)
}

impl std::ops::Deref for Collection {
    type Target = Written;

    fn deref(&self) -> &Written {
        &self.0
    }
}

impl<'de> Deserialize<'de> for Collection {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        super::located::try_from::<Written, _, _>(deserializer)
    }
}

impl TryFrom<Written> for Collection {
    type Error = String;

    fn try_from(mut written: Written) -> Result<Self, String> {
        let can_add = written.add.is_some();
        written.delete = written.delete.or_else(|| can_add.then(|| Words::new("Delete", "删除")));
        written.fields.iter_mut().for_each(|field| _ = field.editable.get_or_insert(can_add));
        written.check().map_err(|cause| format!("\"{}\": {cause}", written.name.label(Default::default())))?;
        Ok(Self(written))
    }
}

impl Written {
    fn check(&self) -> Result<(), String> {
        within("fields", self.fields.len(), 0..=12)?;
        within("actions", self.actions.len(), 0..=6)?;
        distinct("fields", self.fields.iter().map(|field| &field.name))?;
        let labels = self.actions.iter().flat_map(|action| [&action.name].into_iter().chain(&action.undo));
        distinct("actions", labels.chain(&self.delete))?;
        if let Some(field) = self.fields.iter().find(|it| !it.has_value() || matches!(it.kind, ItemKind::Switch)) {
            return Err(format!(
                "the field \"{}\" needs `options`, `examples`, a `range`, or the `kind` date, time, person, phone or \
                 email; a flag is one of the `actions`",
                field.name.label(Default::default())
            ));
        }
        if self.actions.iter().any(|action| action.undo.is_none() && action.undo_asks.is_some()) {
            return Err("`undo_asks` needs `undo`".to_owned());
        }
        Ok(())
    }

    /// Whether an icon without a label would tell this action from the others.
    pub fn has_own_icon(&self, action: &RecordAction) -> bool {
        action.icon.is_some() && self.actions.iter().filter(|other| other.icon() == action.icon()).count() == 1
    }

    /// A record's values are its title, its fields and then the flags of its actions.
    pub fn field_at(&self, column: usize) -> Option<&Item> {
        self.fields.get(column.checked_sub(1)?)
    }

    pub fn action_at(&self, column: usize) -> Option<&RecordAction> {
        self.actions.get(column.checked_sub(self.first_flag())?)
    }

    pub fn first_flag(&self) -> usize {
        1 + self.fields.len()
    }

    /// The title and the fields that a user can change.
    pub fn editable_columns(&self) -> Vec<usize> {
        let fields = (1..self.first_flag()).filter(|&column| self.fields[column - 1].is_editable());
        self.add.iter().map(|_| 0).chain(fields).collect()
    }
}
