//! One event, and the days on which it falls.

use jiff::ToSpan;

use crate::os::dates::{Date, Time};

pub const DAILY: &str = "Daily";
pub const WEEKLY: &str = "Weekly";
pub const MONTHLY: &str = "Monthly";
pub const FREQUENCIES: [&str; 4] = [DAILY, WEEKLY, MONTHLY, "Yearly"];
pub const REMINDERS: [&str; 6] =
    ["None", "5 minutes before", "10 minutes before", "30 minutes before", "1 hour before", "1 day before"];
pub const CALENDARS: [&str; 4] = ["Personal", "Work", "Family", "Hobbies"];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Event {
    pub title: String,
    /// The first day, if it repeats.
    pub date: Date,
    /// A multiple of five minutes, or the dial cannot set it.
    pub start: Time,
    /// How long it lasts.
    pub minutes: i32,
    /// One of [`FREQUENCIES`].
    pub repeat: Option<&'static str>,
    pub location: String,
    /// The name of someone in the owner's circle.
    pub guest: Option<&'static str>,
    pub reminder: &'static str,
    pub calendar: &'static str,
    pub colour: &'static str,
    pub description: String,
}

impl Event {
    /// What the editor saves when nothing else is touched: one hour, once.
    pub fn new(title: impl Into<String>, date: Date, start: Time) -> Self {
        Self {
            title: title.into(),
            date,
            start,
            minutes: 60,
            reminder: REMINDERS[0],
            calendar: CALENDARS[0],
            colour: "blue",
            ..Self::default()
        }
    }

    pub fn end(&self) -> Time {
        self.start.wrapping_add(self.minutes.minutes())
    }

    /// An end before the start lies on the next day.
    pub fn set_end(&mut self, end: Time) {
        let since_midnight = |time: Time| i32::from(time.hour()) * 60 + i32::from(time.minute());
        self.minutes = (since_midnight(end) - since_midnight(self.start)).rem_euclid(24 * 60);
    }

    pub(super) fn heading(&self) -> &str {
        if self.title.trim().is_empty() { "(No title)" } else { &self.title }
    }

    pub(super) fn falls_on(&self, date: Date) -> bool {
        let first = self.date;
        match self.repeat {
            _ if date < first => false,
            None => date == first,
            Some(DAILY) => true,
            Some(WEEKLY) => date.weekday() == first.weekday(),
            Some(MONTHLY) => date.day() == first.day(),
            Some(_) => (date.month(), date.day()) == (first.month(), first.day()),
        }
    }
}
