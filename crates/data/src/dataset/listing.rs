//! Which episodes a folder has, and which of them may be trained on.

use std::collections::HashMap;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use rayon::prelude::*;
use tapwright_agent::{Action, Decision, Episode, Screenshot, Step};
use walkdir::WalkDir;

use super::identity::{Fingerprint, Identity, identify};
use super::split::DataSplit;
use super::{BadRecord, Error};
use crate::episode_file::read::{self, Decoder, MAX_EPISODE_BYTES};
use crate::files::read_file;

/// The episodes in and below a folder, in the order of their paths.
pub struct Dataset {
    /// Never empty.
    members: Vec<Member>,
}

/// One file of a [`Dataset`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Member {
    /// Where it is.
    pub path: PathBuf,
    /// By what it says itself, and by the folders that it is in. Of several, the one furthest from training counts,
    /// and so does that of a copy elsewhere in the data set.
    pub split: DataSplit,
    /// `None` if it cannot be read.
    pub(super) identity: Option<Identity>,
}

/// Which words a policy is given.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum InstructionLevel {
    /// The episode's goal, and the steps so far.
    #[default]
    High,
    /// Each step's own instruction, and no history.
    Low,
}

impl Dataset {
    /// `path` may also be one episode. It is an error if there is none.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let members = members_below(path)?;
        match members.is_empty() {
            true => {
                Err(Error::invalid(path, "has no episodes, which are .zip files; `tapwright data import` makes them"))
            }
            false => Ok(Self { members }),
        }
    }

    /// All of them.
    pub fn members(&self) -> &[Member] {
        &self.members
    }

    /// Those of these splits.
    pub fn in_splits(&self, splits: &[DataSplit]) -> Vec<Member> {
        self.members.iter().filter(|member| splits.contains(&member.split)).cloned().collect()
    }
}

impl Member {
    /// A file by itself, which nothing has sorted into a split.
    pub fn at(path: PathBuf) -> Self {
        Self { path, split: DataSplit::Unassigned, identity: None }
    }

    /// Of its contents, wherever it lies; `None` if it cannot be read.
    pub fn checksum(&self) -> Option<u32> {
        self.identity.as_ref().map(|it| it.checksum)
    }

    pub(super) fn fingerprint(&self) -> Option<Fingerprint> {
        self.identity.as_ref().map(|it| it.fingerprint)
    }

    /// As it is stored.
    pub fn episode(&self) -> Result<Episode, BadRecord> {
        self.read(Screenshot::decode)
    }

    /// The steps as they were recorded, to score a policy on. A failed episode has none.
    pub fn recorded(&self, instructions: InstructionLevel) -> Result<Episode, BadRecord> {
        Ok(instructions.select(self.episode()?))
    }

    /// The steps to imitate: those recorded, and `Finish` where a fulfilled task ends without one. An episode that
    /// has failed, or that nothing judged and that never finished, has none.
    pub fn demonstration(&self, instructions: InstructionLevel) -> Result<Episode, BadRecord> {
        let mut episode = finished(self.episode()?);
        if is_unfinished(&episode) {
            episode.steps.clear();
        }
        Ok(instructions.select(episode))
    }

    pub(super) fn read(&self, decode: Decoder) -> Result<Episode, BadRecord> {
        read::read(&self.bytes()?, decode).map_err(|cause| BadRecord::new(self.path.display(), cause))
    }

    pub(super) fn bytes(&self) -> Result<Vec<u8>, BadRecord> {
        read_file(&self.path, MAX_EPISODE_BYTES).map_err(|cause| BadRecord::new(self.path.display(), cause))
    }
}

impl InstructionLevel {
    pub(super) fn select(self, mut episode: Episode) -> Episode {
        let is_failure = episode.success == Some(false);
        episode.steps.retain(|step| !is_failure && !matches!(step.decision.action, Action::Unreadable { .. }));
        if self == Self::Low { episode.step_by_step() } else { episode }
    }

    /// The names that `FromStr` reads.
    pub const NAMES: [(&str, Self); 2] = [("high", Self::High), ("low", Self::Low)];
}

impl FromStr for InstructionLevel {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let found = Self::NAMES.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        found.map(|(_, instructions)| instructions).ok_or("give high or low")
    }
}

/// As a trace is that was broken off, or cut by damage. Nothing shows that its steps lead anywhere.
pub fn is_unfinished(episode: &Episode) -> bool {
    episode.success.is_none() && !episode.has_finished()
}

/// AndroidControl has no such action, and a policy that never saw one would never stop.
pub fn finished(mut episode: Episode) -> Episode {
    let has_end = episode.has_finished() || episode.has_given_up();
    if !episode.steps.is_empty() && !has_end && episode.success == Some(true) {
        let decision = Decision::new("", Action::Finish { message: None }, &episode.end.dump);
        episode.steps.push(Step::new(episode.end.clone(), decision));
    }
    episode
}

pub fn members_below(path: &Path) -> Result<Vec<Member>, Error> {
    let member = |file: PathBuf| {
        let opened =
            File::open(&file).ok().filter(|it| it.metadata().is_ok_and(|it| it.len() <= MAX_EPISODE_BYTES as u64));
        let identity = opened.and_then(identify);
        let stated = identity.as_ref().map(|it| it.split);
        // Only below `path`, since anybody may work in a folder named `test`.
        let folders = file.strip_prefix(path).ok().and_then(Path::parent).into_iter().flatten();
        let split = folders.filter_map(|name| DataSplit::named(name.to_str()?)).chain(stated).max();
        Member { path: file, split: split.unwrap_or(DataSplit::Unassigned), identity }
    };
    let files = files_below(path)?.into_par_iter().filter(|file| file == path || has_extension(file, &["zip"]));
    let mut members: Vec<Member> = files.map(member).collect();
    let mut furthest = HashMap::new();
    for (fingerprint, split) in members.iter().filter_map(|member| Some((member.fingerprint()?, member.split))) {
        furthest.entry(fingerprint).and_modify(|it: &mut DataSplit| *it = (*it).max(split)).or_insert(split);
    }
    members.iter_mut().for_each(|member| member.split = member.fingerprint().map_or(member.split, |it| furthest[&it]));
    Ok(members)
}

/// In the order of their paths, without what is hidden or what archivers leave. Links are followed.
pub fn files_below(path: &Path) -> Result<Vec<PathBuf>, Error> {
    let is_junk = |name: &[u8]| name.starts_with(b".") || name == b"__MACOSX";
    let walk = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
    let mut files = Vec::new();
    for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_junk(entry.file_name().as_encoded_bytes())) {
        match entry {
            Ok(entry) => files.extend(entry.file_type().is_file().then(|| entry.into_path())),
            Err(error) if error.loop_ancestor().is_some() => {}
            // A dead link stays, to be reported when it is read.
            Err(error) if error.depth() > 0 && error.path().is_some_and(Path::is_symlink) => {
                files.extend(error.path().map(Path::to_owned));
            }
            Err(error) => {
                let place = error.path().unwrap_or(path).to_owned();
                return Err(Error::reading(&place)(error.into_io_error().expect("only a loop has none")));
            }
        }
    }
    Ok(files)
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|wanted| found.eq_ignore_ascii_case(wanted)))
}
