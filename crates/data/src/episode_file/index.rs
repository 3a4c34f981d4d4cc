//! The layout of `episode.json`.

use std::io::{Read, Seek};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use tapwright_agent::{CauseKind, Decision, Ending, Task};
use tapwright_screen::Size;
use zip::ZipArchive;

/// All that decides an evaluation's results, by name.
pub type Provenance = Map<String, Value>;

pub const INDEX_FILE: &str = "episode.json";

pub const FORMAT: &str = "tapwright-episode";

pub const VERSION: u32 = 1;

/// What stands before the name of each of the episode's files, as when its unpacked folder was zipped again.
pub fn folder_in(zip: &ZipArchive<impl Read + Seek>) -> Option<String> {
    let is_folder = |start: &&str| start.is_empty() || start.ends_with(['/', '\\']);
    zip.file_names().find_map(|name| name.strip_suffix(INDEX_FILE).filter(is_folder)).map(str::to_owned)
}

/// The one number that an index's `reward` and `score` stand for.
pub fn stored_score(reward: Option<u8>, partial: Option<f32>) -> Option<f32> {
    reward.map(|reward| if reward > 0 { 1.0 } else { partial.filter(|it| (0.0..1.0).contains(it)).unwrap_or(0.0) })
}

/// The part of the index that every version has.
#[derive(Serialize, Deserialize)]
pub struct Header {
    pub format: String,
    pub version: u32,
}

#[derive(Serialize, Deserialize)]
pub struct Index {
    #[serde(flatten)]
    pub header: Header,
    pub instruction: String,
    pub task: Option<Task>,
    pub played_by: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub part: Option<String>,
    /// 1 or 0; null if nothing judged the episode.
    pub reward: Option<u8>,
    /// Only of a failure with partial credit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score: Option<f32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ended: Option<Ending>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cause: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cause_kind: Option<CauseKind>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub changes: Vec<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub damage: bool,
    /// Only an evaluation adds it.
    #[serde(default, skip_serializing_if = "Option::is_none", rename = "job")]
    pub provenance: Option<Provenance>,
    pub apps: Vec<String>,
    pub steps: Vec<StoredStep>,
    pub end: StoredScreen,
}

#[derive(Serialize, Deserialize)]
pub struct StoredStep {
    #[serde(flatten)]
    pub before: StoredScreen,
    #[serde(flatten)]
    pub decision: Decision,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub instruction: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub point: Option<(i32, i32)>,
}

#[derive(Serialize, Deserialize)]
pub struct StoredScreen {
    /// The names of its files.
    pub dump: String,
    pub screenshot: Option<String>,
    /// In pixels. A dialog's dump does not show it, and the screenshot may be smaller.
    pub screen: Size,
    pub app: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}
