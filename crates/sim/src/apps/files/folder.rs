//! The page of one folder, which changes once files are selected.

use std::cmp::Reverse;

use super::file::File;
use super::model::{Files, Page, split};
use crate::apps::prelude::*;
use crate::kit::Toggle;
use crate::ui::Handle;

pub const NEWEST: &str = "Newest first";
pub const OLDEST: &str = "Oldest first";
pub const LARGEST: &str = "Largest first";
pub const SMALLEST: &str = "Smallest first";
pub const KIND: &str = "Type";
const ORDERS: [&str; 6] = ["Name", NEWEST, OLDEST, LARGEST, SMALLEST, KIND];

pub fn page(app: &Files, path: &str, order: Option<&'static str>, ui: &Ui<Files>) -> Scaffold {
    let order = order.unwrap_or(ORDERS[0]);
    let mut files = app.files_in(path);
    match order {
        NEWEST => files.sort_by_key(|(_, file)| Reverse(file.modified)),
        OLDEST => files.sort_by_key(|(_, file)| file.modified),
        LARGEST => files.sort_by_key(|(_, file)| Reverse(file.kilobytes)),
        SMALLEST => files.sort_by_key(|(_, file)| file.kilobytes),
        KIND => files.sort_by_key(|(_, file)| file.kind()),
        _ => {}
    }
    let selected: Vec<_> = files.iter().copied().filter(|(id, _)| ui.draft.selected.contains(id)).collect();
    let mut rows = folder_rows(app, path, ui);
    rows.extend(files.iter().map(|&(id, file)| file_row(id, file, !selected.is_empty(), ui)));
    if rows.is_empty() {
        rows.push(ui.empty("folder_open", "This folder is empty"));
    }
    let list = ui.list("file_list", rows);
    let page = if selected.is_empty() { browsing(app, path, list, ui) } else { selecting(&selected, list, ui) };

    let trail = ui.theme.note(&format!("Storage › {}", path.replace('/', " › "))).id("breadcrumb").wide();
    let path = path.to_owned();
    let sort = ui.choice("sort", &ORDERS, order, move |cx, order| {
        cx.replace(Page::Folder { path: path.clone(), order: Some(order) });
    });
    let sort = sort.titled("Sort by").text_button(&format!("Sort: {order}"));
    page.header(View::row([trail, sort]).wide().padding(ui.theme.margin, 0.0))
}

pub fn folder_rows(app: &Files, path: &str, ui: &Ui<Files>) -> Vec<View> {
    let row = |(at, folder): (usize, &String)| {
        let summary = match app.files_in(folder).len() + app.folders_in(folder).count() {
            1 => "1 item".to_owned(),
            count => format!("{count} items"),
        };
        let page = Page::folder(folder);
        let open = ui.press(("folder", at), move |cx| {
            cx.draft.selected.clear();
            cx.open(page.clone());
        });
        open.row(Row::new(split(folder).1).summary(summary).leading(ui.theme.icon("folder", ui.theme.accent)))
    };
    app.folders_in(path).map(row).collect()
}

/// Asks for a name, and makes a folder of that name inside `path`.
pub fn new_folder<'a>(path: &str, ui: &Ui<'a, Files>) -> Handle<'a> {
    let prefix = if path.is_empty() { String::new() } else { format!("{path}/") };
    let create = ui.prompt("new_folder", "", move |cx, name| {
        if name.trim().is_empty() || name.contains('/') {
            cx.toast("That name cannot be used");
        } else if !cx.app.folders.insert(format!("{prefix}{name}")) {
            cx.toast("That folder exists already");
        }
    });
    create.titled("New folder")
}

fn file_row(id: Id, file: &File, is_selecting: bool, ui: &Ui<Files>) -> View {
    let is_selected = ui.draft.selected.contains(&id);
    let select = ui.toggle(("select", id), is_selected, move |cx, on| {
        // What was left selected in another folder is out of sight, and must not be moved or deleted along.
        let folder_of = |id| cx.app.files.get(id).map(|file| &file.folder);
        cx.draft.selected.retain(|&other| other != id && folder_of(other) == folder_of(id));
        cx.draft.selected.extend(on.then_some(id));
    });
    if !is_selecting {
        return select.on_hold(ui.link(("file", id), Page::Details(id)).row(file.row()));
    }
    let row = select.row(file.row().trailing(ui.theme.toggle(Toggle::Checkbox, is_selected).id("checkbox")));
    if is_selected { row.selected(true).fill(ui.theme.accent.towards(ui.theme.background, 0.85)) } else { row }
}

fn browsing(app: &Files, path: &str, list: View, ui: &Ui<Files>) -> Scaffold {
    let mut items = vec![ui.press("refresh", |cx| cx.toast("Up to date")).item("Refresh")];
    // Files in the trash count too, because they need somewhere to go back to.
    if app.folders_in(path).next().is_none() && app.files.values().all(|file| file.folder != path) {
        let path = path.to_owned();
        let delete = ui.confirm("delete_folder", "Delete this folder?", "Delete", move |cx| {
            cx.app.folders.remove(&path);
        });
        items.push(delete.item("Delete folder"));
    }
    Scaffold::new(split(path).1, list)
        .action(new_folder(path, ui).icon("create_new_folder", "New folder"))
        .action(ui.overflow(items))
}

fn selecting(selected: &[(Id, &File)], list: View, ui: &Ui<Files>) -> Scaffold {
    let question = match selected {
        [(_, file)] => format!("Move {} to the trash?", file.name),
        _ => format!("Move {} files to the trash?", selected.len()),
    };
    let delete = ui.confirm("delete", question, "Move to trash", |cx| {
        for id in std::mem::take(&mut cx.draft.selected) {
            cx.app.files.edit(id, |file| file.is_trashed = true);
        }
        cx.toast("Moved to the trash");
    });
    let shift = ui.press("move", |cx| {
        cx.draft.destination.clear();
        cx.open(Page::Destination);
    });
    let share = ui.press("share", |cx| cx.toast("No app can share files"));
    let mut items = vec![shift.item(ui.word(["Move to", "Move"])), share.item("Share")];
    if let &[(id, file)] = selected {
        let rename = ui.prompt("rename", &file.name, move |cx, name| {
            if name.trim().is_empty() {
                return cx.toast("A file needs a name");
            }
            cx.app.files.edit(id, |file| file.name = name);
            cx.draft.selected.clear();
        });
        items.push(rename.item("Rename"));
    }
    Scaffold::new(format!("{} selected", selected.len()), list)
        .action(ui.press("clear", |cx| cx.draft.selected.clear()).icon("close", "Clear selection"))
        .action(delete.icon("delete", "Delete"))
        .action(ui.overflow(ui.shuffled(items)))
}
