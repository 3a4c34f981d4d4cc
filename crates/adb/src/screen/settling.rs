//! The rule for when a screen that is polled has settled. It counts pauses, since the driver has no clock.

use tapwright_agent::{Observation, Screenshot};
use tapwright_screen::{Dump, Element};

use super::windows::SYSTEM_UI;
use crate::change::differing_share;

const THUMBNAIL_SIDE: u32 = 160;
/// A caret, the clock or a small spinner changes less than this share of a thumbnail.
const TOLERANCE: f64 = 0.005;

/// What is compared of two readings.
pub enum Look {
    /// Without the status bar, whose clock and traffic meter change by themselves.
    Elements(Vec<Element>),
    Pixels(Screenshot),
    /// No app has a window, as for a moment between two of them. This is like no other look.
    Nothing,
}

impl Look {
    pub fn of_dump(dump: &Dump) -> Self {
        let (elements, package) = (dump.app_elements(), Observation::new(dump.clone(), None).foreground_app().package);
        if elements.is_empty() && package.as_deref() == Some(SYSTEM_UI) {
            Self::Nothing
        } else {
            Self::Elements(elements)
        }
    }

    pub fn of_screenshot(screenshot: &Screenshot) -> Self {
        Self::Pixels(screenshot.downscaled(THUMBNAIL_SIDE))
    }

    fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Elements(a), Self::Elements(b)) => a == b,
            (Self::Pixels(a), Self::Pixels(b)) => {
                a.size() == b.size() && differing_share(a, b, a.size().to_rect()) <= TOLERANCE
            }
            _ => false,
        }
    }
}

/// How often a screen is read.
#[derive(Clone, Copy)]
pub struct Pace {
    pause_seconds: f32,
    /// The screen has settled when it has stayed the same over this many pauses.
    still_pauses: u32,
    /// A video or a stopwatch never settles.
    most_pauses: u32,
}

impl Pace {
    /// Half a second is also what UI Automator takes for idle.
    pub const DUMPS: Self = Self { pause_seconds: 0.25, still_pauses: 2, most_pauses: 16 };
    /// A screenshot itself takes some tenths of a second.
    pub const SCREENSHOTS: Self = Self { pause_seconds: 0.4, still_pauses: 1, most_pauses: 6 };

    /// The start of a command line.
    pub fn pause(self) -> String {
        format!("sleep {}; ", self.pause_seconds)
    }
}

pub struct Settling {
    pace: Pace,
    /// The screen before the action.
    before: Option<Look>,
    /// Whether there was no action, and no change has been seen.
    is_at_rest: bool,
    latest: Look,
    pauses: u32,
    still_pauses: u32,
}

impl Settling {
    pub fn new(pace: Pace, before: Option<Look>, is_at_rest: bool, first: Look) -> Self {
        let is_at_rest = is_at_rest && before.as_ref().is_some_and(|before| before.is_like(&first));
        Self { pace, before, is_at_rest, latest: first, pauses: 0, still_pauses: 0 }
    }

    /// What the command line of the next reading starts with.
    pub fn pause(&self) -> String {
        if self.is_at_rest { String::new() } else { self.pace.pause() }
    }

    pub fn add(&mut self, look: Look) {
        let is_same = look.is_like(&self.latest);
        self.still_pauses = if is_same { self.still_pauses + 1 } else { 0 };
        self.is_at_rest &= is_same;
        self.pauses += 1;
        self.latest = look;
    }

    pub fn may_end_next(&self) -> bool {
        self.still_pauses + 1 >= self.needed_pauses() || self.pauses + 1 >= self.pace.most_pauses
    }

    pub fn is_still(&self) -> bool {
        self.still_pauses >= self.needed_pauses()
    }

    pub fn is_over(&self) -> bool {
        self.is_still() || self.pauses >= self.pace.most_pauses
    }

    pub fn into_latest(self) -> Look {
        self.latest
    }

    fn needed_pauses(&self) -> u32 {
        match &self.before {
            _ if self.is_at_rest => 1,
            // The app may not have reacted yet.
            Some(before) if before.is_like(&self.latest) => 2 * self.pace.still_pauses,
            _ => self.pace.still_pauses,
        }
    }
}
