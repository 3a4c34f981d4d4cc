//! The app's data, its pages and its unsaved state.

use std::collections::BTreeSet;

use super::file::File;
use crate::apps::prelude::*;

#[derive(Clone, Debug, PartialEq)]
pub struct Files {
    /// Paths, such as `Documents/Work`.
    pub folders: BTreeSet<String>,
    pub files: Records<File>,
}

impl Files {
    /// The folders right inside `path`, each with its place among all folders. The top has the empty path.
    pub fn folders_in(&self, path: &str) -> impl Iterator<Item = (usize, &String)> {
        self.folders.iter().enumerate().filter(move |(_, folder)| split(folder).0 == path)
    }

    /// By name.
    pub fn files_in(&self, path: &str) -> Vec<(Id, &File)> {
        let mut files = self.files.sorted_by(|file| file.name.to_lowercase());
        files.retain(|(_, file)| file.folder == path && !file.is_trashed);
        files
    }
}

/// A folder's parent, and its own name.
pub fn split(path: &str) -> (&str, &str) {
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
    pub fn folder(path: &str) -> Self {
        if path.is_empty() { Self::Home } else { Self::Folder { path: path.to_owned(), order: None } }
    }
}

#[derive(Clone, Default)]
pub struct Draft {
    pub query: String,
    pub selected: Vec<Id>,
    pub destination: String,
}
