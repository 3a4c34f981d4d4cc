//! The app's data as people would name it.

use super::Todo;
use crate::os::Entry;
use crate::os::dates::day_label;

pub fn of(app: &Todo) -> Vec<Entry> {
    let items = app.items.iter().map(|(id, item)| {
        Entry::record("task", id, &item.title)
            .field("title", &item.title)
            .field("list", item.list)
            .field("due date", item.due.map(day_label).unwrap_or_default())
            .field("priority", item.priority)
            .field("notes", &item.notes)
            .flag("done", item.is_done)
    });
    items.collect()
}
