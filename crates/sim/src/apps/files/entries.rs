//! The app's data as people would name it.

use super::Files;
use crate::os::Entry;

pub fn of(app: &Files) -> Vec<Entry> {
    let files = app.files.iter().map(|(id, file)| {
        Entry::record("file", id, &file.name).field("folder", &file.folder).flag("in the trash", file.is_trashed)
    });
    app.folders.iter().map(|path| Entry::named("folder", path)).chain(files).collect()
}
