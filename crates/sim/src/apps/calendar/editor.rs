//! The pages of one event: its details, and the form that changes them.

use super::Event;
use super::event::{CALENDARS, FREQUENCIES, REMINDERS, WEEKLY};
use super::model::{Calendar, Page};
use crate::apps::prelude::*;
use crate::kit::Length;
use crate::os::dates;
use crate::ui::{COLOURS, colour};

pub const NO_GUEST: &str = "No one";

pub fn details(id: Id, event: &Event, ui: &Ui<Calendar>) -> Scaffold {
    let mark = View::shape(Length::Dp(20.0), Length::Dp(20.0)).fill(colour(event.colour)).radius(5.0);
    let head = View::row([mark, ui.fact("title", ui.theme.heading(event.heading(), 24.0).wide())]);
    let facts = [
        ("date", "event", "Date", dates::day_label(event.date)),
        ("start", "schedule", "Starts", dates::time_label(event.start)),
        ("end", "timelapse", "Ends", dates::time_label(event.end())),
        ("repeat", "repeat", "Repeats", event.repeat.unwrap_or_default().to_owned()),
        ("location", "place", "Location", event.location.clone()),
        ("guest", "people", "Guest", event.guest.unwrap_or_default().to_owned()),
        ("reminder", "notifications", "Reminder", event.reminder.to_owned()),
        ("calendar", "date_range", "Calendar", event.calendar.to_owned()),
        ("description", "subject", "Description", event.description.clone()),
    ];
    let facts = facts.into_iter().filter(|(.., value)| !value.is_empty());
    let facts = facts.map(|(key, icon, caption, value)| ui.fact_row(key, Row::new(caption).summary(value).icon(icon)));

    let edited = event.clone();
    let edit = ui.press("edit", move |cx| {
        cx.draft.event = edited.clone();
        cx.open(Page::Editor(Some(id)));
    });
    let question = if event.repeat.is_some() { "Delete this event and all its repeats?" } else { "Delete this event?" };
    let delete = ui.confirm("delete", question, "Delete", move |cx| {
        cx.app.events.remove(id);
        cx.toast("Event deleted");
    });
    let share = ui.press("share", |cx| cx.toast("No app can share events"));
    Scaffold::new("", ui.form([head.wide().padding(ui.theme.margin, 0.0)].into_iter().chain(facts)))
        .action(edit.icon("edit", "Edit event"))
        .action(ui.overflow(ui.shuffled(vec![delete.item("Delete"), share.item("Share")])))
}

pub fn form(id: Option<Id>, ui: &Ui<Calendar>) -> Scaffold {
    let title = ui.field("title", &ui.draft.event.title, |cx, text| cx.draft.event.title = text);
    let title = title.input(ui.word(["Title", "Event title", "Event name"]));
    let save = ui.press("save", move |cx| {
        cx.app.events.save(id, cx.draft.event.clone());
        cx.close();
        cx.toast("Event saved");
    });
    let rows = [title].into_iter().chain(when_rows(ui)).chain(other_rows(ui));
    Scaffold::new(if id.is_some() { "Edit event" } else { "New event" }, ui.form(rows))
        .action(save.button(ui.word(["Save", "Done"])))
        .editor()
}

fn when_rows(ui: &Ui<Calendar>) -> Vec<View> {
    let event = &ui.draft.event;
    let mut rows = vec![
        ui.date("date", event.date, |cx, date| cx.draft.event.date = date).value_row(Row::new("Date").icon("event")),
        ui.time("start", event.start, |cx, start| cx.draft.event.start = start)
            .value_row(Row::new(ui.word(["Starts", "Start time"])).icon("schedule")),
        ui.time("end", event.end(), |cx, end| cx.draft.event.set_end(end))
            .value_row(Row::new(ui.word(["Ends", "End time"])).icon("timelapse")),
        ui.toggle("repeat", event.repeat.is_some(), |cx, on| cx.draft.event.repeat = on.then_some(WEEKLY))
            .switch_row(Row::new(ui.word(["Repeat", "Repeating event"])).icon("repeat")),
    ];
    rows.extend(event.repeat.map(|chosen| {
        ui.choice("frequency", &FREQUENCIES, chosen, |cx, frequency| cx.draft.event.repeat = Some(frequency))
            .value_row(Row::new(ui.word(["Frequency", "How often"])).icon("update"))
    }));
    rows
}

fn other_rows(ui: &Ui<Calendar>) -> [View; 7] {
    let event = &ui.draft.event;
    let mut guests: Vec<_> = ui.system.config.people.iter().map(|person| person.name).collect();
    guests.sort();
    guests.insert(0, NO_GUEST);
    [
        ui.field("location", &event.location, |cx, text| cx.draft.event.location = text).input("Location"),
        ui.choice("guest", &guests, event.guest.unwrap_or(NO_GUEST), |cx, name| {
            cx.draft.event.guest = (name != NO_GUEST).then_some(name);
        })
        .value_row(Row::new(ui.word(["Guest", "Invite"])).icon("people")),
        ui.choice("reminder", &REMINDERS, event.reminder, |cx, reminder| cx.draft.event.reminder = reminder)
            .value_row(Row::new("Reminder").icon("notifications")),
        ui.choice("calendar", &CALENDARS, event.calendar, |cx, calendar| cx.draft.event.calendar = calendar)
            .value_row(Row::new("Calendar").icon("date_range")),
        ui.section("Color"),
        ui.choice("colour", &COLOURS, event.colour, |cx, colour| cx.draft.event.colour = colour).swatches(),
        ui.field("description", &event.description, |cx, text| cx.draft.event.description = text).input("Description"),
    ]
}
