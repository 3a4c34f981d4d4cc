use super::model::{ALL, Folder, NOTEBOOKS, Note, Notes, PLAIN, Page};
use crate::apps::prelude::*;
use crate::kit::Colour;
use crate::ui::{COLOURS, colour};

pub fn main(app: &Notes, ui: &Ui<Notes>) -> Scaffold {
    let query = ui.draft.query.trim().to_lowercase();
    let is_listed = |note: &Note| {
        note.folder == Folder::Main
            && ui.draft.notebook.is_none_or(|notebook| notebook == note.notebook)
            && [&note.title, &note.text].iter().any(|words| words.to_lowercase().contains(&query))
    };
    let pinned = cards(app, |note| is_listed(note) && note.is_pinned, ui);
    let others = cards(app, |note| is_listed(note) && !note.is_pinned, ui);
    let rows = match (pinned, others) {
        (None, None) => vec![ui.empty("search", "No matching notes")],
        (None, Some(others)) => vec![others],
        (Some(pinned), None) => vec![ui.section("Pinned"), pinned],
        (Some(pinned), Some(others)) => vec![ui.section("Pinned"), pinned, ui.section("Others"), others],
    };

    let filters = [&[ALL][..], &NOTEBOOKS].concat();
    let filter = ui.choice("filter", &filters, ui.draft.notebook.unwrap_or(ALL), |cx, chosen| {
        cx.draft.notebook = (chosen != ALL).then_some(chosen);
    });
    let add = ui.press("add", |cx| {
        cx.draft.note = Note::default();
        cx.open(Page::Editor(None));
    });
    let shelves = vec![
        ui.link("open_archive", Page::List(Folder::Archive)).item("Archive"),
        ui.link("open_trash", Page::List(Folder::Trash)).item("Trash"),
    ];
    Scaffold::new(ui.word(["Notes", "My notes"]), ui.list("notes", rows))
        .action(ui.overflow(ui.shuffled(shelves)))
        .header(ui.field("search", &ui.draft.query, |cx, text| cx.draft.query = text).search_box("Search your notes"))
        .header(filter.chips())
        .fab(add.fab("add", ui.word(["New note", "Add note", "Create note"])))
}

/// The archive or the trash.
pub fn put_away(app: &Notes, folder: Folder, ui: &Ui<Notes>) -> Scaffold {
    let (title, icon, about) = match folder {
        Folder::Trash => ("Trash", "delete", "Notes in the trash are deleted after 30 days"),
        _ => ("Archive", "archive", "Archived notes are hidden from your main list"),
    };
    let cards = cards(app, |note| note.folder == folder, ui).unwrap_or_else(|| ui.empty(icon, "No notes here"));
    Scaffold::new(title, ui.list("notes", [ui.theme.inset(ui.theme.note(about)), cards]))
}

/// Two staggered columns, the newest note first. `None` if no note is listed.
fn cards(app: &Notes, is_listed: impl Fn(&Note) -> bool, ui: &Ui<Notes>) -> Option<View> {
    let notes: Vec<_> = app.notes.iter().rev().filter(|(_, note)| is_listed(note)).collect();
    let column = |first| {
        let cards = notes.iter().skip(first).step_by(2).map(|&(id, note)| card(id, note, ui));
        View::column(cards).wide().gap(8.0).nodeless()
    };
    let columns = || View::row([column(0), column(1)]).wide().gap(8.0).gravity(0.0, 0.0).padding(12.0, 4.0).nodeless();
    (!notes.is_empty()).then(columns)
}

fn card(id: Id, note: &Note, ui: &Ui<Notes>) -> View {
    let theme = &ui.theme;
    let parts = [
        (!note.title.is_empty()).then(|| theme.text(&note.title).bold()),
        (!note.text.is_empty()).then(|| View::label(&note.text, theme.text_size - 2.0, theme.ink).max_lines(5)),
        (note.notebook != NOTEBOOKS[0]).then(|| theme.note(note.notebook)),
    ];
    let card = View::column(parts.into_iter().flatten()).wide().gap(6.0).padding(12.0, 12.0);
    let card = card.fill(paper(note, ui)).outline(theme.line).radius(theme.radius.min(14.0));
    ui.link(("note", id), Page::Note(id)).on(card)
}

