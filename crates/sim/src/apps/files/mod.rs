//! A file manager. A long press selects files, which can then be renamed, moved or put in the trash.

mod entries;
mod examples;
mod expert;
mod file;
mod folder;
mod model;
mod pages;
mod tasks;

pub use tasks::TEMPLATES;

pub use model::Files;
use model::{Draft, Page};

use super::prelude::*;
use crate::os::Entry;

impl App for Files {
    type Page = Page;
    type Draft = Draft;

    fn page(&self, page: &Page, ui: &Ui<Self>) -> Option<Scaffold> {
        Some(match page {
            Page::Home => pages::home(self, ui),
            Page::Folder { path, order } => folder::page(self, self.folders.get(path)?, *order, ui),
            Page::Details(id) => pages::details(self.files.get(*id)?, ui),
            Page::Destination => pages::destination(self, ui),
            Page::Trash => pages::trash(self, ui),
        })
    }

    fn entries(&self) -> Vec<Entry> {
        entries::of(self)
    }

    fn fulfils(page: &Page, wanted: &Page) -> bool {
        match (page, wanted) {
            (Page::Folder { path, .. }, Page::Folder { path: wanted, order: None }) => path == wanted,
            _ => page == wanted,
        }
    }
}

impl CodedApp for Files {
    const INFO: AppInfo = AppInfo {
        name: "Stowfold Files",
        package: "com.stowfold.files",
        icon: "folder",
        hue: 150.0,
        toolkit: Toolkit::Views,
        held_out: false,
    };

    fn new(rng: &Rng, config: &DeviceConfig) -> Self {
        let folders = examples::FOLDERS.iter().map(|(path, _)| (*path).to_owned()).collect();
        Self { folders, files: examples::files(rng, config.today) }
    }
}

impl Guided for Files {
    fn route(&self, to: &Page, guide: &Guide<Self>) -> Plan {
        expert::route(self, to, guide)
    }

    fn reconcile(&self, wanted: &Self, guide: &Guide<Self>) -> Plan {
        expert::reconcile(self, wanted, guide)
    }
}
