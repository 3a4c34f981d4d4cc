//! What workers are told of a run: its tasks and its policy. It goes out as one more file beside the weights.

use std::path::Path;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use tapwright_policy::vlm::{self, Source};
use tapwright_pool::queue::{Dispatcher, Files, checksum};

use crate::farm::{ANDROID_WORLD, Catalogue, read_tasks};

const FILE: &str = "brief.json";

/// A model's files, with their names.
pub type Weights = Vec<(&'static str, Vec<u8>)>;

#[derive(Serialize, Deserialize)]
pub struct Brief {
    pub tasks: TaskSource,
    pub policy: Recipe,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TaskSource {
    Simulator,
    /// A judge is named by its address. A worker decides whether that gets its key.
    File {
        text: String,
        judge: Option<String>,
    },
    AndroidWorld,
}

/// How a worker makes the policy of the files.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Recipe {
    Nano,
    /// The files are its adapter. The model itself is gigabytes, which each worker gets by itself.
    Pretrained {
        base: String,
        fingerprint: String,
        settings: vlm::Settings,
        int8: bool,
    },
    Served {
        address: String,
        settings: tapwright_served::Settings,
    },
    Scripted(String),
}

impl Brief {
    pub fn beside(&self, weights: Weights) -> Files {
        let own = serde_json::to_vec(self).expect("a brief is plain data");
        weights.into_iter().chain([(FILE, own)]).map(|(name, bytes)| (name.to_owned(), bytes.into())).collect()
    }

    pub fn among(files: &Files) -> Result<Self> {
        serde_json::from_slice(files.get(FILE).map_or(&[], |bytes| bytes)).context("the run's brief cannot be read")
    }
}

impl TaskSource {
    pub const SIMULATOR: &str = "the simulator's tasks";
    pub const FILE: &str = "the tasks of a file";
    pub const ANDROID_WORLD: &str = "AndroidWorld's tasks";

    /// `tasks` is a file, or `androidworld`.
    pub fn new(tasks: Option<&Path>, judge: Option<&str>) -> Result<Self> {
        Ok(match tasks {
            None => Self::Simulator,
            Some(name) if name == Path::new(ANDROID_WORLD) => Self::AndroidWorld,
            Some(path) => {
                let (_, text) = read_tasks(path, judge.is_some())?;
                judge.map(crate::served::judge).transpose()?;
                judge.map(super::keys::ensure_no_secret).transpose()?;
                Self::File { text, judge: judge.map(str::to_owned) }
            }
        })
    }

    pub fn kind(&self) -> &'static str {
        match self {
            Self::Simulator => Self::SIMULATOR,
            Self::File { .. } => Self::FILE,
            Self::AndroidWorld => Self::ANDROID_WORLD,
        }
    }

    /// `None` for the simulator's templates. AndroidWorld's tasks are only known once a worker has come.
    pub fn catalogue(&self, dispatcher: &mut Dispatcher) -> Result<Option<Catalogue>> {
        match self {
            Self::AndroidWorld => Ok(Some(Catalogue::of_android_world(dispatcher.outfit()?.tasks))),
            _ => self.own_catalogue(),
        }
    }

    /// `None` unless they are the tasks of a file.
    pub fn own_catalogue(&self) -> Result<Option<Catalogue>> {
        let Self::File { text, .. } = self else { return Ok(None) };
        Ok(Some(Catalogue::of_file(&tapwright_pool::TaskFile::parse(text)?)))
    }
}

impl Recipe {
    pub fn pretrained(files: &Source, settings: vlm::Settings, int8: bool) -> Result<Self> {
        Ok(Self::Pretrained { base: files.base().to_owned(), fingerprint: checksum(&files.samples()?), settings, int8 })
    }
}
