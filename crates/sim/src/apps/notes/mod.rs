//! Notes on coloured cards, sorted into notebooks.

mod content;
mod pages;
pub mod tasks;

use super::prelude::*;

/// A new note is in the first.
const NOTEBOOKS: [&str; 6] = ["Unfiled", "Personal", "Work", "Recipes", "Travel", "Ideas"];
/// The filter that lets every notebook through.
const ALL: &str = "All";
const PLAIN: &str = "grey";

#[derive(Clone, Debug, PartialEq)]
pub struct Notes {
    notes: Records<Note>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Note {
    title: String,
    text: String,
    notebook: &'static str,
    colour: &'static str,
    is_pinned: bool,
    shelf: Shelf,
}

impl Default for Note {
    fn default() -> Self {
        let [title, text] = Default::default();
        Self { title, text, notebook: NOTEBOOKS[0], colour: PLAIN, is_pinned: false, shelf: Shelf::Main }
    }
}

/// The list that a note is in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shelf {
    Main,
    Archive,
    Trash,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Page {
    List(Shelf),
    Note(Id),
    /// `None` for a new note.
    Editor(Option<Id>),
}

impl Default for Page {
    fn default() -> Self {
        Self::List(Shelf::Main)
    }
}

#[derive(Clone, Default)]
pub struct Draft {
    query: String,
    /// `None` shows every notebook.
    notebook: Option<&'static str>,
    note: Note,
}

impl App for Notes {
    const INFO: AppInfo = AppInfo {
        name: "Jotwren Notes",
        package: "com.jotwren.notes",
        icon: "description",
        hue: 35.0,
        toolkit: Toolkit::Compose,
        held_out: false,
    };
    const TEMPLATES: &[Template] = tasks::TEMPLATES;

    type Page = Page;
    type Draft = Draft;

    fn new(rng: &Rng, _: &Surroundings) -> Self {
        Self { notes: content::notes(rng) }
    }

    fn page(&self, page: &Page, ui: &Ui<Self>) -> Option<Scaffold> {
        Some(match *page {
            Page::List(Shelf::Main) => pages::main(self, ui),
            Page::List(shelf) => pages::put_away(self, shelf, ui),
            Page::Note(id) => pages::note(id, self.notes.get(id)?, ui),
            Page::Editor(id) => pages::editor(id, ui),
        })
    }

    fn route(&self, to: &Page, guide: &Guide<Self>) -> Plan {
        match *to {
            Page::List(Shelf::Main) => DONE,
            Page::List(shelf) => {
                guide.press_on(Page::default(), if shelf == Shelf::Archive { "open_archive" } else { "open_trash" })
            }
            Page::Note(id) => {
                let Some(note) = self.notes.get(id) else { return guide.give_up() };
                guide.go(Page::List(note.shelf))?;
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
    if is_rewritten && old.shelf != Shelf::Trash {
        return write(Some(id), wanted, guide);
    }
    guide.go(Page::Note(id))?;
    // Nothing else can be done to a note in the trash.
    if old.shelf == Shelf::Trash {
        return guide.press("restore");
    }
    guide.set("colour", wanted.colour)?;
    guide.set("pin", wanted.is_pinned)?;
    match wanted.shelf {
        Shelf::Trash => guide.press("delete"),
        shelf => guide.set("archive", shelf == Shelf::Archive),
    }
}

fn write(id: Option<Id>, note: &Note, guide: &Guide<Notes>) -> Plan {
    guide.go(Page::Editor(id))?;
    guide.set("title", &note.title)?;
    guide.set("text", &note.text)?;
    guide.set("notebook", note.notebook)?;
    guide.press("save")
}
