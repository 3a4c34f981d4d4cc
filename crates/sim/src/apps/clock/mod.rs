//! A clock, with tabs for alarms, the time in other cities, and timers.

mod alarms;
mod entries;
mod model;
mod settings;
mod tabs;
pub mod tasks;

pub use tasks::TEMPLATES;
mod timers;
mod world;

pub use model::{Alarm, Clock};
use model::{CITIES, Draft, Page, Settings};

use super::prelude::*;
use crate::os::Entry;

impl App for Clock {
    type Page = Page;
    type Draft = Draft;

    fn page(&self, page: &Page, ui: &Ui<Self>) -> Option<Scaffold> {
        Some(match *page {
            Page::Alarms => alarms::list(self, ui),
            Page::World => world::list(self, ui),
            Page::Timers => timers::list(self, ui),
            Page::Editor(id) => alarms::editor(id, ui),
            Page::AddCity => world::search(self, ui),
            Page::Keypad => timers::keypad(ui),
            Page::Settings => self.settings.page(ui),
        })
    }

    fn entries(&self) -> Vec<Entry> {
        entries::of(self)
    }
}

impl CodedApp for Clock {
    const INFO: AppInfo = AppInfo {
        name: "Tickwell Clock",
        package: "com.tickwell.clock",
        icon: "alarm",
        hue: 265.0,
        toolkit: Toolkit::Compose,
        held_out: false,
    };

    fn new(rng: &Rng, _: &DeviceConfig) -> Self {
        Self {
            alarms: alarms::examples(rng),
            cities: rng.sample(&CITIES, 5..=9).into_iter().collect(),
            timers: timers::examples(rng),
            settings: Settings::new(rng),
        }
    }
}

impl Guided for Clock {
    fn route(&self, to: &Page, guide: &Guide<Self>) -> Plan {
        let add_from = |tab| {
            tabs::go(tab, guide)?;
            guide.press("add")
        };
        match *to {
            Page::Alarms | Page::World | Page::Timers => tabs::go(*to, guide),
            Page::Editor(None) => add_from(Page::Alarms),
            Page::AddCity => add_from(Page::World),
            Page::Keypad => add_from(Page::Timers),
            Page::Editor(Some(id)) => {
                tabs::go(Page::Alarms, guide)?;
                guide.press(("alarm", id))
            }
            Page::Settings => {
                tabs::go_to_any(guide)?;
                guide.press("settings")
            }
        }
    }

    fn reconcile(&self, wanted: &Self, guide: &Guide<Self>) -> Plan {
        alarms::reconcile(&self.alarms, &wanted.alarms, guide)?;
        world::reconcile(&self.cities, &wanted.cities, guide)?;
        timers::reconcile(&self.timers, &wanted.timers, guide)?;
        self.settings.reconcile(&wanted.settings, guide)
    }
}
