//! The app's data, its pages and its unsaved state.

use std::ops::RangeInclusive;

use jiff::ToSpan;

use crate::apps::prelude::*;
use crate::os::dates::{self, Time};

#[derive(Clone, Debug, PartialEq)]
pub struct Clock {
    pub alarms: Records<Alarm>,
    pub cities: Records<City>,
    pub timers: Records<Timer>,
    pub settings: Settings,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Page {
    #[default]
    Alarms,
    World,
    Timers,
    /// `None` for a new alarm.
    Editor(Option<Id>),
    AddCity,
    Keypad,
    Settings,
}

#[derive(Clone, Default)]
pub struct Draft {
    pub alarm: Alarm,
    pub query: String,
    /// What was typed on the keypad, without leading zeros.
    pub digits: String,
    pub timer_label: String,
}

pub const DAYS: [&str; 7] = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];
pub const WEEKDAYS: [bool; 7] = [false, true, true, true, true, true, false];
pub const WEEKENDS: [bool; 7] = [true, false, false, false, false, false, true];
pub const SOUNDS: [&str; 6] = ["Daybreak", "Birdsong", "Chimes", "Drizzle", "Marimba", "Pulse"];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Alarm {
    /// A multiple of five minutes, or the dial cannot set it.
    pub time: Time,
    pub label: String,
    /// The days on which it repeats, from Sunday on.
    pub days: [bool; 7],
    pub sound: &'static str,
    pub vibrates: bool,
    pub is_on: bool,
}

impl Alarm {
    /// What the editor saves when only the time is set.
    pub fn new(time: Time) -> Self {
        Self { time, sound: SOUNDS[0], vibrates: true, is_on: true, ..Self::default() }
    }

    pub fn days_label(&self) -> String {
        let days: Vec<_> = DAYS.iter().zip(self.days).filter(|(_, on)| *on).map(|(day, _)| &day[..3]).collect();
        match (self.days, days.len()) {
            (WEEKDAYS, _) => "Weekdays".to_owned(),
            (WEEKENDS, _) => "Weekends".to_owned(),
            (_, 0) => "Once".to_owned(),
            (_, 7) => "Every day".to_owned(),
            _ => days.join(", "),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Timer {
    pub label: String,
    pub seconds: u32,
    pub is_running: bool,
}

impl Timer {
    pub fn parts(&self) -> (u32, u32, u32) {
        (self.seconds / 3600, self.seconds / 60 % 60, self.seconds % 60)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct City {
    pub name: &'static str,
    pub hours_ahead: i8,
}

pub const fn city(name: &'static str, hours_ahead: i8) -> City {
    City { name, hours_ahead }
}

#[rustfmt::skip]
pub const CITIES: [City; 24] = [
    city("Aldermouth", 5), city("Belmara", -3), city("Calvenna", 6), city("Dorrowick", 1), city("Eskhaven", 7),
    city("Farrowgate", -2), city("Galdera", 8), city("Hallowmere", 4), city("Isenport", 9), city("Jorvale", -5),
    city("Kestrava", 11), city("Lunmouth", 2), city("Marisca", -1), city("Norhollow", 3), city("Ostrella", 10),
    city("Port Averil", -6), city("Quillon Bay", 12), city("Rivenza", 6), city("San Telvo", -4), city("Tamberly", 13),
    city("Ulvenstad", 7), city("Verrano", -3), city("Wrenmoor", 5), city("Zafirah", 9),
];

impl City {
    /// Its time, as the list shows it, when it is `now` at home.
    pub fn time_label(self, now: Time) -> String {
        dates::time_label(now.wrapping_add(i32::from(self.hours_ahead).hours()))
    }

    pub fn difference(self) -> String {
        format!("{} hr {}", self.hours_ahead.abs(), if self.hours_ahead > 0 { "ahead" } else { "behind" })
    }
}

pub const SNOOZE_MINUTES: RangeInclusive<i32> = 3..=15;
pub const SILENCES: [&str; 5] = ["1 minute", "5 minutes", "10 minutes", "20 minutes", "Never"];

#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    pub snooze_minutes: i32,
    pub silence_after: &'static str,
    pub fades_in: bool,
    pub timer_volume: i32,
    pub timer_vibrates: bool,
}
