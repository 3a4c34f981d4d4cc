//! The server's keys, and the messages of its streams.
//!
//! A message has two fields. Its `head` is JSON, and says what the message belongs to. Its `body` is CBOR in an LZ4
//! frame with a checksum, and is only unpacked if it is wanted.

use std::collections::BTreeMap;
use std::io::{BufWriter, Read};
use std::num::NonZeroUsize;

use lz4_flex::frame::{FrameDecoder, FrameEncoder, FrameInfo};
use redis::streams::{StreamId, StreamMaxlen};
use redis::{Pipeline, Value};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::records::Run;
use crate::error::excerpt;

/// Of the run's record, which turns away the workers of an earlier version. It also changes when episodes are judged by
/// other rules, or a policy is shown other things, since the steps that workers return are a network's inputs.
pub const VERSION: u32 = 2;
/// Of all else on the server, the bodies included.
const MESSAGE_VERSION: u32 = 1;

/// The id of the run that has the queue. It lapses unless it is renewed.
pub const OWNER: &str = "tapwright:owner";
pub const RUN: &str = "tapwright:run";
pub const WORKERS: &str = "tapwright:workers";
pub const ORDERS: &str = "tapwright:orders";
pub const ANSWERS: &str = "tapwright:answers";
pub const ASIDE: &str = "tapwright:aside";
/// The consumer group of `ORDERS`.
pub const GROUP: &str = "workers";

/// What a killed run has left is gone after this. A run that lives renews it, or sends it again.
pub const LIFE_SECONDS: i64 = 3600;

/// A server takes no longer string, unless it is told to.
const LONGEST_BODY: usize = 512 << 20;
const LONGEST_UNPACKED: u64 = 4 << 30;
const MESSAGES_ASIDE: usize = 100;
const BYTES_ASIDE: usize = 1024;

/// Which job a message is about.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ticket {
    pub run: String,
    pub number: u64,
    /// From 1. A job is handed out again when a worker fails at it.
    pub attempt: u32,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Order {
    #[serde(flatten)]
    pub ticket: Ticket,
    pub episodes: usize,
    /// The version of the files, which counts up within a run.
    pub weights: u64,
    /// The oldest version that it may be played with.
    pub oldest_weights: u64,
    /// Their checksums, by their names.
    pub files: BTreeMap<String, String>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Answer {
    #[serde(flatten)]
    pub ticket: Ticket,
    pub worker: String,
    pub outcome: Outcome,
    /// How many attempts were cut short before it failed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub faults: Option<NonZeroUsize>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// With this version of the files.
    Played(u64),
    /// For this reason, which may be the job's own fault.
    Failed(String),
    /// Untried, as when the server has lost its files.
    Returned,
}

/// What every version of every JSON text on the server has.
#[derive(Serialize, Deserialize)]
pub struct Versioned<T> {
    pub version: u32,
    #[serde(flatten)]
    pub rest: T,
}

/// Why a JSON text cannot be used.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Unreadable {
    #[error("it has message version {0}, and this release has version {VERSION}")]
    Version(u32),
    #[error("{0}")]
    Malformed(String),
}

pub fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(&Versioned { version: MESSAGE_VERSION, rest: value }).expect("records are plain data")
}

pub fn run_to_json(run: &Run) -> String {
    serde_json::to_string(&Versioned { version: VERSION, rest: run }).expect("records are plain data")
}

pub fn from_json<T: DeserializeOwned>(json: &[u8]) -> Result<T, Unreadable> {
    let malformed = |error: serde_json::Error| Unreadable::Malformed(excerpt(&error.to_string()));
    match serde_json::from_slice::<Versioned<()>>(json).map_err(malformed)?.version {
        1..=VERSION => serde_json::from_slice(json).map_err(malformed),
        other => Err(Unreadable::Version(other)),
    }
}

pub fn pack(value: &impl Serialize) -> Result<Vec<u8>, String> {
    let mut packer = FrameEncoder::with_frame_info(FrameInfo::new().content_checksum(true), Vec::new());
    // The buffer hands on what it holds when it is dropped, and writing to memory does not fail.
    ciborium::into_writer(value, BufWriter::new(&mut packer)).map_err(|error| error.to_string())?;
    let body = packer.finish().map_err(|error| error.to_string())?;
    match body.len() {
        ..=LONGEST_BODY => Ok(body),
        bytes => Err(format!("it takes {} MB, and a message holds {} MB", bytes >> 20, LONGEST_BODY >> 20)),
    }
}

pub fn unpack<T: DeserializeOwned>(body: &[u8]) -> Result<T, String> {
    // All of it first, since the checksum comes last.
    let mut cbor = Vec::new();
    let read = FrameDecoder::new(body).take(LONGEST_UNPACKED).read_to_end(&mut cbor);
    read.map_err(|error| format!("its body is damaged: {error}"))?;
    ciborium::from_reader(&cbor[..]).map_err(|error| excerpt(&format!("its body is of another kind: {error}")))
}

/// Empty where the message has no such field.
pub fn field<'a>(message: &'a StreamId, name: &str) -> &'a [u8] {
    if let Some(Value::BulkString(bytes)) = message.map.get(name) { bytes } else { &[] }
}

pub fn head<T: DeserializeOwned>(message: &StreamId) -> Result<T, String> {
    from_json(field(message, "head")).map_err(|why| format!("its head cannot be read: {why}"))
}

/// Keeps the start of a message that nobody can use, for `status` to show.
pub fn set_aside(commands: &mut Pipeline, stream: &str, message: &StreamId, reason: &str) {
    let start = |name| field(message, name).iter().copied().take(BYTES_ASIDE).collect::<Vec<u8>>();
    let place = format!("{stream} {}", message.id);
    let fields = [("from", place.into()), ("reason", reason.into()), ("head", start("head")), ("body", start("body"))];
    commands.xadd_maxlen(ASIDE, StreamMaxlen::Equals(MESSAGES_ASIDE), "*", &fields);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_body_with_any_byte_changed_is_refused_or_the_same() {
        let value: Vec<String> = (0..40).map(|number| format!("step {number}")).collect();
        let body = pack(&value).unwrap();
        assert_eq!(unpack(&body), Ok(value.clone()));
        for at in 0..body.len() {
            let mut changed = body.clone();
            changed[at] ^= 0x10;
            assert!(unpack::<Vec<String>>(&changed).ok().is_none_or(|read| read == value), "{at}");
        }
        assert!(unpack::<u32>(&body).unwrap_err().contains("another kind"));
    }

    #[test]
    fn another_version_is_told_from_nonsense() {
        let ticket = Ticket { run: "a".into(), number: 7, attempt: 1 };
        assert_eq!(from_json(to_json(&ticket).as_bytes()), Ok(ticket));
        assert_eq!(from_json::<Ticket>(br#"{"version":9,"new":[]}"#), Err(Unreadable::Version(9)));
        assert!(matches!(from_json::<Ticket>(br#"{"version":1}"#), Err(Unreadable::Malformed(_))));
    }
}
