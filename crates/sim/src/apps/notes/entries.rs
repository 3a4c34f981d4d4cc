//! The app's data as people would name it.

use super::model::{Folder, Notes};
use crate::os::Entry;

pub fn of(app: &Notes) -> Vec<Entry> {
    let notes = app.notes.iter().map(|(id, note)| {
        Entry::record("note", id, &note.title)
            .field("title", &note.title)
            .field("text", &note.text)
            .field("notebook", note.notebook)
            .field("color", note.colour)
            .flag("pinned", note.is_pinned)
            .flag("archived", note.folder == Folder::Archive)
            .flag("in the trash", note.folder == Folder::Trash)
    });
    notes.collect()
}
