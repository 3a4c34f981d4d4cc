//! Tensors in safetensors files, read one at a time.

use std::collections::{BTreeMap, BTreeSet};

use half::{bf16, f16};
use safetensors::Dtype;
use safetensors::tensor::{Metadata, TensorInfo};
use serde::Deserialize;

use super::read::{MAX_TEXT_BYTES, ModelFiles, damaged, json, missing, problem, read};
use super::weight_names::WeightNames;
use crate::Error;
use crate::checkpoint::checksum;

pub const SINGLE_FILE: &str = "model.safetensors";
pub const INDEX: &str = "model.safetensors.index.json";

/// A key of the metadata.
const CHECKSUM: &str = "tapwright_checksum";
/// A layer's last matrix may be zeros, which switches the layer off. Any other would have stopped its training.
const MAY_BE_ZEROS: [&str; 3] = [".lora_B.weight", "o_proj.weight", "down_proj.weight"];

pub struct WeightFiles<'a> {
    files: &'a dyn ModelFiles,
    pub names: &'static WeightNames,
    /// By [`WeightNames::current`].
    pub entries: BTreeMap<String, Entry>,
    /// That of an adapter which Tapwright wrote.
    checksum: Option<String>,
}

pub struct Entry {
    pub file: String,
    /// As the file has it.
    pub name: String,
    pub info: TensorInfo,
    /// Where the file's data starts.
    start: u64,
}

/// A tensor as its file stores it.
pub struct StoredTensor {
    pub bytes: Vec<u8>,
    pub dtype: Dtype,
    pub shape: Vec<usize>,
}

impl<'a> WeightFiles<'a> {
    /// The files that hold a model's weights. None of them is read.
    pub fn shards(files: &dyn ModelFiles) -> Result<BTreeSet<String>, Error> {
        #[derive(Deserialize)]
        struct Index {
            weight_map: BTreeMap<String, String>,
        }
        if files.size(SINGLE_FILE).is_some() {
            return Ok([SINGLE_FILE.to_owned()].into());
        }
        let index: Index = json(files, INDEX)?.ok_or_else(|| {
            problem(SINGLE_FILE, format_args!("is missing, as is {INDEX}; only safetensors are read"))
        })?;
        let shards: BTreeSet<String> = index.weight_map.into_values().collect();
        if let Some(path) = shards.iter().find(|shard| shard.contains(['/', '\\'])) {
            return Err(damaged(INDEX, format_args!("it names {path}, which is not beside it")));
        }
        let absent: Vec<&str> = shards.iter().map(String::as_str).filter(|shard| files.size(shard).is_none()).collect();
        match absent.len() {
            0 => Ok(shards),
            1 => Err(problem(absent[0], format_args!("is missing, one of {} shards", shards.len()))),
            _ => Err(problem(&absent.join(", "), format_args!("are missing, of {} shards", shards.len()))),
        }
    }

    /// Reads the headers, and checks that each file is as long as its header says.
    pub fn open(
        files: &'a dyn ModelFiles,
        shards: impl IntoIterator<Item = String>,
        names: &'static WeightNames,
    ) -> Result<Self, Error> {
        let (mut entries, mut checksum) = (BTreeMap::new(), None);
        for file in shards {
            let size = files.size(&file).ok_or_else(|| missing(&file))?;
            let opening = read(files, &file, 0..size.min(8))?;
            if opening == b"version " {
                return Err(problem(&file, "is only a pointer of Git LFS; run `git lfs pull`"));
            }
            let length = opening.try_into().map(u64::from_le_bytes).ok();
            let start = length.filter(|&length| length <= MAX_TEXT_BYTES.min(size - 8)).map(|length| length + 8);
            let start = start.ok_or_else(|| damaged(&file, "it has no safetensors header"))?;
            let header: Metadata =
                serde_json::from_slice(&read(files, &file, 8..start)?).map_err(|cause| damaged(&file, cause))?;
            let expected = start + header.data_len() as u64;
            if size != expected {
                return Err(damaged(&file, format_args!("it has {size} bytes, and its header says {expected}")));
            }
            checksum = header.metadata().as_ref().and_then(|it| it.get(CHECKSUM).cloned());
            for (name, info) in header.tensors() {
                entries.insert(names.current(&name), Entry { file: file.clone(), name, info: info.clone(), start });
            }
        }
        Ok(Self { files, names, entries, checksum })
    }

