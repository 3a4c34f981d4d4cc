//! Other formats, made into a data set.
//!
//! Each input file gives episodes, one at a time. `writer` stores them, and notes which inputs are done.
//! `prefixes` finds the stored copies of a trace from when it was shorter.

mod android_control;
mod builder;
mod forest;
mod prefixes;
mod record;
mod tfrecord;
mod trace;
mod writer;

use std::path::{Path, PathBuf};
use std::str::FromStr;

use android_control::Splits;
pub use forest::forest_xml;
use rayon::prelude::*;
use record::Converted;
use serde::Serialize;
use writer::{DatasetWriter, JournalLine, Stored};

use super::listing::{files_below, has_extension};
use super::{BadRecord, Dataset, Error, Member, OnProgress, Progress};

/// Beside the shards, which have no extension, a folder may hold these.
const NO_SHARDS: [&str; 13] =
    ["json", "jsonl", "md", "txt", "csv", "log", "py", "sh", "png", "xml", "zip", "ini", "gstmp"];

/// A format that can be imported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ImportFormat {
    /// TFRecord shards.
    AndroidControl,
    /// Folders with a `traces/trace.jsonl`, of MobileRL or of Android-Lab.
    Traces,
    /// Episodes that the page or the program has saved.
    Page,
}

/// Files to import, all found and none read yet.
pub struct Import {
    format: ImportFormat,
    /// Only episodes have a split by their place.
    inputs: Vec<Member>,
    splits: Option<Splits>,
}

/// As JSON, this is the output of `tapwright data import --json`.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Imported {
    /// That the data set has of these inputs.
    pub episodes: usize,
    /// Of those episodes.
    pub steps: usize,
    /// How many of the episodes were there already.
    pub present: usize,
    /// Records that were skipped.
    pub damaged: usize,
}

/// Of one input.
#[derive(Clone, Copy, Default)]
struct RecordCounts {
    new: usize,
    damaged: usize,
}

impl Import {
    /// Looks for inputs in and below `paths`. AndroidControl's `splits` file is looked for beside them, unless it is
    /// given.
    pub fn new(format: ImportFormat, paths: &[PathBuf], splits: Option<&Path>) -> Result<Self, Error> {
        let mut inputs = Vec::new();
        for path in paths {
            let (is_wanted, advice): (&dyn Fn(&Path) -> bool, _) = match format {
                ImportFormat::Page => {
                    inputs.extend_from_slice(Dataset::open(path)?.members());
                    continue;
                }
                ImportFormat::AndroidControl => {
                    (&|file| !has_extension(file, &NO_SHARDS), "has no shards, such as android_control-00000-of-00020")
                }
                ImportFormat::Traces => {
                    (&|file| file.ends_with("trace.jsonl"), "has no traces/trace.jsonl in or below it")
                }
            };
            let mut found = files_below(path)?;
            if format != ImportFormat::Traces && found.iter().any(|file| file.ends_with("traces/trace.jsonl")) {
                return Err(Error::invalid(path, "holds traces; give --from mobilerl or --from androidlab"));
            }
            found.retain(|file| is_wanted(file));
            // A shell's pattern may well take in the splits, or a README.
            if found.is_empty() && (path.is_dir() || paths.last() == Some(path) && inputs.is_empty()) {
                return Err(Error::invalid(path, advice));
            }
            inputs.extend(found.into_iter().map(Member::at));
        }
        inputs.sort_by(|a, b| a.path.cmp(&b.path));
        inputs.dedup_by(|a, b| a.path == b.path);
        let beside = || inputs.iter().map(|it| it.path.with_file_name("splits.json")).find(|file| file.exists());
        let splits = splits.map(Path::to_owned).or_else(beside).filter(|_| format == ImportFormat::AndroidControl);
        Ok(Self { format, splits: splits.as_deref().map(Splits::read).transpose()?, inputs })
    }

