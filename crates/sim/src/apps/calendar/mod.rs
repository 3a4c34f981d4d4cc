//! A calendar, with a schedule, a month view and an editor full of pickers.

mod agenda;
mod editor;
mod entries;
mod event;
mod examples;
mod model;
mod month;
pub mod tasks;

pub use tasks::TEMPLATES;

pub use event::Event;
pub use model::Calendar;
use model::{Draft, Page};

use super::prelude::*;
use crate::os::Entry;

impl App for Calendar {
    type Page = Page;
    type Draft = Draft;

    fn page(&self, page: &Page, ui: &Ui<Self>) -> Option<Scaffold> {
        Some(match *page {
            Page::Schedule => agenda::schedule(self, ui),
            Page::Month => month::page(self, ui),
            Page::Day(date) => agenda::day(self, date, ui),
            Page::Search => agenda::search(self, ui),
            Page::Details(id) => editor::details(id, self.events.get(id)?, ui),
            Page::Editor(id) => editor::form(id, ui),
        })
    }

    fn entries(&self) -> Vec<Entry> {
        entries::of(self)
    }
}

impl CodedApp for Calendar {
    const INFO: AppInfo = AppInfo {
        name: "Daymere Calendar",
        package: "com.daymere.calendar",
        icon: "event",
        hue: 190.0,
        toolkit: Toolkit::Views,
        held_out: false,
    };

    fn new(rng: &Rng, config: &DeviceConfig) -> Self {
        Self { events: examples::events(rng, config) }
    }
}

impl Guided for Calendar {
    fn route(&self, to: &Page, guide: &Guide<Self>) -> Plan {
        match *to {
            Page::Schedule => DONE,
            Page::Month => guide.press_on(Page::Schedule, "month"),
            Page::Search => guide.press_on(Page::Schedule, "search"),
            Page::Editor(None) => guide.press_on(Page::Schedule, "add"),
            Page::Day(date) => {
                guide.go(Page::Month)?;
                if date.first_of_month() != guide.draft.month {
                    return guide.press(if date < guide.draft.month { "previous" } else { "next" });
                }
                guide.press(("day", date.day() as usize))
            }
            Page::Details(id) => {
                let Some(event) = self.events.get(id) else { return guide.give_up() };
                guide.press_on(Page::Schedule, agenda::key("event", id, event.date))
            }
            Page::Editor(Some(id)) => guide.press_on(Page::Details(id), "edit"),
        }
    }

    fn reconcile(&self, wanted: &Self, guide: &Guide<Self>) -> Plan {
        match self.events.change(&wanted.events) {
            None => DONE,
            Some(Change::Add(event)) => fill_in(None, event, guide),
            Some(Change::Edit(id, event)) => fill_in(Some(id), event, guide),
            Some(Change::Remove(id)) => guide.press_on(Page::Details(id), "delete"),
        }
    }
}

fn fill_in(id: Option<Id>, event: &Event, guide: &Guide<Calendar>) -> Plan {
    guide.go(Page::Editor(id))?;
    guide.set("title", &event.title)?;
    guide.set("date", event.date)?;
    // The end moves with the start, so the start comes first.
    guide.set("start", event.start)?;
    guide.set("end", event.end())?;
    guide.set("repeat", event.repeat.is_some())?;
    if let Some(frequency) = event.repeat {
        guide.set("frequency", frequency)?;
    }
    guide.set("location", &event.location)?;
    guide.set("guest", event.guest.unwrap_or(editor::NO_GUEST))?;
    guide.set("reminder", event.reminder)?;
    guide.set("calendar", event.calendar)?;
    guide.set("colour", event.colour)?;
    guide.set("description", &event.description)?;
    guide.press("save")
}
