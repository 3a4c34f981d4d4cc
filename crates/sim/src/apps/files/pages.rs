//! Every page but that of a folder.

use super::file::File;
use super::folder;
use super::model::{Files, Page, split};
use crate::apps::prelude::*;
use crate::kit::Toggle;
use crate::rng::derive_seed;

pub fn home(app: &Files, ui: &Ui<Files>) -> Scaffold {
    let query = ui.draft.query.trim().to_lowercase();
    let rows = if query.is_empty() { places(app, ui) } else { results(app, &query, ui) };
    Scaffold::new(ui.word(["Files", "My files", "Internal storage"]), ui.list("home_list", rows))
        .header(ui.field("search", &ui.draft.query, |cx, text| cx.draft.query = text).search_box("Search files"))
        .action(folder::new_folder("", ui).icon("create_new_folder", "New folder"))
}

fn places(app: &Files, ui: &Ui<Files>) -> Vec<View> {
    let mut rows = vec![ui.section("Folders")];
    rows.extend(folder::folder_rows(app, "", ui));
    rows.push(ui.theme.divider());
    rows.push(ui.link("trash", Page::Trash).row(Row::new("Trash").summary("Deleted files").icon("delete")));
    rows
}

fn results(app: &Files, query: &str, ui: &Ui<Files>) -> Vec<View> {
    let mut files = app.files.sorted_by(|file| file.name.to_lowercase());
    files.retain(|(_, file)| !file.is_trashed && file.name.to_lowercase().contains(query));
    let nothing = files.is_empty().then(|| ui.empty("search", "No files found"));
    let row = |(id, file): (Id, &File)| ui.link(("file", id), Page::Details(id)).row(file.row());
    files.into_iter().map(row).chain(nothing).collect()
}

pub fn details(file: &File, ui: &Ui<Files>) -> Scaffold {
    let (theme, (kind, icon)) = (&ui.theme, file.kind());
    let preview = match file.extension() {
        "jpg" | "png" | "mp4" => View::photo(derive_seed(file.kilobytes.into(), "preview")),
        _ => View::stack([theme.icon(icon, theme.accent).square(72.0)]).fill(theme.surface),
    };
    let facts = [
        ("name", "title", "Name", file.name.clone()),
        ("location", "folder", "Location", file.folder.clone()),
        ("size", "storage", "Size", file.size_label()),
        ("kind", icon, "Type", kind.to_owned()),
        ("modified", "event", "Modified", file.date_label()),
    ];
    let facts = facts.map(|(key, icon, caption, value)| ui.fact_row(key, Row::new(caption).summary(value).icon(icon)));
    let preview = theme.inset(preview.id("preview").described("Preview").wide().height(140.0));
    Scaffold::new(ui.word(["Details", "File info"]), ui.form([preview].into_iter().chain(facts)))
        .action(ui.press("share", |cx| cx.toast("No app can share files")).icon("share", "Share"))
}

pub fn destination(app: &Files, ui: &Ui<Files>) -> Scaffold {
    let (theme, chosen) = (&ui.theme, &ui.draft.destination);
    let paths: Vec<String> = app.folders.iter().cloned().collect();
    let choice = ui.choice("destination", &paths, chosen, |cx, path| cx.draft.destination = path);
    let row = |path: &String| {
        let (parent, name) = split(path);
        let summary = if parent.is_empty() { String::new() } else { format!("In {parent}") };
        let row = Row::new(name).summary(summary).icon("folder").trailing(theme.toggle(Toggle::Radio, path == chosen));
        choice.option(path, ui.row(row))
    };
    let confirm = ui.press("move_here", |cx| {
        for id in std::mem::take(&mut cx.draft.selected) {
            cx.app.files.edit(id, |file| file.folder.clone_from(&cx.draft.destination));
        }
        cx.close();
        cx.toast("Moved");
    });
    Scaffold::new(ui.word(["Move to", "Choose a folder"]), ui.list("folder_list", paths.iter().map(row)))
        .footer(theme.inset(confirm.enabled(!chosen.is_empty()).button(ui.word(["Move here", "Move"])).wide()))
}

pub fn trash(app: &Files, ui: &Ui<Files>) -> Scaffold {
    let mut files = app.files.sorted_by(|file| file.name.to_lowercase());
    files.retain(|(_, file)| file.is_trashed);
    let nothing = files.is_empty().then(|| ui.empty("delete", "The trash is empty"));
    let row = |(id, file): (Id, &File)| {
        let restore = ui.press(("restore", id), move |cx| {
            cx.app.files.edit(id, |file| file.is_trashed = false);
            cx.toast("File restored");
        });
        ui.row(file.row().trailing(restore.icon("restore", &format!("Restore {}", file.name))))
    };
    Scaffold::new("Trash", ui.list("trash_list", files.into_iter().map(row).chain(nothing)))
        .header(ui.theme.inset(ui.theme.note("Files are deleted for good after 30 days")))
}
