//! The app's data, its pages and its unsaved state.

use crate::apps::prelude::*;

/// A new note is in the first.
pub const NOTEBOOKS: [&str; 6] = ["Unfiled", "Personal", "Work", "Recipes", "Travel", "Ideas"];

/// The filter that lets every notebook through.
pub const ALL: &str = "All";
pub const PLAIN: &str = "grey";

#[derive(Clone, Debug, PartialEq)]
pub struct Notes {
    pub notes: Records<Note>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Note {
    pub title: String,
    pub text: String,
    pub notebook: &'static str,
    pub colour: &'static str,
    pub is_pinned: bool,
    pub folder: Folder,
}

impl Default for Note {
    fn default() -> Self {
        let [title, text] = Default::default();
        Self { title, text, notebook: NOTEBOOKS[0], colour: PLAIN, is_pinned: false, folder: Folder::Main }
    }
}

/// The list that a note is in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Folder {
    Main,
    Archive,
    Trash,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Page {
    List(Folder),
    Note(Id),
    /// `None` for a new note.
    Editor(Option<Id>),
}

impl Default for Page {
    fn default() -> Self {
        Self::List(Folder::Main)
    }
}

#[derive(Clone, Default)]
pub struct Draft {
    pub query: String,
    /// `None` shows every notebook.
    pub notebook: Option<&'static str>,
    pub note: Note,
}
