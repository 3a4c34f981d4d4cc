//! All that a run needs to go on, in one safetensors file.

use std::io::ErrorKind;
use std::path::Path;

use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::folder::VERSION;
use crate::learning::{Learner, Moments};
use crate::report::Story;
use crate::{Error, Stage};

pub const FILE: &str = "resume.safetensors";
const HEADER_KEY: &str = "tapwright";
const KIND: &str = "state of a run";
const FLOATS: [&str; 4] = ["parameters", "reference", "adamw.mean", "adamw.mean_square"];
/// These are CBOR.
const RECORDS: [&str; 2] = ["run", "stage"];

/// A run's state, but for that of the stage under way.
pub struct Checkpoint {
    pub learner: Learner,
    /// The parameters that the stage under way started with.
    pub reference: Vec<f32>,
    pub progress: Progress,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Progress {
    pub finished: Vec<Stage>,
    pub seconds: f64,
    pub metrics_bytes: u64,
    /// From the latest validation.
    pub stories: Vec<Story>,
}

#[derive(Serialize, Deserialize)]
struct Header {
    version: u32,
    kind: String,
    /// The CRC-32 of all tensors, in the order of `FLOATS` and `RECORDS`.
    #[serde(default)]
    checksum: u32,
}

impl Checkpoint {
    /// `stage` is the state of the stage under way, from [`encode`]; empty between two stages.
    pub fn to_bytes(&self, stage: &[u8]) -> Vec<u8> {
        let Learner { parameters, moments } = &self.learner;
        let floats = [parameters, &self.reference, &moments.mean, &moments.mean_square];
        let floats = floats.map(|values| values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<u8>>());
        let run = encode(&(&self.progress, moments.updates, moments.skips_in_a_row));
        let parts =
            floats.iter().map(|bytes| (Dtype::F32, bytes.as_slice())).chain([(Dtype::U8, &*run), (Dtype::U8, stage)]);
        let header =
            Header { version: VERSION, kind: KIND.to_owned(), checksum: checksum(parts.clone().map(|it| it.1)) };
        let header = serde_json::to_string(&header).expect("the header is plain data");
        let views = parts.map(|(kind, bytes)| {
            TensorView::new(kind, vec![bytes.len() * 8 / kind.bitsize()], bytes).expect("the bytes fill the shape")
        });
        let named = FLOATS.into_iter().chain(RECORDS).zip(views);
        safetensors::serialize(named, Some([(HEADER_KEY.to_owned(), header)].into())).expect("the views are valid")
    }

    /// The checkpoint in the file and its stage's state; `None` if there is no such file.
    pub fn read(path: &Path) -> Result<Option<(Self, Vec<u8>)>, Error> {
        let bytes = match std::fs::read(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            read => read.map_err(Error::reading(path))?,
        };
        let damaged = |cause: &dyn ToString| Error::damaged(path, cause.to_string());
        let (_, metadata) = SafeTensors::read_metadata(&bytes).map_err(|cause| damaged(&cause))?;
        let header =
            metadata.metadata().as_ref().and_then(|entries| serde_json::from_str(entries.get(HEADER_KEY)?).ok());
        let header = header.filter(|header: &Header| header.kind == KIND);
        let header = header.ok_or_else(|| damaged(&"it is not the state of a run"))?;
        if header.version > VERSION {
            return Err(Error::TooNew { path: path.to_owned(), version: header.version });
        }
        let tensors = SafeTensors::deserialize(&bytes).map_err(|cause| damaged(&cause))?;
        let parts = FLOATS.into_iter().chain(RECORDS).map(|name| tensors.tensor(name).map(|tensor| tensor.data()));
        let parts: Vec<&[u8]> = parts.collect::<Result<_, _>>().map_err(|cause| damaged(&cause))?;
        if checksum(parts.iter().copied()) != header.checksum {
            return Err(damaged(&"its checksum is wrong"));
        }
        let floats = |at: usize| parts[at].as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect();
        let [parameters, reference, mean, mean_square] = std::array::from_fn(floats);
        let (progress, updates, skips_in_a_row) = decode(parts[4], path)?;
        let learner = Learner { parameters, moments: Moments { mean, mean_square, updates, skips_in_a_row } };
        Ok(Some((Self { learner, reference, progress }, parts[5].to_vec())))
    }
}

pub fn encode(state: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::new();
    ciborium::into_writer(state, &mut bytes).expect("a state is plain data");
    bytes
}

/// `path` is the file that the bytes came from.
pub fn decode<T: DeserializeOwned>(bytes: &[u8], path: &Path) -> Result<T, Error> {
    ciborium::from_reader(bytes).map_err(|cause| Error::damaged(path, cause))
}

fn checksum<'a>(parts: impl Iterator<Item = &'a [u8]>) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    parts.for_each(|part| hasher.update(part));
    hasher.finalize()
}
