//! The app's data as people would name it.

use super::Calendar;
use crate::os::Entry;
use crate::os::dates::{day_label, time_label};

pub fn of(app: &Calendar) -> Vec<Entry> {
    let events = app.events.iter().map(|(id, event)| {
        Entry::record("event", id, &event.title)
            .field("title", &event.title)
            .field("date", day_label(event.date))
            .field("start", time_label(event.start))
            .field("length", format!("{} min", event.minutes))
            .field("repeat", event.repeat.unwrap_or("no"))
            .field("location", &event.location)
            .field("guest", event.guest.unwrap_or_default())
            .field("reminder", event.reminder)
            .field("calendar", event.calendar)
            .field("color", event.colour)
            .field("description", &event.description)
    });
    events.collect()
}
