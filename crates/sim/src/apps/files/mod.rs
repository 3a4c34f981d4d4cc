//! A file manager. A long press selects files, which can then be renamed, moved or put in the trash.

mod examples;
mod expert;
mod file;
mod folder;
mod pages;
mod tasks;

use std::collections::BTreeSet;

use file::File;

use super::prelude::*;

#[derive(Clone, Debug, PartialEq)]
pub struct Files {
    /// Paths, such as `Documents/Work`.
    folders: BTreeSet<String>,
    files: Records<File>,
}

impl Files {
    /// The folders right inside `path`, each with its place among all folders. The top has the empty path.
    fn folders_in(&self, path: &str) -> impl Iterator<Item = (usize, &String)> {
        self.folders.iter().enumerate().filter(move |(_, folder)| split(folder).0 == path)
    }

    /// By name.
    fn files_in(&self, path: &str) -> Vec<(Id, &File)> {
        let mut files = self.files.sorted_by(|file| file.name.to_lowercase());
        files.retain(|(_, file)| file.folder == path && !file.is_trashed);
        files
    }
}

/// A folder's parent, and its own name.
fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Page {
    #[default]
    Home,
    /// The order is not saved, so that sorting to find something does no damage. It is `None` until one is chosen.
    Folder {
        path: String,
        order: Option<&'static str>,
    },
    Details(Id),
    /// Asks where the selected files should go.
    Destination,
    Trash,
}

impl Page {
    fn folder(path: &str) -> Self {
        if path.is_empty() { Self::Home } else { Self::Folder { path: path.to_owned(), order: None } }
    }
}

#[derive(Clone, Default)]
pub struct Draft {
    query: String,
    selected: Vec<Id>,
    destination: String,
}

impl App for Files {
    const INFO: AppInfo = AppInfo {
        name: "Stowfold Files",
        package: "com.stowfold.files",
        icon: "folder",
        hue: 150.0,
        toolkit: Toolkit::Views,
        held_out: false,
    };
    const TEMPLATES: &[Template] = tasks::TEMPLATES;

    type Page = Page;
    type Draft = Draft;

    fn new(rng: &Rng, around: &Surroundings) -> Self {
        let folders = examples::FOLDERS.iter().map(|(path, _)| (*path).to_owned()).collect();
        Self { folders, files: examples::files(rng, around.today) }
    }

    fn page(&self, page: &Page, ui: &Ui<Self>) -> Option<Scaffold> {
        Some(match page {
            Page::Home => pages::home(self, ui),
            Page::Folder { path, order } => folder::page(self, self.folders.get(path)?, *order, ui),
            Page::Details(id) => pages::details(self.files.get(*id)?, ui),
            Page::Destination => pages::destination(self, ui),
            Page::Trash => pages::trash(self, ui),
        })
    }

    fn route(&self, to: &Page, guide: &Guide<Self>) -> Plan {
        expert::route(self, to, guide)
    }

    fn reconcile(&self, wanted: &Self, guide: &Guide<Self>) -> Plan {
        expert::reconcile(self, wanted, guide)
    }

    fn fulfils(page: &Page, wanted: &Page) -> bool {
        match (page, wanted) {
            (Page::Folder { path, .. }, Page::Folder { path: wanted, order: None }) => path == wanted,
            _ => page == wanted,
        }
    }
}
