//! What the seed decides about a phone besides its apps' data.

use jiff::civil::date;
use tapwright_agent::Language;
use tapwright_screen::Size;

use super::dates::{Date, Time, time};
use super::{Person, dates};
use crate::kit::{Display, Theme};
use crate::rng::{Rng, derive_seed};

/// The hardware, the day and the owner's circle. None of it changes during an episode.
#[derive(Clone)]
pub struct DeviceConfig {
    pub today: Date,
    pub now: Time,
    pub people: Vec<Person>,
    pub display: Display,
    /// Three keys rather than gestures.
    pub navigation_keys: bool,
    /// Whether dumps have the `hint` attribute of recent versions of Android.
    pub hints: bool,
    /// Decides themes, wording and the order of items.
    pub style: u64,
    /// Of the interface.
    pub language: Language,
}

/// Pixels across and down, and pixels per dp: from 360 × 640 to 427 × 952 dp.
const SCREENS: [(u32, u32, f32); 8] = [
    (1080, 2400, 2.625),
    (1080, 2400, 2.75),
    (1080, 2340, 3.0),
    (1080, 1920, 2.625),
    (1280, 2856, 3.0),
    (1440, 3120, 3.5),
    (720, 1600, 2.0),
    (720, 1280, 2.0),
];

impl DeviceConfig {
    pub fn new(seed: u64, language: Language) -> Self {
        let rng = &Rng::new(derive_seed(seed, "surroundings"));
        let (width, height, density) = rng.pick(&SCREENS);
        Self {
            today: dates::after(date(2026, 1, 1), rng.randint(0..=729) as i32),
            now: time(rng.randint(8..=20) as i8, rng.randint(0..=59) as i8, 0, 0),
            people: Person::circle(rng),
            display: Display { size: Size { width, height }, density, right_to_left: false },
            navigation_keys: rng.bernoulli(0.4),
            hints: rng.bernoulli(0.5),
            style: rng.next_seed(),
            language,
        }
    }

    pub fn theme(&self, package: &str, hue: f32, dark: bool) -> Theme {
        Theme::branded(&Rng::new(derive_seed(self.style, package)), hue, dark)
    }
}
