//! The apps. Each has its data (`model`), its pages, its part of the expert, and its tasks; `docs/coded-apps.md` says how
//! to add one.

mod across;
mod calendar;
mod clock;
mod contacts;
mod expenses;
mod files;
mod hotels;
mod launcher;
mod maps;
mod messages;
mod notes;
mod settings;
mod shop;
mod todo;

pub use across::ACROSS;
pub use launcher::Launcher;
use tapwright_agent::Language;

use crate::os::{AppInfo, CodedApp, DeviceConfig, Process, System};
use crate::tasks::Template;

/// The launcher comes first.
pub const ALL: &[Package] = &[
    package::<launcher::Launcher>(),
    package::<contacts::Contacts>(),
    package::<messages::Messages>(),
    package::<notes::Notes>(),
    package::<settings::Settings>(),
    package::<calendar::Calendar>(),
    package::<clock::Clock>(),
    package::<files::Files>(),
    package::<shop::Shop>(),
    package::<hotels::Hotels>(),
    package::<maps::Maps>(),
    package::<expenses::Expenses>(),
    package::<todo::Todo>(),
];

/// An app that is not installed yet.
pub struct Package {
    pub info: AppInfo,
    pub templates: &'static [Template],
    pub install: fn(u64, &DeviceConfig) -> Process,
}

const fn package<A: CodedApp>() -> Package {
    Package { info: A::INFO, templates: A::TEMPLATES, install: Process::install::<A> }
}

/// A phone at its home screen.
pub fn boot(seed: u64, with_held_out_apps: bool) -> System {
    let config = DeviceConfig::new(seed, Language::En);
    let apps = ALL.iter().filter(|app| with_held_out_apps || !app.info.held_out);
    System::new(seed, apps.map(|app| (app.install)(seed, &config)).collect(), config)
}

/// What every app needs.
mod prelude {
    pub use crate::expert::{DONE, Guide, Plan};
    pub use crate::kit::{Toolkit, View};
    pub use crate::os::{App, AppInfo, Change, CodedApp, DeviceConfig, Id, Records};
    pub use crate::rng::Rng;
    pub use crate::tasks::{Answer, Draw, Template};
    pub use crate::ui::{Row, Scaffold, Ui};
}
