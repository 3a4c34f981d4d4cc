//! An episode as one ZIP file: `episode.json`, and beside it each screen's dump and screenshot as ordinary files.

pub(crate) mod evaluated;
pub(crate) mod read;
pub(crate) mod write;

use std::io::{Read, Seek};

pub use read::{EpisodeError, read_episode};
use serde::{Deserialize, Serialize};
use tapwright_agent::{Decision, Ending, Task};
use tapwright_screen::Size;
pub use write::write_episode;
use zip::ZipArchive;

pub const INDEX_FILE: &str = "episode.json";
const FORMAT: &str = "tapwright-episode";
const VERSION: u32 = 1;

/// What stands before the name of each of the episode's files, as when its unpacked folder was zipped again.
pub fn folder_in(zip: &ZipArchive<impl Read + Seek>) -> Option<String> {
    let is_folder = |start: &&str| start.is_empty() || start.ends_with(['/', '\\']);
    zip.file_names().find_map(|name| name.strip_suffix(INDEX_FILE).filter(is_folder)).map(str::to_owned)
}

/// The one number that an index's `reward` and `score` stand for.
fn stored_score(reward: Option<u8>, partial: Option<f32>) -> Option<f32> {
    reward.map(|reward| if reward > 0 { 1.0 } else { partial.filter(|it| (0.0..1.0).contains(it)).unwrap_or(0.0) })
}

/// The part of the index that every version has.
#[derive(Serialize, Deserialize)]
struct Header {
    format: String,
    version: u32,
}

#[derive(Serialize, Deserialize)]
struct Index {
    #[serde(flatten)]
    header: Header,
    instruction: String,
    task: Option<Task>,
    played_by: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    part: Option<String>,
    /// 1 or 0; null if nothing judged the episode.
    reward: Option<u8>,
    /// Only of a failure with partial credit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    score: Option<f32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    ended: Option<Ending>,
    #[serde(flatten)]
    notes: EvalFields,
    apps: Vec<String>,
    steps: Vec<StoredStep>,
    end: StoredScreen,
}

/// What an evaluation adds.
#[derive(Default, Serialize, Deserialize)]
struct EvalFields {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    cause: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none", rename = "job")]
    provenance: Option<evaluated::Provenance>,
}

#[derive(Serialize, Deserialize)]
struct StoredStep {
    #[serde(flatten)]
    before: StoredScreen,
    #[serde(flatten)]
    decision: Decision,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    instruction: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    point: Option<(i32, i32)>,
}

#[derive(Serialize, Deserialize)]
struct StoredScreen {
    /// The names of its files.
    dump: String,
    screenshot: Option<String>,
    /// In pixels. A dialog's dump does not show it, and the screenshot may be smaller.
    screen: Size,
    app: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<String>,
}
