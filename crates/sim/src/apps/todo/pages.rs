use super::model::{Item, LISTS, PRIORITIES, Page, Todo};
use crate::apps::prelude::*;
use crate::kit::Toggle;
use crate::os::dates;
use crate::ui::{Handle, colour};

/// The filter that hides nothing.
pub const ALL: &str = "All";

pub fn list(app: &Todo, ui: &Ui<Todo>) -> Scaffold {
    let mut items = app.items.sorted_by(|item| (item.due.is_none(), item.due));
    items.retain(|(_, item)| ui.draft.filter.is_none_or(|list| list == item.list));
    let group_of = |item: &Item| match item.due {
        _ if item.is_done => "Completed",
        None => "Anytime",
        Some(due) if due < ui.today => "Overdue",
        Some(due) if due == ui.today => "Today",
        Some(_) => "Upcoming",
    };
    let mut rows = Vec::new();
    for group in ["Overdue", "Today", "Upcoming", "Anytime", "Completed"] {
        let members: Vec<_> = items.iter().filter(|(_, item)| group_of(item) == group).collect();
        rows.extend((!members.is_empty()).then(|| ui.section(group)));
        rows.extend(members.into_iter().map(|&(id, item)| row(id, item, ui)));
    }
    rows.extend(items.is_empty().then(|| ui.empty("done_all", "Nothing to do")));

    let filters: Vec<_> = [ALL].into_iter().chain(LISTS).collect();
    let filter = ui.choice("filter", &filters, ui.draft.filter.unwrap_or(ALL), |cx, list| {
        cx.draft.filter = (list != ALL).then_some(list);
    });
    let add = ui.press("add", |cx| {
        cx.draft.item = Item::default();
        cx.open(Page::Editor(None));
    });
    Scaffold::new(ui.word(["My tasks", "Tasks", "To do"]), ui.list("item_list", rows))
        .header(filter.chips())
        .action(ui.press("sync", |cx| cx.toast("Everything is synced")).icon("sync", "Sync"))
        .fab(add.fab("add", ui.word(["Add task", "New task"])))
}

fn row(id: Id, item: &Item, ui: &Ui<Todo>) -> View {
    let summary = item.due.map_or(item.list.to_owned(), |due| format!("{} · {}", item.list, dates::day_label(due)));
    let check_box = done(id, item, ui).bare(Toggle::Checkbox, &format!("Complete {}", item.title));
    let mut row = Row::new(&item.title).summary(summary).leading(check_box);
    if let Some((name, _)) =
        ["blue", "orange", "red"].iter().zip(&PRIORITIES[1..]).find(|(_, it)| **it == item.priority)
    {
        row = row.trailing(ui.theme.icon("flag", colour(name)).described(format!("{} priority", item.priority)));
    }
    ui.link(("item", id), Page::Details(id)).row(row)
}

fn done<'a>(id: Id, item: &Item, ui: &Ui<'a, Todo>) -> Handle<'a> {
    ui.toggle(("done", id), item.is_done, move |cx, on| {
        cx.app.items.edit(id, |item| item.is_done = on);
        cx.toast(if on { "Task completed" } else { "Task reopened" });
    })
}

pub fn details(id: Id, item: &Item, ui: &Ui<Todo>) -> Scaffold {
    let head =
        [ui.fact("title", ui.theme.heading(&item.title, 24.0)), done(id, item, ui).check_row(Row::new("Completed"))];
    let facts = [
        ("list", "list", "List", item.list.to_owned()),
        ("due", "event", "Due", item.due.map_or("No date".to_owned(), dates::day_label)),
        ("priority", "flag", "Priority", item.priority.to_owned()),
        ("notes", "subject", "Notes", item.notes.clone()),
    ];
    let facts = facts.into_iter().filter(|(.., value)| !value.is_empty());
    let facts = facts.map(|(key, icon, caption, value)| ui.fact_row(key, Row::new(caption).summary(value).icon(icon)));
    let edited = item.clone();
    let edit = ui.press("edit", move |cx| {
        cx.draft.item = edited.clone();
        cx.open(Page::Editor(Some(id)));
    });
    let delete = ui.confirm("delete", "Delete this task?", "Delete", move |cx| {
        cx.app.items.remove(id);
        cx.toast("Task deleted");
    });
    Scaffold::new("Task", ui.form(head.into_iter().chain([ui.theme.card(facts.collect())])))
        .action(delete.icon("delete", "Delete task"))
        .fab(edit.fab("edit", "Edit task"))
}

pub fn editor(id: Option<Id>, ui: &Ui<Todo>) -> Scaffold {
    let item = &ui.draft.item;
    let mut rows = vec![
        ui.field("title", &item.title, |cx, text| cx.draft.item.title = text).input(ui.word(["Task name", "Title"])),
        ui.choice("list", &LISTS, item.list, |cx, list| cx.draft.item.list = list)
            .value_row(Row::new("List").icon("list")),
        ui.toggle("has_due", item.due.is_some(), |cx, on| cx.draft.item.due = on.then_some(cx.today))
            .switch_row(Row::new("Set a due date").icon("event")),
    ];
    rows.extend(item.due.map(|due| {
        ui.date("due", due, |cx, due| cx.draft.item.due = Some(due)).value_row(Row::new("Due").icon("today"))
    }));
    rows.extend([
        ui.section("Priority"),
        ui.choice("priority", &PRIORITIES, item.priority, |cx, priority| cx.draft.item.priority = priority).chips(),
        ui.field("notes", &item.notes, |cx, text| cx.draft.item.notes = text).text_area("Notes"),
    ]);
    let save = ui.press("save", move |cx| {
        cx.app.items.save(id, cx.draft.item.clone());
        cx.close();
        cx.toast("Task saved");
    });
    Scaffold::new(if id.is_some() { "Edit task" } else { "New task" }, ui.form(rows))
        .footer(ui.theme.inset(save.enabled(!item.title.trim().is_empty()).button("Save task").wide()))
        .editor()
}
