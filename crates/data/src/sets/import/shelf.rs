//! The folder that an import writes. A file appears whole or not at all, and no other input's file is replaced.

use std::collections::{BTreeMap, HashMap};
use std::fs::{self, File, TryLockError};
use std::io::{Read, Write};
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::Converted;
use crate::sets::{Error, Part};

/// One line for each input that was read to its end. It only saves time: without it, all is compared again.
pub const JOURNAL: &str = ".imports.jsonl";
const VERSION: u32 = 1;

pub struct Shelf {
    folder: PathBuf,
    /// Locked while a name is chosen, too.
    journal: Mutex<File>,
    /// The last line for each input.
    earlier: HashMap<String, Line>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Line {
    version: u32,
    input: String,
    /// Changes when the input does.
    stamp: String,
    /// False if a record was skipped. The input is then read again, so that every run reports it.
    is_whole: bool,
    /// The steps of each episode, by its path in the set.
    files: BTreeMap<String, usize>,
}

/// The work on one input.
pub struct Entry<'a> {
    shelf: &'a Shelf,
    earlier: Option<&'a Line>,
    line: Line,
}

#[derive(PartialEq)]
pub enum Stored {
    Now,
    Already,
}

impl Shelf {
    pub fn open(folder: &Path) -> Result<Self, Error> {
        let (path, mut bytes) = (folder.join(JOURNAL), Vec::new());
        fs::create_dir_all(folder).map_err(Error::writing(folder))?;
        let mut journal =
            File::options().create(true).read(true).append(true).open(&path).map_err(Error::writing(&path))?;
        if let Err(TryLockError::WouldBlock) = journal.try_lock() {
            return Err(Error::unfit(folder, "is being written by another import"));
        }
        journal.read_to_end(&mut bytes).map_err(Error::reading(&path))?;
        // The last line may have been cut off.
        let lines = bytes.split(|&byte| byte == b'\n').filter_map(|line| serde_json::from_slice::<Line>(line).ok());
        let earlier = lines.filter(|line| line.version == VERSION).map(|line| (line.input.clone(), line)).collect();
        Ok(Self { folder: folder.to_owned(), journal: Mutex::new(journal), earlier })
    }

    /// `settings` stands for whatever else decides what becomes of the input.
    pub fn entry(&self, input: &Path, settings: Option<u32>) -> Entry<'_> {
        let state = input.metadata().ok().map(|file| {
            let changed = file.modified().ok().and_then(|time| time.duration_since(SystemTime::UNIX_EPOCH).ok());
            format!("{} {} {}", file.len(), changed.unwrap_or_default().as_nanos(), settings.unwrap_or(0))
        });
        let input = input.canonicalize().unwrap_or_else(|_| input.to_owned()).to_string_lossy().into_owned();
        let line =
            Line { version: VERSION, input, stamp: state.unwrap_or_default(), is_whole: false, files: BTreeMap::new() };
        Entry { shelf: self, earlier: self.earlier.get(&line.input), line }
    }

    fn lock(&self) -> MutexGuard<'_, File> {
        self.journal.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Entry<'_> {
    /// Its episodes and steps, if an earlier import has stored them all.
    pub fn done(&self) -> Option<(usize, usize)> {
        let Line { files, .. } = self.earlier.filter(|it| it.is_whole && it.stamp == self.line.stamp)?;
        files.keys().all(|file| self.shelf.folder.join(file).exists()).then(|| (files.len(), files.values().sum()))
    }

    /// Another episode of the same name gets a number after it.
    pub fn store(&mut self, Converted { name, part, bytes, steps }: &Converted) -> Result<Stored, Error> {
        let (set, _naming) = (&self.shelf.folder, self.shelf.lock());
        let holds_it = |path: &Path| {
            path.metadata().is_ok_and(|file| file.len() == bytes.len() as u64)
                && fs::read(path).is_ok_and(|it| it == *bytes)
        };
        let file_in = |part: Part, number: usize| {
            let file = if number == 1 { format!("{name}.zip") } else { format!("{name}-{number}.zip") };
            Path::new(part.name()).join(file).to_string_lossy().into_owned()
        };
        let mut files = (1..).map(|number| file_in(*part, number));
        let is_usable = |file: &String| !set.join(file).exists() || holds_it(&set.join(file));
        let file = files.find(is_usable).expect("the numbers do not end");
        let path = set.join(&file);
        let stored = if path.exists() { Stored::Already } else { Stored::Now };
        if stored == Stored::Now {
            let partial = set.join(".partial");
            let write = || {
                fs::create_dir_all(set.join(part.name()))?;
                fs::write(&partial, bytes)?;
                fs::rename(&partial, &path)
            };
            write().map_err(Error::writing(&path))?;
        }
        // An import without the splits has left it where it would be trained on.
        let unsorted = set.join(file_in(Part::Unassigned, 1));
        if *part != Part::Unassigned && holds_it(&unsorted) {
            fs::remove_file(&unsorted).map_err(Error::writing(&unsorted))?;
        }
        self.line.files.insert(file, *steps);
        Ok(stored)
    }

    /// `is_whole` says that no record was skipped.
    pub fn close(self, is_whole: bool) -> Result<(), Error> {
        // What was kept of a damaged input has been stored again, with its rest.
        let mended = self.earlier.filter(|earlier| is_whole && !earlier.is_whole);
        for file in mended.iter().flat_map(|it| it.files.keys()).filter(|file| self.is_superseded(file)) {
            drop(fs::remove_file(self.shelf.folder.join(file)));
        }
        let line = serde_json::to_string(&Line { is_whole, ..self.line }).expect("a line is plain data");
        // The line break comes first, to end a line that was cut off.
        self.shelf
            .lock()
            .write_all(format!("\n{line}").as_bytes())
            .map_err(Error::writing(&self.shelf.folder.join(JOURNAL)))
    }

    /// Whether no input stands for this file of the set any more.
    fn is_superseded(&self, file: &str) -> bool {
        let others = self.shelf.earlier.values().filter(|other| other.input != self.line.input);
        let is_inside = Path::new(file).components().all(|part| matches!(part, Component::Normal(_)));
        is_inside && others.chain([&self.line]).all(|line| !line.files.contains_key(file))
    }
}
