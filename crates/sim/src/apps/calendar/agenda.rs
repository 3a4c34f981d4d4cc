//! The pages that list events.

use std::collections::BTreeSet;

use super::Event;
use super::model::{Calendar, Page};
use crate::apps::prelude::*;
use crate::kit::Length;
use crate::os::dates::{self, Date, time};
use crate::ui::{Key, colour};

/// The schedule shows this many days in full, and beyond them only those on which an event first falls.
pub const DAYS_AHEAD: i32 = 28;

/// A repeating event has a row on many days, and each row needs keys of its own.
pub fn key(name: &'static str, id: Id, date: Date) -> Key {
    let day = date.year().rem_euclid(100) as usize * 366 + date.day_of_year() as usize;
    (name, day * 1000 + id.0 as usize).into()
}

pub fn schedule(app: &Calendar, ui: &Ui<Calendar>) -> Scaffold {
    let coming = (0..DAYS_AHEAD).map(|days| dates::after(ui.today, days));
    let days: BTreeSet<Date> = coming.chain(app.events.values().map(|event| event.date)).collect();
    let group = |date: Date| {
        let rows = rows_of(app, date, ui);
        let caption = (!rows.is_empty() || date == ui.today).then(|| ui.section(&caption(date, ui.today)));
        let nothing = (rows.is_empty() && date == ui.today).then(|| ui.theme.inset(ui.theme.note("Nothing planned")));
        caption.into_iter().chain(nothing).chain(rows)
    };
    let search = ui.press("search", |cx| {
        cx.draft.query.clear();
        cx.open(Page::Search);
        cx.focus("query");
    });
    let month = ui.press("month", |cx| {
        cx.draft.month = cx.today.first_of_month();
        cx.open(Page::Month);
    });
    let refresh = ui.press("refresh", |cx| cx.toast("Your calendars are up to date"));
    Scaffold::new(ui.word(["Schedule", "Agenda", "Upcoming"]), ui.list("schedule", days.into_iter().flat_map(group)))
        .action(search.icon("search", "Search events"))
        .action(month.icon("date_range", ui.word(["Month view", "Show month"])))
        .action(ui.overflow([refresh.item("Refresh")]))
        .fab(add_button(ui.today, ui))
}

pub fn day(app: &Calendar, date: Date, ui: &Ui<Calendar>) -> Scaffold {
    let rows = rows_of(app, date, ui);
    let nothing = rows.is_empty().then(|| ui.empty("event_available", "No events on this day"));
    Scaffold::new(date.strftime("%A, %B %-d").to_string(), ui.list("day_list", rows.into_iter().chain(nothing)))
        .fab(add_button(date, ui))
}

pub fn search(app: &Calendar, ui: &Ui<Calendar>) -> Scaffold {
    let query = ui.draft.query.trim().to_lowercase();
    let mut events = app.events.sorted_by(|event| (event.date, event.start));
    events.retain(|(_, event)| [&event.title, &event.location].iter().any(|it| it.to_lowercase().contains(&query)));
    let nothing = events.is_empty().then(|| ui.empty("search", "No events found"));
    let result = |(id, event): (Id, &Event)| {
        let when = format!("{}, {}", dates::day_label(event.date), dates::time_label(event.start));
        ui.link(("event", id), Page::Details(id)).row(Row::new(event.heading()).summary(when).icon("event"))
    };
    Scaffold::new("Search", ui.list("results", events.into_iter().map(result).chain(nothing)))
        .header(ui.field("query", &ui.draft.query, |cx, text| cx.draft.query = text).search_box("Search events"))
}

/// Starts an event on `date`, at the next full hour.
pub fn add_button(date: Date, ui: &Ui<Calendar>) -> View {
    let add = ui.press("add", move |cx| {
        cx.draft.event = Event::new("", date, time((cx.now.hour() + 1) % 24, 0, 0, 0));
        cx.open(Page::Editor(None));
    });
    add.fab("add", ui.word(["Create event", "New event", "Add event"]))
}

fn caption(date: Date, today: Date) -> String {
    let label = date.strftime("%A, %B %-d").to_string();
    match date {
        _ if date == today => format!("Today · {label}"),
        _ if date == dates::after(today, 1) => format!("Tomorrow · {label}"),
        _ => label,
    }
}

fn rows_of(app: &Calendar, date: Date, ui: &Ui<Calendar>) -> Vec<View> {
    let theme = &ui.theme;
    let row = |(id, event): (Id, &Event)| {
        let hours = format!("{} – {}", dates::time_label(event.start), dates::time_label(event.end()));
        let title = ui.fact(key("event_title", id, date), theme.text(event.heading()).max_lines(1));
        let texts = View::column([title, theme.note(&hours).id("event_time")]).wide();
        let stripe = View::shape(Length::Dp(5.0), Length::Dp(38.0)).fill(colour(event.colour)).round();
        let repeats = event.repeat.map(|_| theme.icon("repeat", theme.faint_ink).described("Repeating event"));
        let row = View::row([stripe, texts].into_iter().chain(repeats)).wide().gap(12.0).padding(theme.margin, 7.0);
        ui.link(key("event", id, date), Page::Details(id)).on(row)
    };
    app.on(date).into_iter().map(row).collect()
}
