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
use tapwright_agent::no_effect::excerpt;

/// The version of the run's record, which rejects the workers of an earlier version. It also changes when episodes are
/// judged by other rules, or a policy is shown other things, since the steps that workers return are a network's inputs.
pub const VERSION: u32 = 3;
/// The version of all else on the server, the bodies included.
const MESSAGE_VERSION: u32 = 1;

/// A lock that holds the id of the run that has the queue. It expires unless it is renewed.
pub const OWNER: &str = "tapwright:owner";
pub const RUN: &str = "tapwright:run";
pub const WORKERS: &str = "tapwright:workers";
pub const JOBS: &str = "tapwright:orders";
pub const RESULTS: &str = "tapwright:answers";
pub const DEAD_LETTERS: &str = "tapwright:aside";
/// The consumer group of `JOBS`.
pub const GROUP: &str = "workers";

/// The keys of a killed run expire after this. A live run renews them, or sends them again.
pub const TTL_SECONDS: i64 = 3600;

/// The server's default limit for a string.
const MAX_BODY_BYTES: usize = 512 << 20;
const MAX_UNPACKED_BYTES: u64 = 4 << 30;
const MAX_DEAD_LETTERS: usize = 100;
const DEAD_LETTER_BYTES: usize = 1024;

/// Which attempt at which job a message is about.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AttemptId {
    pub run: String,
    pub number: u64,
    /// From 1. A job is requeued when a worker fails at it.
    pub attempt: u32,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct JobHeader {
    #[serde(flatten)]
    pub id: AttemptId,
    pub episodes: usize,
    /// The version of the files, which counts up within a run.
    pub weights: u64,
    /// The oldest version that it may be played with.
    pub oldest_weights: u64,
    /// Their checksums, by their names.
    pub files: BTreeMap<String, String>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct ResultHeader {
    #[serde(flatten)]
    pub id: AttemptId,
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
    #[serde(rename = "played")]
    Completed(u64),
    /// For this reason, which may be the job's own fault.
    Failed(String),
    /// Not attempted, as when the server has lost its files.
    #[serde(rename = "returned")]
    Released,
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
pub enum DecodeError {
    #[error("it has message version {0}, and this release has version {VERSION}")]
    Version(u32),
    #[error("{0}")]
    Malformed(String),
}

/// Text from another machine, with nothing left in it that a terminal would obey.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

pub fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(&Versioned { version: MESSAGE_VERSION, rest: value }).expect("records are plain data")
}

/// The run's record has a version of its own.
pub fn run_to_json(run: &impl Serialize) -> String {
    serde_json::to_string(&Versioned { version: VERSION, rest: run }).expect("records are plain data")
}

pub fn from_json<T: DeserializeOwned>(json: &[u8]) -> Result<T, DecodeError> {
    let malformed = |error: serde_json::Error| DecodeError::Malformed(excerpt(&error.to_string()));
    match serde_json::from_slice::<Versioned<()>>(json).map_err(malformed)?.version {
        1..=VERSION => serde_json::from_slice(json).map_err(malformed),
        other => Err(DecodeError::Version(other)),
    }
}

pub fn pack(value: &impl Serialize) -> Result<Vec<u8>, String> {
    let mut packer = FrameEncoder::with_frame_info(FrameInfo::new().content_checksum(true), Vec::new());
    // The buffer hands on what it holds when it is dropped, and writing to memory does not fail.
    ciborium::into_writer(value, BufWriter::new(&mut packer)).map_err(|error| error.to_string())?;
    let body = packer.finish().map_err(|error| error.to_string())?;
    match body.len() {
        ..=MAX_BODY_BYTES => Ok(body),
        bytes => Err(format!("it takes {} MB, and a message holds {} MB", bytes >> 20, MAX_BODY_BYTES >> 20)),
    }
}

pub fn unpack<T: DeserializeOwned>(body: &[u8]) -> Result<T, String> {
    // All of it first, since the checksum comes last.
    let mut cbor = Vec::new();
    let read = FrameDecoder::new(body).take(MAX_UNPACKED_BYTES).read_to_end(&mut cbor);
    read.map_err(|error| format!("its body is damaged: {error}"))?;
    ciborium::from_reader(&cbor[..]).map_err(|error| excerpt(&format!("its body is of another kind: {error}")))
}

/// Empty where the message has no such field.
pub fn field<'a>(message: &'a StreamId, name: &str) -> &'a [u8] {
    if let Some(Value::BulkString(bytes)) = message.map.get(name) { bytes } else { &[] }
}

pub fn header<T: DeserializeOwned>(message: &StreamId) -> Result<T, String> {
    from_json(field(message, "head")).map_err(|why| format!("its head cannot be read: {why}"))
}

/// Adds the start of an unusable message to the dead-letter stream, for `status` to show.
pub fn dead_letter(commands: &mut Pipeline, stream: &str, message: &StreamId, reason: &str) {
    let start = |name| field(message, name).iter().copied().take(DEAD_LETTER_BYTES).collect::<Vec<u8>>();
    let place = format!("{stream} {}", message.id);
    let fields = [("from", place.into()), ("reason", reason.into()), ("head", start("head")), ("body", start("body"))];
    commands.xadd_maxlen(DEAD_LETTERS, StreamMaxlen::Equals(MAX_DEAD_LETTERS), "*", &fields);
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
    fn an_unknown_version_is_distinguished_from_malformed_json() {
        let id = AttemptId { run: "a".into(), number: 7, attempt: 1 };
        assert_eq!(from_json(to_json(&id).as_bytes()), Ok(id));
        assert_eq!(from_json::<AttemptId>(br#"{"version":9,"new":[]}"#), Err(DecodeError::Version(9)));
        assert!(matches!(from_json::<AttemptId>(br#"{"version":1}"#), Err(DecodeError::Malformed(_))));
    }
}