    /// Reads all of a single `file` to compare it with its checksum, if it states one.
    pub fn verify(&self, file: &str) -> Result<(), Error> {
        let Some(stated) = &self.checksum else { return Ok(()) };
        let all = self.entries.values().map(|entry| Ok((&*entry.name, self.bytes(entry)?)));
        let all = all.collect::<Result<Vec<_>, Error>>()?;
        let found = checksum(all.iter().map(|(name, bytes)| (*name, &**bytes)));
        if found == *stated { Ok(()) } else { Err(damaged(file, "its checksum is wrong")) }
    }

    fn bytes(&self, Entry { file, info, start, .. }: &Entry) -> Result<Vec<u8>, Error> {
        let (first, end) = info.data_offsets;
        read(self.files, file, start + first as u64..start + end as u64)
    }

    pub fn read(&self, name: &str) -> Result<StoredTensor, Error> {
        let entry @ Entry { file, info, .. } =
            self.entries.get(name).ok_or_else(|| problem(name, "is missing from the weights"))?;
        if ![Dtype::BF16, Dtype::F16, Dtype::F32].contains(&info.dtype) {
            return Err(Error::Unsupported(format!("a model with weights of the type {}", info.dtype)));
        }
        let bytes = self.bytes(entry)?;
        // A download that was stopped may have its whole length, and files from elsewhere have no checksum.
        let must_hold_numbers = info.shape.len() > 1 && !MAY_BE_ZEROS.iter().any(|end| name.ends_with(end));
        if must_hold_numbers && !bytes.is_empty() && bytes.iter().all(|&byte| byte == 0) {
            return Err(damaged(file, format_args!("{name} is all zeros, as after a copy that did not finish")));
        }
        Ok(StoredTensor { bytes, dtype: info.dtype, shape: info.shape.clone() })
    }
}

/// The file of an adapter's weights, with their checksum.
#[cfg(feature = "native")]
pub fn with_checksum(tensors: &[(String, &StoredTensor)]) -> Vec<u8> {
    let sum = checksum(tensors.iter().map(|(name, stored)| (&**name, &*stored.bytes)));
    let file = safetensors::serialize(tensors.iter().cloned(), Some([("format".into(), "pt".into())].into()));
    let file = file.expect("the tensors are valid");
    // The library writes two keys in a random order. This one takes 32 bytes, so the tensors stay aligned.
    let (added, i) = (format!(r#""{CHECKSUM}":"{sum}","#), 8 + r#"{"__metadata__":{"#.len());
    let length = u64::from_le_bytes(*file.first_chunk().expect("it has a header")) + added.len() as u64;
    [&length.to_le_bytes(), &file[8..i], added.as_bytes(), &file[i..]].concat()
}

impl StoredTensor {
    pub fn of(values: &[f32], shape: Vec<usize>, dtype: Dtype) -> Self {
        let bytes = match dtype {
            Dtype::BF16 => values.iter().flat_map(|&value| bf16::from_f32(value).to_le_bytes()).collect(),
            Dtype::F16 => values.iter().flat_map(|&value| f16::from_f32(value).to_le_bytes()).collect(),
            _ => values.iter().flat_map(|value| value.to_le_bytes()).collect(),
        };
        Self { bytes, dtype, shape }
    }

    /// Fills `values` with the numbers from the `first` on.
    pub fn copy(&self, first: usize, values: &mut [f32]) {
        fn each<const N: usize>(bytes: &[u8], first: usize, values: &mut [f32], read: impl Fn([u8; N]) -> f32) {
            values.iter_mut().zip(&bytes.as_chunks().0[first..]).for_each(|(value, &bytes)| *value = read(bytes));
        }
        match self.dtype {
            Dtype::BF16 => each(&self.bytes, first, values, |bytes| bf16::from_le_bytes(bytes).to_f32()),
            Dtype::F16 => each(&self.bytes, first, values, |bytes| f16::from_le_bytes(bytes).to_f32()),
            _ => each(&self.bytes, first, values, f32::from_le_bytes),
        }
    }

    pub fn floats(&self) -> Vec<f32> {
        let mut values = vec![0.0; self.shape.iter().product()];
        self.copy(0, &mut values);
        values
    }
}

#[cfg(feature = "native")]
impl safetensors::View for &StoredTensor {
    fn dtype(&self) -> Dtype {
        self.dtype
    }

    fn shape(&self) -> &[usize] {
        &self.shape
    }

    fn data(&self) -> std::borrow::Cow<'_, [u8]> {
        self.bytes.as_slice().into()
    }

    fn data_len(&self) -> usize {
        self.bytes.len()
    }
}
