//! One file, and how lists show it.

use crate::apps::prelude::*;
use crate::os::dates::Date;

#[derive(Clone, Debug, PartialEq)]
pub struct File {
    pub name: String,
    /// A file in the trash keeps its folder, to go back there.
    pub folder: String,
    pub kilobytes: u32,
    pub modified: Date,
    pub is_trashed: bool,
}

impl File {
    pub fn extension(&self) -> &str {
        self.name.rsplit_once('.').map_or("", |(_, extension)| extension)
    }

    /// What it is called, and its icon.
    pub fn kind(&self) -> (&'static str, &'static str) {
        match self.extension() {
            "pdf" => ("PDF document", "picture_as_pdf"),
            "docx" | "txt" => ("Text document", "description"),
            "xlsx" => ("Spreadsheet", "grid_on"),
            "jpg" | "png" => ("Image", "image"),
            "mp3" => ("Audio", "audiotrack"),
            "mp4" => ("Video", "movie"),
            "zip" => ("Archive", "archive"),
            _ => ("File", "insert_drive_file"),
        }
    }

    pub fn size_label(&self) -> String {
        match self.kilobytes {
            kilobytes @ ..1000 => format!("{kilobytes} KB"),
            kilobytes => format!("{}.{} MB", kilobytes / 1000, kilobytes / 100 % 10),
        }
    }

    pub fn date_label(&self) -> String {
        self.modified.strftime("%b %-d, %Y").to_string()
    }

    pub fn row(&self) -> Row {
        Row::new(&self.name).summary(format!("{} · {}", self.size_label(), self.date_label())).icon(self.kind().1)
    }
}
