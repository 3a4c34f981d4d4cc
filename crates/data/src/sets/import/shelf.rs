//! The folder that an import writes. A file appears whole or not at all, and no other input's file is replaced.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs::{self, File, TryLockError};
use std::io::{Cursor, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::Converted;
use crate::sets::identity::{Fingerprint, identify};
use crate::sets::listing::members_below;
use crate::sets::{Error, Part};

/// One line for each input that was read to its end. It only saves time: without it, all is compared again.
const JOURNAL: &str = ".imports.jsonl";
const VERSION: u32 = 1;

pub struct Shelf {
    folder: PathBuf,
    stock: Mutex<Stock>,
    /// The last line for each input.
    earlier: HashMap<String, Line>,
    /// The files that were there already, by whether they can be read.
    sound: HashSet<String>,
    damaged: HashSet<String>,
}

struct Stock {
    journal: File,
    /// Each one's path in the set, and its part.
    episodes: HashMap<Fingerprint, (String, Part)>,
}

#[derive(Serialize, Deserialize)]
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

        let (mut episodes, mut sound, mut damaged) = (HashMap::new(), HashSet::new(), HashSet::new());
        for member in members_below(folder)? {
            let file = member.path.strip_prefix(folder).unwrap_or(&member.path).to_string_lossy().into_owned();
            episodes.extend(member.fingerprint.map(|it| (it, (file.clone(), member.part))));
            (if member.fingerprint.is_some() { &mut sound } else { &mut damaged }).insert(file);
        }
        Ok(Self { folder: folder.to_owned(), stock: Mutex::new(Stock { journal, episodes }), earlier, sound, damaged })
    }

    /// `settings` stands for whatever else decides what becomes of the input.
    pub fn entry(&self, input: &Path, settings: Option<u32>) -> Entry<'_> {
        let stamp = input.metadata().map_or(String::new(), |file| {
            let changed = file.modified().ok().and_then(|time| time.duration_since(SystemTime::UNIX_EPOCH).ok());
            format!("{} {} {}", file.len(), changed.unwrap_or_default().as_nanos(), settings.unwrap_or(0))
        });
        let input = input.canonicalize().unwrap_or_else(|_| input.to_owned()).to_string_lossy().into_owned();
        let line = Line { version: VERSION, input, stamp, is_whole: false, files: BTreeMap::new() };
        Entry { shelf: self, earlier: self.earlier.get(&line.input), line }
    }

    fn stock(&self) -> MutexGuard<'_, Stock> {
        self.stock.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Entry<'_> {
    /// Its episodes and steps, if an earlier import has stored them all.
    pub fn done(&self) -> Option<(usize, usize)> {
        let Line { files, .. } = self.earlier.filter(|it| it.is_whole && it.stamp == self.line.stamp)?;
        files.keys().all(|file| self.shelf.sound.contains(file)).then(|| (files.len(), files.values().sum()))
    }

    /// An episode that the set has is not stored again. It only moves, and only away from being trained on.
    pub fn store(&mut self, episode: &Converted) -> Result<Stored, Error> {
        let (fingerprint, _) =
            identify(Cursor::new(&episode.bytes)).expect("it has been written or read as an episode");
        let mut stock = self.shelf.stock();
        let (file, stored) = match stock.episodes.get(&fingerprint) {
            Some((file, part)) if *part >= episode.part => (file.clone(), Stored::Already),
            _ => {
                let file = self.write(episode)?;
                let moved = stock.episodes.insert(fingerprint, (file.clone(), episode.part));
                let moved = moved.map(|(old, _)| self.shelf.folder.join(old));
                moved.iter().try_for_each(|old| fs::remove_file(old).map_err(Error::writing(old)))?;
                (file, if moved.is_some() { Stored::Already } else { Stored::Now })
            }
        };
        self.line.files.insert(file, episode.steps);
        Ok(stored)
    }

    /// Another episode of the same name gets a number after it. A damaged file of this input's is mended.
    fn write(&self, Converted { name, part, bytes, .. }: &Converted) -> Result<String, Error> {
        let set = &self.shelf.folder;
        let file_of = |number: usize| {
            let file = if number == 1 { format!("{name}.zip") } else { format!("{name}-{number}.zip") };
            Path::new(part.name()).join(file).to_string_lossy().into_owned()
        };
        let is_to_mend = |file: &String| {
            let was_ours = self.earlier.is_some_and(|it| it.files.contains_key(file));
            was_ours && self.shelf.damaged.contains(file) && !self.line.files.contains_key(file)
        };
        let file =
            (1..).map(file_of).find(|file| !set.join(file).exists() || is_to_mend(file)).expect("numbers do not end");
        let (partial, path) = (set.join(".partial"), set.join(&file));
        let write = || {
            fs::create_dir_all(set.join(part.name()))?;
            fs::write(&partial, bytes)?;
            fs::rename(&partial, &path)
        };
        write().map_err(Error::writing(&path)).map(|()| file)
    }

    /// `is_whole` says that no record was skipped.
    pub fn close(self, is_whole: bool) -> Result<(), Error> {
        let mut stock = self.shelf.stock();
        // What was kept of a damaged input has been stored again, with its rest.
        let mended = self.earlier.filter(|earlier| is_whole && !earlier.is_whole);
        for file in mended.iter().flat_map(|it| it.files.keys()).filter(|file| self.is_superseded(file)) {
            stock.episodes.retain(|_, (kept, _)| kept != file);
            drop(fs::remove_file(self.shelf.folder.join(file)));
        }
        let line = serde_json::to_string(&Line { is_whole, ..self.line }).expect("a line is plain data");
        // The line break comes first, to end a line that was cut off.
        stock
            .journal
            .write_all(format!("\n{line}").as_bytes())
            .map_err(Error::writing(&self.shelf.folder.join(JOURNAL)))
    }

    /// Whether this is a file of the set that no input stands for any more.
    fn is_superseded(&self, file: &str) -> bool {
        let others = self.shelf.earlier.values().filter(|other| other.input != self.line.input);
        self.shelf.sound.contains(file) && others.chain([&self.line]).all(|line| !line.files.contains_key(file))
    }
}
