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
    /// Decides themes and the order of items in place of `style`, on a [variant](Self::variant).
    pub variant: Option<u64>,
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
            variant: None,
        }
    }

    /// Another model of phone, with the same day, people and wording.
    pub fn variant(&self, seed: u64) -> Self {
        let rng = Rng::new(derive_seed(derive_seed(seed, "variant"), &self.style.to_string()));
        let is_other = |&(width, height, _): &(u32, u32, f32)| Size { width, height } != self.display.size;
        let (width, height, density) = rng.pick(&Vec::from_iter(SCREENS.into_iter().filter(is_other)));
        Self {
            display: Display { size: Size { width, height }, density, ..self.display },
            navigation_keys: rng.bernoulli(0.4),
            hints: rng.bernoulli(0.5),
            variant: Some(rng.next_seed()),
            ..self.clone()
        }
    }

    /// The seed of all that `style` decides but the wording.
    pub fn look(&self) -> u64 {
        self.variant.unwrap_or(self.style)
    }

    pub fn theme(&self, package: &str, hue: f32, dark: bool) -> Theme {
        let swaps_dark = self.variant.is_some_and(|seed| seed.is_multiple_of(2));
        Theme::branded(&Rng::new(derive_seed(self.look(), package)), hue, dark != swaps_dark)
    }
}
