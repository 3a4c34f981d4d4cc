//! Reads dumps from files, folders and standard input, for every command.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use tapwright_screen::{Dump, Error, MAX_BYTES, Size};
use walkdir::WalkDir;

use crate::files::read_if_small;

const DUMP_EXTENSIONS: [&str; 2] = ["xml", "uix"];
/// Saved terminal text, WebDriver replies and other tools' hierarchies have these, but so do notes and metadata.
const OTHER_EXTENSIONS: [&str; 3] = ["txt", "log", "json"];

/// Reads the dump at `path`, or on standard input for `-`. Errors name the path; the caller reports the warnings.
pub fn read_dump(path: &Path, screen: Option<Size>) -> Result<Dump> {
    let dump = Dump::from_bytes(&read_bytes(path)?).with_context(|| display_name(path))?;
    Ok(match screen {
        Some(screen) => dump.with_screen(screen),
        None => dump,
    })
}

/// Reads one byte past the limit at most, so that an endless input is refused quickly.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let read = || -> Result<Vec<u8>> {
        if !is_stdin(path) {
            return Ok(read_if_small(path)?.ok_or(Error::TooLarge)?);
        }
        let mut bytes = Vec::new();
        io::stdin().lock().take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        Ok(bytes)
    };
    read().with_context(|| display_name(path))
}

/// A text file as editors save it: UTF-8, or UTF-16 with a byte order mark, and with either kind of line end.
pub fn read_text(path: &Path) -> Result<String> {
    let bytes = read_bytes(path)?;
    let (text, _, is_damaged) = encoding_rs::UTF_8.decode(&bytes);
    ensure!(!is_damaged, "{} is not UTF-8; save it as that", display_name(path));
    Ok(text.replace("\r\n", "\n"))
}

pub fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// How messages name an input.
pub fn display_name(path: &Path) -> String {
    if is_stdin(path) { "standard input".to_owned() } else { path.display().to_string() }
}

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
