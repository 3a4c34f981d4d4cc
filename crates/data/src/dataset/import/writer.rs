//! The folder that an import writes. A file appears whole or not at all, and no other input's file is replaced.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs::{self, File};
use std::io::{Cursor, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::prefixes::Traces;
use super::record::Converted;
use crate::dataset::identity::{Fingerprint, Identity, identify};
use crate::dataset::listing::members_below;
use crate::dataset::{DataSplit, Error, lock};
use crate::files::FolderLock;

/// One line for each input that was read to its end. It only saves time: without it, all is compared again.
const JOURNAL: &str = ".imports.jsonl";
const VERSION: u32 = 1;

pub struct DatasetWriter {
    folder: PathBuf,
    lock: FolderLock,
    contents: Mutex<Contents>,
    /// The last line for each input.
    earlier: HashMap<String, JournalLine>,
    /// The files that were there already, by whether they can be read.
    readable: HashSet<String>,
    damaged: HashSet<String>,
}

struct Contents {
    journal: File,
    /// Each one's path in the data set, and its split.
    episodes: HashMap<Fingerprint, (String, DataSplit)>,
    /// Empty unless traces are imported.
    traces: Traces,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct JournalLine {
    version: u32,
    input: String,
    /// Changes when the input does.
    stamp: String,
    /// False if a record was skipped. The input is then read again, so that every run reports it.
    is_whole: bool,
    /// The steps of each episode, by its path in the data set.
    files: BTreeMap<String, usize>,
}

/// The work on one input.
pub struct InputWriter<'a> {
    writer: &'a DatasetWriter,
    earlier: Option<&'a JournalLine>,
    line: JournalLine,
}

#[derive(PartialEq)]
pub enum Stored {
    Now,
    Already,
}

impl DatasetWriter {
    pub fn open(folder: &Path, takes_traces: bool) -> Result<Self, Error> {
        let (lock, path, mut bytes) = (lock(folder)?, folder.join(JOURNAL), Vec::new());
        let mut journal =
            File::options().create(true).read(true).append(true).open(&path).map_err(Error::writing(&path))?;
        journal.read_to_end(&mut bytes).map_err(Error::reading(&path))?;
        // The last line may have been cut off.
        let lines =
            bytes.split(|&byte| byte == b'\n').filter_map(|line| serde_json::from_slice::<JournalLine>(line).ok());
        let earlier = lines.filter(|line| line.version == VERSION).map(|line| (line.input.clone(), line)).collect();

        let mut contents = Contents { journal, episodes: HashMap::new(), traces: Traces::default() };
        let (mut readable, mut damaged) = (HashSet::new(), HashSet::new());
        for member in members_below(folder)? {
            let file = member.path.strip_prefix(folder).unwrap_or(&member.path).to_string_lossy().into_owned();
            let Some(Identity { fingerprint, outline, .. }) = member.identity else {
                damaged.insert(file);
                continue;
            };
            contents.episodes.insert(fingerprint, (file.clone(), member.split));
            if let Some(outline) = outline.filter(|_| takes_traces) {
                contents.traces.add_earlier(&file, outline);
            }
            readable.insert(file);
        }
        Ok(Self { folder: folder.to_owned(), lock, contents: Mutex::new(contents), earlier, readable, damaged })
    }

    /// Removes what was stored of these traces, each with its name, before they were whole. What another of them stands
    /// for stays, which is why this comes after all have been read.
    pub fn remove_prefixes(&self, traces: Vec<(String, JournalLine)>) -> Result<(), Error> {
        let wanted: HashSet<String> = traces.iter().flat_map(|(_, line)| line.files.keys().cloned()).collect();
        let mut contents = self.contents();
        for (name, mut line) in traces {
            let Some((whole, steps)) = line.files.pop_first() else { continue };
            let own = self.earlier.get(&line.input).into_iter().flat_map(|it| it.files.keys());
            for prefix in contents.traces.prefixes_of(&name, &whole, own) {
                if wanted.contains(&prefix) || contents.traces.remove(&prefix).is_none() {
                    continue;
                }
                let path = self.folder.join(&prefix);
                // A new file takes the old one's place, which may be in the folder of a split.
                if !self.readable.contains(&whole) && contents.traces.remove(&whole).is_some() {
                    fs::rename(self.folder.join(&whole), &path).map_err(Error::writing(&path))?;
                    self.note(&mut contents, &JournalLine { files: [(prefix, steps)].into(), ..line.clone() })?;
                } else {
                    fs::remove_file(&path).map_err(Error::writing(&path))?;
                }
            }
        }
        Ok(())
    }

    fn note(&self, contents: &mut Contents, line: &JournalLine) -> Result<(), Error> {
        let line = serde_json::to_string(line).expect("a line is plain data");
        // The line break comes first, to end a line that was cut off.
        contents.journal.write_all(format!("\n{line}").as_bytes()).map_err(Error::writing(&self.folder.join(JOURNAL)))
    }

    /// `settings` stands for whatever else decides what becomes of the input.
    pub fn entry(&self, input: &Path, settings: Option<u32>) -> InputWriter<'_> {
        let stamp = input.metadata().map_or(String::new(), |file| {
            let changed = file.modified().ok().and_then(|time| time.duration_since(SystemTime::UNIX_EPOCH).ok());
            format!("{} {} {}", file.len(), changed.unwrap_or_default().as_nanos(), settings.unwrap_or(0))
        });
        let input = input.canonicalize().unwrap_or_else(|_| input.to_owned()).to_string_lossy().into_owned();
        let line = JournalLine { version: VERSION, input, stamp, is_whole: false, files: BTreeMap::new() };
        InputWriter { writer: self, earlier: self.earlier.get(&line.input), line }
    }

    fn contents(&self) -> MutexGuard<'_, Contents> {
        self.contents.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl JournalLine {
    /// The episodes that these lines stand for, and their steps. Several inputs may hold the same episode.
    pub fn totals(lines: &[Self]) -> (usize, usize) {
        let mut files = HashMap::<&str, usize>::new();
        for (file, &steps) in lines.iter().flat_map(|line| &line.files) {
            files.entry(file).and_modify(|most| *most = steps.max(*most)).or_insert(steps);
        }
        (files.len(), files.values().sum())
    }
}

impl InputWriter<'_> {
    /// Its line, if an earlier import has stored all of its episodes.
    pub fn done(&self) -> Option<JournalLine> {
        let line = self.earlier.filter(|it| it.is_whole && it.stamp == self.line.stamp)?;
        line.files.keys().all(|file| self.writer.readable.contains(file)).then(|| line.clone())
    }

    /// An episode that the data set has is not stored again. It only moves, and only away from being trained on.
    pub fn store(&mut self, episode: &Converted) -> Result<Stored, Error> {
        let Identity { fingerprint, outline, .. } =
            identify(Cursor::new(&episode.bytes)).expect("it has been written or read as an episode");
        let mut contents = self.writer.contents();
        let longer = outline.as_ref().and_then(|outline| contents.traces.superset_of(&episode.name, outline));
        let (file, stored) = match (contents.episodes.get(&fingerprint), longer) {
            (Some((file, split)), _) if *split >= episode.split => (file.clone(), Stored::Already),
            (None, Some(file)) => (file.clone(), Stored::Already),
            _ => {
                let file = self.write(episode)?;
                outline.into_iter().for_each(|outline| contents.traces.add(&file, outline));
                let moved = contents.episodes.insert(fingerprint, (file.clone(), episode.split));
                let moved = moved.map(|(old, _)| self.writer.folder.join(old));
                moved.iter().try_for_each(|old| fs::remove_file(old).map_err(Error::writing(old)))?;
                (file, if moved.is_some() { Stored::Already } else { Stored::Now })
            }
        };
        self.line.files.insert(file, episode.steps);
        Ok(stored)
    }

    /// Another episode of the same name gets a number after it. A damaged file of this input's is mended.
    fn write(&self, Converted { name, split, bytes, .. }: &Converted) -> Result<String, Error> {
        let set = &self.writer.folder;
        let file_of = |number: usize| {
            let file = if number == 1 { format!("{name}.zip") } else { format!("{name}-{number}.zip") };
            Path::new(split.name()).join(file).to_string_lossy().into_owned()
        };
        let needs_repair = |file: &String| {
            let was_ours = self.earlier.is_some_and(|it| it.files.contains_key(file));
            was_ours && self.writer.damaged.contains(file) && !self.line.files.contains_key(file)
        };
        let file =
            (1..).map(file_of).find(|file| !set.join(file).exists() || needs_repair(file)).expect("numbers do not end");
        let path = set.join(&file);
        let write = || {
            fs::create_dir_all(set.join(split.name()))?;
            self.writer.lock.new_file(&path)?.with_contents(bytes)?.persist()
        };
        write().map_err(Error::writing(&path)).map(|()| file)
    }

    /// `is_whole` says that no record was skipped.
    pub fn close(self, is_whole: bool) -> Result<JournalLine, Error> {
        let line = JournalLine { is_whole, ..self.line };
        self.writer.note(&mut self.writer.contents(), &line).map(|()| line)
    }
}
