//! The app's data, its pages and its unsaved state.

use crate::apps::prelude::*;

pub const LABELS: [&str; 4] = ["Mobile", "Home", "Work", "Other"];

pub const COMPANIES: [&str; 8] = [
    "Brightwater Labs",
    "Copperleaf Studio",
    "Harrow Freight",
    "Juniper Dental",
    "Lanternfish Press",
    "Northgate Bakery",
    "Oakhollow School",
    "Tidemark Design",
];

#[derive(Clone, Debug, PartialEq)]
pub struct Contacts {
    pub contacts: Records<Contact>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Contact {
    pub name: String,
    pub phone: String,
    pub label: &'static str,
    pub email: String,
    pub company: String,
    pub is_favourite: bool,
    pub is_blocked: bool,
}

impl Default for Contact {
    fn default() -> Self {
        let [name, phone, email, company] = Default::default();
        Self { name, phone, label: LABELS[0], email, company, is_favourite: false, is_blocked: false }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Page {
    #[default]
    List,
    Details(Id),
    /// `None` for a new contact.
    Editor(Option<Id>),
}

#[derive(Clone, Default)]
pub struct Draft {
    pub query: String,
    pub contact: Contact,
}
