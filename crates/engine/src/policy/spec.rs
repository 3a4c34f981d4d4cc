//! A policy as plain data, from which a worker builds the same one.

use anyhow::Result;
use serde::{Deserialize, Serialize};
use tapwright_policy::vlm::{self, Source};
use tapwright_queue::checksum;

/// A model's files, with their names.
pub type NamedFiles = Vec<(&'static str, Vec<u8>)>;

/// The kind of a policy, which tells a worker how to load the files that come with it.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PolicySpec {
    /// The files are its checkpoint.
    Nano,
    /// The files are its adapter. The base model is gigabytes, which each worker gets by itself.
    Pretrained {
        /// The base model's name on the hub, or its folder.
        base: String,
        /// A checksum of samples of the base model's weights.
        fingerprint: String,
        /// Its prompt and limits.
        settings: vlm::Settings,
        /// Whether its weights are quantised.
        int8: bool,
    },
    /// There are no files.
    Served {
        /// `openai:URL#MODEL`
        address: String,
        /// Its prompt and sampling.
        settings: tapwright_served::Settings,
    },
    /// `expert`, `rules`, `random` or `noop`.
    Scripted(String),
}

impl PolicySpec {
    pub(crate) fn pretrained(files: &Source, settings: vlm::Settings, int8: bool) -> Result<Self> {
        Ok(Self::Pretrained {
            base: files.base().to_owned(),
            fingerprint: checksum(&files.fingerprint_bytes()?),
            settings,
            int8,
        })
    }
}
