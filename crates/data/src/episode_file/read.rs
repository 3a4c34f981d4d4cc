//! Bytes to an episode.

use std::fmt::Display;
use std::io::{Cursor, Read, Seek};

use serde::de::DeserializeOwned;
use tapwright_agent::{Episode, Observation, Screenshot, ScreenshotError, Step};
use tapwright_screen::{Dump, MAX_BYTES};
use zip::ZipArchive;

use super::index::{FORMAT, Header, INDEX_FILE, Index, StoredScreen, VERSION, folder_in, stored_score};
use crate::read_limited;

/// Twice what 50 full-size screenshots of a large phone take. It bounds a file, and what that unpacks to.
pub const MAX_EPISODE_BYTES: usize = 1500 << 20;

/// Why bytes are no episode.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum EpisodeError {
    /// It is something else, or its end is missing.
    #[error("not an episode, or one that was cut off: an episode is a ZIP file with {INDEX_FILE} in it")]
    NotAnEpisode,
    /// A later version of Tapwright wrote it.
    #[error("the episode has format version {0}, and this Tapwright reads up to version {VERSION}: update Tapwright")]
    TooNew(u32),
    /// One of the files in it cannot be used.
    #[error("{file} in the episode is damaged: {cause}")]
    Damaged {
        /// The file's name.
        file: String,
        /// What is wrong with it.
        cause: String,
    },
    /// It would take too much memory.
    #[error("the episode unpacks to more than {} MB, or a file in it to more than {} MB", MAX_EPISODE_BYTES >> 20, MAX_BYTES >> 20)]
    TooLarge,
}

/// Reads what [`write_episode`](crate::write_episode) wrote, also after it was unpacked and zipped again as a folder.
///
/// An episode that was played and never finished is a failure, even if the first release stored a reward of 1 for it.
pub fn read_episode(bytes: &[u8]) -> Result<Episode, EpisodeError> {
    read(bytes, Screenshot::decode)
}

pub type Decoder = fn(&[u8]) -> Result<Screenshot, ScreenshotError>;

/// Decoding the images is most of the work, so a caller that does not look at them may put something else in its place.
pub fn read(bytes: &[u8], decode: Decoder) -> Result<Episode, EpisodeError> {
    let mut archive = Archive::open(Cursor::new(bytes), decode)?;
    let index: Index = archive.index()?;
    let mut steps = Vec::new();
    for stored in index.steps {
        let mut step = Step::new(archive.screen(stored.before)?, stored.decision);
        (step.instruction, step.point) = (stored.instruction, stored.point);
        steps.push(step);
    }
    let mut episode = Episode::new(index.instruction, steps, archive.screen(index.end)?);
    (episode.apps, episode.task, episode.played_by) = (index.apps, index.task, index.played_by);
    // A data set may have no action for the end. Its episodes have no task, and no phone's list of apps.
    let was_played = episode.task.is_some() || !episode.apps.is_empty() || index.ended.is_some();
    match stored_score(index.reward, index.score) {
        // The first release, which stored no ending, had no task whose right end is to give up.
        Some(_) if was_played && episode.has_given_up() && index.ended.is_none() => episode.set_score(0.0),
        Some(score) if was_played || episode.has_finished() => episode.set_score(score),
        score => episode.success = score.map(|score| score >= 1.0),
    }
    (episode.ended, episode.split) = (index.ended, index.part);
    (episode.cause, episode.cause_kind) = (index.cause, index.cause_kind);
    (episode.changes, episode.has_damage) = (index.changes, index.damage);
    Ok(episode)
}

pub(super) struct Archive<File> {
    zip: ZipArchive<File>,
    /// What stands before the name of each file.
    folder: String,
    unpacked_bytes: usize,
    decode: Decoder,
}

impl<File: Read + Seek> Archive<File> {
    pub fn open(file: File, decode: Decoder) -> Result<Self, EpisodeError> {
        let zip = ZipArchive::new(file).map_err(|_| EpisodeError::NotAnEpisode)?;
        let folder = folder_in(&zip).ok_or(EpisodeError::NotAnEpisode)?;
        Ok(Self { zip, folder, unpacked_bytes: 0, decode })
    }

    pub fn index<T: DeserializeOwned>(&mut self) -> Result<T, EpisodeError> {
        let json = self.file(INDEX_FILE)?;
        let json = json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&json);
        match serde_json::from_slice(json).map_err(damaged(INDEX_FILE))? {
            Header { format, .. } if format != FORMAT => Err(EpisodeError::NotAnEpisode),
            Header { version, .. } if version > VERSION => Err(EpisodeError::TooNew(version)),
            _ => serde_json::from_slice(json).map_err(damaged(INDEX_FILE)),
        }
    }

    fn screen(&mut self, stored: StoredScreen) -> Result<Observation, EpisodeError> {
        if stored.screen.width == 0 || stored.screen.height == 0 {
            return Err(damaged(INDEX_FILE)("a screen has no size"));
        }
        let dump = Dump::from_bytes(&self.file(&stored.dump)?).map_err(damaged(&stored.dump))?;
        let screenshot = stored.screenshot.map(|name| self.screenshot(&name)).transpose()?;
        let mut observation = Observation::new(dump.with_screen(stored.screen), screenshot);
        (observation.app, observation.warnings) = (stored.app, stored.warnings);
        Ok(observation)
    }

    fn screenshot(&mut self, name: &str) -> Result<Screenshot, EpisodeError> {
        let screenshot = (self.decode)(&self.file(name)?).map_err(damaged(name))?;
        self.count(screenshot.rgb().len())?;
        Ok(screenshot)
    }

    fn file(&mut self, name: &str) -> Result<Vec<u8>, EpisodeError> {
        let file = self.zip.by_name(&format!("{}{name}", self.folder)).map_err(damaged(name))?;
        let bytes = read_limited(file, MAX_BYTES).map_err(damaged(name))?.ok_or(EpisodeError::TooLarge)?;
        self.count(bytes.len())?;
        Ok(bytes)
    }

    fn count(&mut self, bytes: usize) -> Result<(), EpisodeError> {
        self.unpacked_bytes += bytes;
        if self.unpacked_bytes > MAX_EPISODE_BYTES { Err(EpisodeError::TooLarge) } else { Ok(()) }
    }
}

fn damaged<E: Display>(file: &str) -> impl Fn(E) -> EpisodeError {
    move |cause| EpisodeError::Damaged { file: file.to_owned(), cause: cause.to_string() }
}
