//! The app's data, its pages and its unsaved state.

use crate::apps::prelude::*;
use crate::os::dates::Date;

pub const LISTS: [&str; 4] = ["Inbox", "Work", "Home", "Errands"];
pub const PRIORITIES: [&str; 4] = ["None", "Low", "Medium", "High"];

#[derive(Clone, Debug, PartialEq)]
pub struct Todo {
    pub items: Records<Item>,
}

/// The phone calls it a task. Here that word is taken by what an agent is asked to do.
#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    pub title: String,
    pub list: &'static str,
    pub due: Option<Date>,
    pub priority: &'static str,
    pub notes: String,
    pub is_done: bool,
}

impl Default for Item {
    fn default() -> Self {
        let [title, notes] = Default::default();
        Self { title, list: LISTS[0], due: None, priority: PRIORITIES[0], notes, is_done: false }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Page {
    #[default]
    List,
    Details(Id),
    /// `None` for a new item.
    Editor(Option<Id>),
}

#[derive(Clone, Default)]
pub struct Draft {
    /// The only list on show, if one is chosen.
    pub filter: Option<&'static str>,
    pub item: Item,
}
