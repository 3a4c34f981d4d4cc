//! The pages of a described app, and what each control means to someone who reads its label or knows its icon.

use std::hash::{DefaultHasher, Hash, Hasher};

use crate::ui::Key;

/// A record of a collection. Its id is its place among the spec's titles, or a higher number if it was added.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RecordId {
    pub collection: usize,
    pub id: usize,
}

impl RecordId {
    /// The record of a form that has not been saved yet.
    pub fn unsaved(collection: usize) -> Self {
        Self { collection, id: usize::MAX }
    }
}

/// What can be done to a record.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Verb {
    /// Flips the flag in this column.
    Flag(usize),
    Edit,
    Delete,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Page {
    /// The first page, which shows one of the others: the current tab.
    #[default]
    Root,
    List(usize),
    Search(usize),
    /// A list while records are being selected, since a long press on this one.
    Selection(RecordId),
    Details(RecordId),
    Editor(RecordId),
    /// A home page that only leads to the others.
    Hub,
    Profile,
    Settings,
    /// Two pages of settings whose names say nothing of what is in them.
    General,
    More,
    /// The last settings of this group.
    Advanced(usize),
    /// That of a group, of a link, or of a setting that has a page to itself.
    Item(usize),
    /// Help, terms and the like.
    Extra(usize),
    Advert,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Meaning {
    Open(Page),
    /// The list that scrolls on a page.
    Scroller(Page),
    Drawer,
    Overflow(Page),
    RowMenu(RecordId),
    LongPress(RecordId),
    Select(RecordId),
    Act(RecordId, Verb),
    Setting(usize),
    SettingValue(usize),
    /// With the column.
    Field(RecordId, usize),
    FieldValue(RecordId, usize),
    Query(usize),
    Sort(usize),
    Filter(usize),
    Save,
    /// What the enter key does in this field.
    Submit(Key),
    /// Leaves a first-run page or an advert. There may be several ways.
    Proceed(u8),
    /// Anything that no task needs, such as Share.
    Other(usize),
}

impl From<Meaning> for Key {
    fn from(meaning: Meaning) -> Self {
        let meaning = match meaning {
            Meaning::Act(record, Verb::Edit) => Meaning::Open(Page::Editor(record)),
            Meaning::Open(Page::Selection(record)) => Meaning::LongPress(record),
            Meaning::Scroller(Page::Selection(record)) => Meaning::Scroller(Page::List(record.collection)),
            other => other,
        };
        // Keys are only compared, so it does not matter that this hash differs between platforms.
        let mut hasher = DefaultHasher::new();
        meaning.hash(&mut hasher);
        let name = match meaning {
            Meaning::Scroller(_) => "recycler_view",
            Meaning::Query(_) => "search_src_text",
            Meaning::Filter(_) => "filter",
            _ => "",
        };
        Self::numbered(name, hasher.finish())
    }
}

impl Meaning {
    pub fn key(self) -> Key {
        self.into()
    }
}
