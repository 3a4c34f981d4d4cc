//! Finds the dumps among the files and folders that were named.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use tapwright_engine::files::is_stdin;
use walkdir::WalkDir;

const DUMP_EXTENSIONS: [&str; 2] = ["xml", "uix"];
/// Saved terminal text, WebDriver replies and other tools' hierarchies have these, but so do notes and metadata.
const OTHER_EXTENSIONS: [&str; 3] = ["txt", "log", "json"];

/// One file to read.
pub struct Source {
    pub path: PathBuf,
    /// Its path below the folder that was named, or else its file name.
    pub relative: PathBuf,
    /// It was found in a folder and is of a kind that need not hold a dump.
    pub is_optional: bool,
}

/// Replaces each folder by the dumps in and below it, in the order of their names.
pub fn sources(paths: &[PathBuf]) -> Result<Vec<Source>> {
    let mut sources = Vec::new();
    for path in paths {
        if is_stdin(path) || !path.is_dir() {
            let name = path.file_name().filter(|_| !is_stdin(path)).unwrap_or("stdin".as_ref());
            sources.push(Source { path: path.clone(), relative: name.into(), is_optional: false });
            continue;
        }
        let count = sources.len();
        let is_visible =
            |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
        for entry in WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(is_visible) {
            let (found, is_optional) = match entry {
                // Opening a named pipe would wait for ever. A dead link stays, to be reported.
                Ok(entry) if entry.path().metadata().is_ok_and(|target| !target.is_file()) => continue,
                Ok(entry) if has_extension(entry.path(), &DUMP_EXTENSIONS) => (entry.into_path(), false),
                Ok(entry) if has_extension(entry.path(), &OTHER_EXTENSIONS) => (entry.into_path(), true),
                Ok(_) => continue,
                // Reading it fails again in its turn, and is reported without stopping the rest.
                Err(error) => (error.path().unwrap_or(path).to_owned(), false),
            };
            let relative = found.strip_prefix(path).unwrap_or(&found).to_owned();
            sources.push(Source { path: found, relative, is_optional });
        }
        if sources.len() == count {
            bail!(
                "{}: the folder has no .xml, .uix, .txt, .log or .json file; name other files one by one",
                path.display()
            );
        }
    }
    Ok(sources)
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|wanted| found.eq_ignore_ascii_case(wanted)))
}