    /// The total of its progress.
    pub fn bytes(&self) -> u64 {
        self.inputs.iter().map(size).sum()
    }

    /// Whether AndroidControl's episodes will be sorted into its splits.
    pub fn has_splits(&self) -> bool {
        self.splits.is_some()
    }

    /// Adds the episodes to the data set `out`, with one input for each core. Nothing is stored twice, so the same import
    /// goes on where it was stopped.
    pub fn run(&self, out: &Path, on_progress: OnProgress) -> Result<Imported, Error> {
        let writer = DatasetWriter::open(out, self.format == ImportFormat::Traces)?;
        let added = self.inputs.par_iter().with_max_len(1).map(|input| self.add(input, &writer, on_progress));
        let (counts, lines): (Vec<_>, Vec<_>) = added.collect::<Result<Vec<_>, _>>()?.into_iter().unzip();
        let (episodes, steps) = JournalLine::totals(&lines);
        if self.format == ImportFormat::Traces {
            writer.remove_prefixes(self.inputs.iter().map(|input| trace::name(&input.path)).zip(lines).collect())?;
        }
        let (new, damaged) = counts.iter().fold((0, 0), |sum, it| (sum.0 + it.new, sum.1 + it.damaged));
        Ok(Imported { episodes, steps, present: episodes - new, damaged })
    }

    fn add(
        &self,
        input: &Member,
        writer: &DatasetWriter,
        on_progress: OnProgress,
    ) -> Result<(RecordCounts, JournalLine), Error> {
        let screenshots = (self.format == ImportFormat::Traces).then(|| trace::screenshots(&input.path));
        let mut entry = writer.entry(&input.path, screenshots.or(self.splits.as_ref().map(Splits::checksum)));
        if let Some(line) = entry.done() {
            on_progress(Progress::Advanced(size(input)));
            return Ok((RecordCounts::default(), line));
        }
        let mut counts = RecordCounts::default();
        let mut sink = |record: Result<Converted, BadRecord>| {
            match record {
                Ok(episode) => counts.new += usize::from(entry.store(&episode)? == Stored::Now),
                Err(bad_record) => {
                    counts.damaged += 1;
                    on_progress(Progress::Skipped(&bad_record));
                }
            }
            Ok(())
        };
        match self.format {
            ImportFormat::AndroidControl => {
                android_control::read(&input.path, self.splits.as_ref(), on_progress, &mut sink)?
            }
            ImportFormat::Traces => trace::read(&input.path, &mut sink)?,
            ImportFormat::Page => sink(copy(input))?,
        }
        if self.format != ImportFormat::AndroidControl {
            on_progress(Progress::Advanced(size(input)));
        }
        Ok((counts, entry.close(counts.damaged == 0)?))
    }
}

fn size(input: &Member) -> u64 {
    input.path.metadata().map_or(0, |file| file.len())
}

fn copy(episode: &Member) -> Result<Converted, BadRecord> {
    let name = episode.path.file_stem().unwrap_or_default().to_string_lossy().trim_start_matches('.').to_owned();
    let steps = episode.episode()?.steps.len();
    episode.fingerprint().ok_or_else(|| BadRecord::new(episode.path.display(), "it has more than one episode.json"))?;
    Ok(Converted { name, split: episode.split, steps, bytes: episode.bytes()? })
}

impl ImportFormat {
    /// The names that `FromStr` reads.
    pub const NAMES: [(&str, Self); 4] = [
        ("androidcontrol", Self::AndroidControl),
        ("mobilerl", Self::Traces),
        ("androidlab", Self::Traces),
        ("page", Self::Page),
    ];
}

impl FromStr for ImportFormat {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let name = name.to_lowercase().replace(['-', '_'], "");
        let found = Self::NAMES.into_iter().find(|(known, _)| *known == name);
        found.map(|(_, format)| format).ok_or("give androidcontrol, mobilerl, androidlab or page")
    }
}
