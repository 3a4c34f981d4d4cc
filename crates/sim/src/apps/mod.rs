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

use std::sync::Arc;

pub use across::ACROSS;
pub use launcher::Launcher;
use tapwright_agent::Language;

use crate::navigation::{Guided, Routes};
use crate::os::{AppInfo, DeviceConfig, Process, System};
use crate::tasks::Template;

/// The launcher comes first.
pub const ALL: &[Package] = &[
    package::<launcher::Launcher>(launcher::TEMPLATES),
    package::<contacts::Contacts>(contacts::TEMPLATES),
    package::<messages::Messages>(messages::TEMPLATES),
    package::<notes::Notes>(notes::TEMPLATES),
    package::<settings::Settings>(settings::TEMPLATES),
    package::<calendar::Calendar>(calendar::TEMPLATES),
    package::<clock::Clock>(clock::TEMPLATES),
    package::<files::Files>(files::TEMPLATES),
    package::<shop::Shop>(shop::TEMPLATES),
    package::<hotels::Hotels>(hotels::TEMPLATES),
    package::<maps::Maps>(maps::TEMPLATES),
    package::<expenses::Expenses>(expenses::TEMPLATES),
    package::<todo::Todo>(todo::TEMPLATES),
];

/// An app that is not installed yet.
pub struct Package {
    pub info: AppInfo,
    pub templates: &'static [Template],
    pub install: fn(u64, Arc<DeviceConfig>) -> Process,
    routes: Routes,
}

const fn package<A: Guided>(templates: &'static [Template]) -> Package {
    Package { info: A::INFO, templates, install: Process::install::<A>, routes: Routes::of::<A>() }
}

/// A coded app's part of the expert.
pub fn routes(process: &Process) -> &'static Routes {
    &ALL.iter().find(|app| app.info.package == process.info.package).expect("the app is a coded one").routes
}

/// A phone at its home screen.
pub fn boot(seed: u64, with_held_out_apps: bool) -> System {
    let config = DeviceConfig::new(seed, Language::En);
    let apps = ALL.iter().filter(|app| with_held_out_apps || !app.info.held_out);
    let shared = Arc::new(config.clone());
    System::new(seed, apps.map(|app| (app.install)(seed, shared.clone())).collect(), config)
}

/// What every app needs.
mod prelude {
    pub use crate::kit::{Toolkit, View};
    pub use crate::navigation::{DONE, Guide, Guided, Plan};
    pub use crate::os::{App, AppInfo, Change, CodedApp, DeviceConfig, Id, Records};
    pub use crate::rng::Rng;
    pub use crate::tasks::{Answer, Draw, Template};
    pub use crate::ui::{Row, Scaffold, Ui};
}
