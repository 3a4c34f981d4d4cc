//! Everything that a run needs to resume, in one safetensors file.

use std::io::ErrorKind;
use std::path::Path;

use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tapwright_data::report::SampleEpisode;

use crate::error::Error;
use crate::optim::AdamW;
use crate::stage::Stage;

pub const FILE: &str = "resume.safetensors";
/// The format version of this file, and of the JSON files beside it.
pub const VERSION: u32 = 1;
const HEADER_KEY: &str = "tapwright";
const KIND: &str = "state of a run";
const FLOAT_TENSORS: [&str; 4] = ["parameters", "reference", "adamw.mean", "adamw.mean_square"];
const CBOR_TENSORS: [&str; 2] = ["run", "stage"];

/// A run's state, except for that of the current stage.
pub struct Checkpoint {
    pub optimizer: AdamW,
    /// The reference policy: the parameters that the current stage started with.
    pub reference: Vec<f32>,
    pub run: RunState,
}

#[derive(Default, Serialize, Deserialize)]
pub struct RunState {
    pub finished: Vec<Stage>,
    pub seconds: f64,
    /// The length of `metrics.jsonl` at this checkpoint.
    pub metrics_bytes: u64,
    /// From the latest validation.
    #[serde(rename = "stories")]
    pub sample_episodes: Vec<SampleEpisode>,
}

#[derive(Serialize, Deserialize)]
struct Header {
    version: u32,
    kind: String,
    /// The CRC-32 of all tensors, in the order of `FLOAT_TENSORS` and `CBOR_TENSORS`.
    #[serde(default)]
    checksum: u32,
}

impl Checkpoint {
    /// `stage_state` is that of the current stage, from [`encode`]; empty between two stages.
    pub fn to_bytes(&self, stage_state: &[u8]) -> Vec<u8> {
        let AdamW { parameters, exp_avg, exp_avg_sq, steps, consecutive_skips } = &self.optimizer;
        let floats = [parameters, &self.reference, exp_avg, exp_avg_sq];
        let floats = floats.map(|values| values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<u8>>());
        let run = encode(&(&self.run, steps, consecutive_skips));
        let parts = floats
            .iter()
            .map(|bytes| (Dtype::F32, bytes.as_slice()))
            .chain([(Dtype::U8, &*run), (Dtype::U8, stage_state)]);
        let header =
            Header { version: VERSION, kind: KIND.to_owned(), checksum: checksum(parts.clone().map(|it| it.1)) };
        let header = serde_json::to_string(&header).expect("the header is plain data");
        let views = parts.map(|(kind, bytes)| {
            TensorView::new(kind, vec![bytes.len() * 8 / kind.bitsize()], bytes).expect("the bytes fill the shape")
        });
        let named = FLOAT_TENSORS.into_iter().chain(CBOR_TENSORS).zip(views);
        safetensors::serialize(named, Some([(HEADER_KEY.to_owned(), header)].into())).expect("the views are valid")
    }

    /// The checkpoint in the file and its stage's state; `None` if there is no such file.
    pub fn read(path: &Path) -> Result<Option<(Self, Vec<u8>)>, Error> {
        let bytes = match std::fs::read(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            read => read.map_err(Error::reading(path))?,
        };
        let corrupt = |cause: &dyn ToString| Error::corrupt(path, cause.to_string());
        let (_, metadata) = SafeTensors::read_metadata(&bytes).map_err(|cause| corrupt(&cause))?;
        let header =
            metadata.metadata().as_ref().and_then(|entries| serde_json::from_str(entries.get(HEADER_KEY)?).ok());
        let header = header.filter(|header: &Header| header.kind == KIND);
        let header = header.ok_or_else(|| corrupt(&"it is not the state of a run"))?;
        if header.version > VERSION {
            return Err(Error::TooNew { path: path.to_owned(), version: header.version });
        }
        let tensors = SafeTensors::deserialize(&bytes).map_err(|cause| corrupt(&cause))?;
        let parts =
            FLOAT_TENSORS.into_iter().chain(CBOR_TENSORS).map(|name| tensors.tensor(name).map(|tensor| tensor.data()));
        let parts: Vec<&[u8]> = parts.collect::<Result<_, _>>().map_err(|cause| corrupt(&cause))?;
        if checksum(parts.iter().copied()) != header.checksum {
            return Err(corrupt(&"its checksum is wrong"));
        }
        let floats = |at: usize| parts[at].as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect();
        let [parameters, reference, exp_avg, exp_avg_sq] = std::array::from_fn(floats);
        let (run, steps, consecutive_skips) = decode(parts[4], path)?;
        let optimizer = AdamW { parameters, exp_avg, exp_avg_sq, steps, consecutive_skips };
        Ok(Some((Self { optimizer, reference, run }, parts[5].to_vec())))
    }
}

pub fn encode(state: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::new();
    ciborium::into_writer(state, &mut bytes).expect("a state is plain data");
    bytes
}

/// `path` is the file that the bytes came from.
pub fn decode<T: DeserializeOwned>(bytes: &[u8], path: &Path) -> Result<T, Error> {
    ciborium::from_reader(bytes).map_err(|cause| Error::corrupt(path, cause))
}

fn checksum<'a>(parts: impl Iterator<Item = &'a [u8]>) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    parts.for_each(|part| hasher.update(part));
    hasher.finalize()
}
