//! The expert's way through the file manager.

use super::file::File;
use super::model::{Files, Page, split};
use crate::apps::prelude::*;

pub fn route(app: &Files, to: &Page, guide: &Guide<Files>) -> Plan {
    match to {
        // The destination page opens only as part of a move.
        Page::Home | Page::Destination => DONE,
        Page::Trash => {
            browse("", guide)?;
            guide.press("trash")
        }
        Page::Folder { path, order: Some(order) } => {
            guide.go(Page::folder(path))?;
            guide.set("sort", *order)
        }
        Page::Folder { path, order: None } => {
            let Some(at) = app.folders.iter().position(|other| other == path) else { return guide.give_up() };
            browse(split(path).0, guide)?;
            guide.press(("folder", at))
        }
        Page::Details(id) => {
            let Some(file) = app.files.get(*id) else { return guide.give_up() };
            // Whoever is not told the folder has to search.
            if guide.is_given(&file.folder) {
                select(app, &file.folder, &[], guide)?;
            } else {
                guide.go(Page::Home)?;
                guide.set("search", &file.name)?;
            }
            guide.press(("file", *id))
        }
    }
}

/// Folders are made first and deleted last, so that every file has somewhere to be.
pub fn reconcile(app: &Files, wanted: &Files, guide: &Guide<Files>) -> Plan {
    if let Some(path) = wanted.folders.difference(&app.folders).next() {
        let (parent, name) = split(path);
        select(app, parent, &[], guide)?;
        return guide.set("new_folder", name);
    }
    for (id, file) in app.files.iter() {
        if let Some(model) = wanted.files.get(id).filter(|model| *model != file) {
            return mend(app, wanted, (id, file), model, guide);
        }
    }
    // A folder sorts before those inside it, so the last one is empty.
    app.folders
        .difference(&wanted.folders)
        .last()
        .map_or(DONE, |path| guide.press_on(Page::folder(path), "delete_folder"))
}

/// One move towards making a file like `model`, together with its neighbours that need the same.
fn mend(app: &Files, wanted: &Files, (id, file): (Id, &File), model: &File, guide: &Guide<Files>) -> Plan {
    let neighbours = |needs_it: &dyn Fn(&File, &File) -> bool| -> Vec<Id> {
        let files = app.files_in(&file.folder).into_iter();
        files
            .filter(|(id, it)| wanted.files.get(*id).is_some_and(|model| needs_it(it, model)))
            .map(|(id, _)| id)
            .collect()
    };
    if file.is_trashed {
        guide.press_on(Page::Trash, ("restore", id))
    } else if file.name != model.name {
        select(app, &file.folder, &[id], guide)?;
        guide.set("rename", &model.name)
    } else if file.folder != model.folder {
        let (ids, selected) = (neighbours(&|_, other| other.folder == model.folder), &guide.draft.selected);
        let are_selected = ids.len() == selected.len() && ids.iter().all(|id| selected.contains(id));
        if *guide.page() != Page::Destination || !are_selected {
            select(app, &file.folder, &ids, guide)?;
            return guide.press("move");
        }
        guide.set("destination", &model.folder)?;
        guide.press("move_here")
    } else {
        let ids = neighbours(&|it, other| File { is_trashed: true, ..it.clone() } == *other);
        select(app, &file.folder, &ids, guide)?;
        guide.press("delete")
    }
}

/// Until the folder shows what is in it, which search results would hide.
fn browse(path: &str, guide: &Guide<Files>) -> Plan {
    guide.go(Page::folder(path))?;
    if path.is_empty() { guide.set("search", "") } else { DONE }
}

/// Until the folder is open, and just these of its files are selected.
fn select(app: &Files, path: &str, ids: &[Id], guide: &Guide<Files>) -> Plan {
    browse(path, guide)?;
    if app.files_in(path).iter().any(|(id, _)| guide.draft.selected.contains(id) && !ids.contains(id)) {
        return guide.press("clear");
    }
    ids.iter().try_for_each(|&id| guide.set(("select", id), true))
}
