//! Notes on coloured cards, sorted into notebooks.

mod content;
mod entries;
mod model;
mod pages;
pub mod tasks;

pub use tasks::TEMPLATES;

pub use model::Notes;
use model::{ALL, Draft, Folder, Note, Page};

use super::prelude::*;
use crate::os::Entry;

impl App for Notes {
    type Page = Page;
    type Draft = Draft;

    fn page(&self, page: &Page, ui: &Ui<Self>) -> Option<Scaffold> {
        Some(match *page {
            Page::List(Folder::Main) => pages::main(self, ui),
            Page::List(folder) => pages::put_away(self, folder, ui),
            Page::Note(id) => pages::note(id, self.notes.get(id)?, ui),
            Page::Editor(id) => pages::editor(id, ui),
        })
    }

    fn entries(&self) -> Vec<Entry> {
        entries::of(self)
    }
}

impl CodedApp for Notes {
    const INFO: AppInfo = AppInfo {
        name: "Jotwren Notes",
        package: "com.jotwren.notes",
        icon: "description",
        hue: 35.0,
        toolkit: Toolkit::Compose,
        held_out: false,
    };

    fn new(rng: &Rng, _: &DeviceConfig) -> Self {
        Self { notes: content::notes(rng) }
    }
}

impl Guided for Notes {
    fn route(&self, to: &Page, guide: &Guide<Self>) -> Plan {
        match *to {
            Page::List(Folder::Main) => DONE,
            Page::List(folder) => {
                guide.press_on(Page::default(), if folder == Folder::Archive { "open_archive" } else { "open_trash" })
            }
            Page::Note(id) => {
                let Some(note) = self.notes.get(id) else { return guide.give_up() };
                guide.go(Page::List(note.folder))?;
                if !guide.has(("note", id)) {
                    guide.set("search", "")?;
                    guide.set("filter", ALL)?;
                }
                guide.press(("note", id))
            }
            Page::Editor(None) => guide.press_on(Page::default(), "add"),
            Page::Editor(Some(id)) => guide.press_on(Page::Note(id), "edit"),
        }
    }

    fn reconcile(&self, wanted: &Self, guide: &Guide<Self>) -> Plan {
        match self.notes.change(&wanted.notes) {
            None => DONE,
            Some(Change::Add(note)) => write(None, note, guide),
            Some(Change::Edit(id, note)) => self.notes.get(id).map_or(DONE, |old| alter(id, old, note, guide)),
            // The first press moves it to the trash, and the second deletes it from there.
            Some(Change::Remove(id)) => guide.press_on(Page::Note(id), "delete"),
        }
    }
}

fn alter(id: Id, old: &Note, wanted: &Note, guide: &Guide<Notes>) -> Plan {
    let is_rewritten = (&old.title, &old.text, old.notebook) != (&wanted.title, &wanted.text, wanted.notebook);
    if is_rewritten && old.folder != Folder::Trash {
        return write(Some(id), wanted, guide);
    }
    guide.go(Page::Note(id))?;
    // Nothing else can be done to a note in the trash.
    if old.folder == Folder::Trash {
        return guide.press("restore");
    }
    guide.set("colour", wanted.colour)?;
    guide.set("pin", wanted.is_pinned)?;
    match wanted.folder {
        Folder::Trash => guide.press("delete"),
        folder => guide.set("archive", folder == Folder::Archive),
    }
}

fn write(id: Option<Id>, note: &Note, guide: &Guide<Notes>) -> Plan {
    guide.go(Page::Editor(id))?;
    guide.set("title", &note.title)?;
    guide.set("text", &note.text)?;
    guide.set("notebook", note.notebook)?;
    guide.press("save")
}