fn paper(note: &Note, ui: &Ui<Notes>) -> Colour {
    colour(note.colour).towards(ui.theme.background, if note.colour == PLAIN { 0.92 } else { 0.65 })
}

pub fn note(id: Id, note: &Note, ui: &Ui<Notes>) -> Scaffold {
    let theme = &ui.theme;
    let body = ui.form([
        ui.fact("title", theme.heading(&note.title, 24.0)),
        theme.inset(ui.fact("text", theme.text(&note.text).max_lines(20))),
        ui.fact_row("notebook", Row::new("Notebook").summary(note.notebook).icon("book")),
    ]);
    let page = Scaffold::new("", body.fill(paper(note, ui)));
    if note.folder == Folder::Trash { with_trash_buttons(page, id, ui) } else { with_tools(page, id, note, ui) }
}

fn with_trash_buttons(page: Scaffold, id: Id, ui: &Ui<Notes>) -> Scaffold {
    let restore = ui.press("restore", move |cx| {
        cx.app.notes.edit(id, |note| note.folder = Folder::Main);
        cx.close();
        cx.toast("Note restored");
    });
    let delete = ui.confirm("delete", "Delete this note forever?", "Delete", move |cx| cx.app.notes.remove(id));
    let buttons = View::row([delete.text_button("Delete forever"), restore.button("Restore")]);
    page.footer(ui.theme.inset(buttons.wide().gap(8.0).gravity(1.0, 0.5)))
}

fn with_tools(page: Scaffold, id: Id, note: &Note, ui: &Ui<Notes>) -> Scaffold {
    let edited = note.clone();
    let edit = ui.press("edit", move |cx| {
        cx.draft.note = edited.clone();
        cx.open(Page::Editor(Some(id)));
    });
    let pin = ui.toggle("pin", note.is_pinned, move |cx, on| {
        cx.app.notes.edit(id, |note| note.is_pinned = on);
        cx.toast(if on { "Note pinned" } else { "Note unpinned" });
    });
    let archive = ui.toggle("archive", note.folder == Folder::Archive, move |cx, on| {
        cx.app.notes.edit(id, |note| note.folder = if on { Folder::Archive } else { Folder::Main });
        cx.close();
        cx.toast(if on { "Note archived" } else { "Note unarchived" });
    });
    let delete = ui.press("delete", move |cx| {
        cx.app.notes.edit(id, |note| note.folder = Folder::Trash);
        cx.close();
        cx.toast("Note moved to trash");
    });
    let share = ui.press("share", |cx| cx.toast("No app can share notes"));
    let items = vec![delete.item(ui.word(["Delete", "Move to trash"])), share.item("Share")];
    let paint =
        ui.choice("colour", &COLOURS, note.colour, move |cx, colour| cx.app.notes.edit(id, |it| it.colour = colour));
    page.action(pin.toggle_icon(("push_pin", "Pin"), ("push_pin", "Unpin")))
        .action(archive.toggle_icon(("archive", "Archive"), ("unarchive", "Unarchive")))
        .action(ui.overflow(ui.shuffled(items)))
        .fab(edit.fab("edit", "Edit note"))
        .footer(ui.section("Color"))
        .footer(paint.swatches())
}

pub fn editor(id: Option<Id>, ui: &Ui<Notes>) -> Scaffold {
    let note = &ui.draft.note;
    let rows = [
        ui.field("title", &note.title, |cx, text| cx.draft.note.title = text).input("Title"),
        ui.field("text", &note.text, |cx, text| cx.draft.note.text = text).text_area(ui.word(["Note", "Text"])),
        ui.choice("notebook", &NOTEBOOKS, note.notebook, |cx, notebook| cx.draft.note.notebook = notebook)
            .value_row(Row::new("Notebook").icon("book")),
    ];
    let save = ui.press("save", move |cx| {
        let saved = cx.app.notes.save(id, cx.draft.note.clone());
        if id.is_some() { cx.close() } else { cx.replace(Page::Note(saved)) }
    });
    let is_blank = note.title.trim().is_empty() && note.text.trim().is_empty();
    Scaffold::new(if id.is_some() { "Edit note" } else { "New note" }, ui.form(rows))
        .action(save.enabled(!is_blank).button(ui.word(["Save", "Done"])))
        .editor()
}
