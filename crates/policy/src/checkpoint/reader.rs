//! The header and the checksum of a model file, and how one is read.

use std::fmt::Display;

use burn::module::{Module, ModuleMapper, Param};
use burn::tensor::{Device, Tensor};
use half::f16;
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::tensors::upload;

pub const VERSION: u32 = 2;

/// A file that was never written to its end, or that a crash has left a hole in, has whole blocks of zeros. Trained
/// numbers have none. This is all that can be checked in version 1, which has no checksum.
const ZEROS_ANYWHERE: usize = 4096;
const ZEROS_AT_THE_END: usize = 16;

/// The header is JSON under one metadata key, because safetensors writes several keys in a random order.
pub const HEADER_KEY: &str = "tapwright";

#[derive(Deserialize, Serialize)]
pub struct Header {
    pub version: u32,
    pub kind: String,
    /// The fingerprint of the embedding that the weights were trained with. An embedding that was first stored as
    /// version 1 states the one that it had then.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub embedding: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub calibration_temperature: Option<f32>,
    /// From version 2 on.
    pub checksum: Option<String>,
}

/// The CRC-32 of each tensor's name and bytes, in the order of the names, as eight hexadecimal digits.
pub fn checksum<'a>(tensors: impl IntoIterator<Item = (&'a str, &'a [u8])>) -> String {
    let (mut tensors, mut hasher) = (Vec::from_iter(tensors), crc32fast::Hasher::new());
    tensors.sort_by_key(|(name, _)| *name);
    tensors.iter().flat_map(|(name, bytes)| [name.as_bytes(), bytes]).for_each(|part| hasher.update(part));
    format!("{:08x}", hasher.finalize())
}

fn has_zeroed_block(file: &[u8]) -> bool {
    // Any run of that length covers one of these halves, wherever it starts.
    file.as_chunks().0.contains(&[0; ZEROS_ANYWHERE / 2]) || file.ends_with(&[0; ZEROS_AT_THE_END])
}

/// An opened model file whose kind, version and checksum have been checked.
pub struct ModelFile<'bytes> {
    kind: &'static str,
    header: Header,
    tensors: SafeTensors<'bytes>,
}

impl<'bytes> ModelFile<'bytes> {
    pub fn open(kind: &'static str, bytes: &'bytes [u8]) -> Result<Self, Error> {
        let damaged = |cause: &dyn Display| Error::Damaged { file: kind, cause: cause.to_string() };
        let (_, metadata) = SafeTensors::read_metadata(bytes).map_err(|cause| damaged(&cause))?;
        let header = metadata.metadata().as_ref().and_then(|entries| entries.get(HEADER_KEY));
        let header = header.ok_or_else(|| damaged(&"it has no Tapwright header"))?;
        let header: Header = serde_json::from_str(header).map_err(|cause| damaged(&cause))?;
        if header.version > VERSION {
            return Err(Error::TooNew { file: kind, version: header.version });
        }
        if header.kind != kind {
            return Err(damaged(&format_args!("it holds the {}", header.kind)));
        }
        let tensors = SafeTensors::deserialize(bytes).map_err(|cause| damaged(&cause))?;
        match &header.checksum {
            None if header.version > 1 => Err(damaged(&"it has no checksum")),
            None if has_zeroed_block(bytes) => {
                Err(damaged(&"a part of it is zeros, as after a copy that did not finish"))
            }
            Some(stated) if *stated != checksum(tensors.iter().map(|(name, tensor)| (name, tensor.data()))) => {
                Err(damaged(&"its checksum is wrong"))
            }
            _ => Ok(Self { kind, header, tensors }),
        }
    }

    pub fn embedding_fingerprint(&self) -> Option<&str> {
        self.header.embedding.as_deref()
    }

    /// It is 1 in a file that states none.
    pub fn calibration_temperature(&self) -> Result<f32, Error> {
        match self.header.calibration_temperature.unwrap_or(1.0) {
            temperature @ 0.1..=10.0 => Ok(temperature),
            _ => Err(self.damaged("its calibration temperature is not from 0.1 to 10")),
        }
    }

    pub fn damaged(&self, cause: impl Display) -> Error {
        Error::Damaged { file: self.kind, cause: cause.to_string() }
    }

    pub fn tensor(&self, name: &str) -> Result<TensorView<'bytes>, Error> {
        self.tensors.tensor(name).map_err(|cause| self.damaged(cause))
    }

    pub fn has_tensor_under(&self, path: &str) -> bool {
        self.tensors.names().iter().any(|name| name.starts_with(path))
    }

    /// The finite numbers of the tensor `name`, which must have this shape.
    pub fn floats(&self, name: &str, shape: &[usize]) -> Result<Vec<f32>, Error> {
        let tensor = self.tensor(name)?;
        if tensor.shape() != shape {
            return Err(self.damaged(format_args!("{name} has the shape {:?}, not {shape:?}", tensor.shape())));
        }
        floats(&tensor)
            .filter(|values| values.iter().all(|value| value.is_finite()))
            .ok_or_else(|| self.damaged(format_args!("{name} does not hold finite numbers")))
    }

    /// Gives each parameter of `module` the value stored under its path.
    pub fn load_params<M: Module>(&self, module: M, device: &Device) -> Result<M, Error> {
        let mut loader = ParamLoader { file: self, device, path: Vec::new(), result: Ok(()) };
        let module = module.map(&mut loader);
        loader.result.map(|()| module)
    }
}

/// A tensor's numbers; `None` unless they are 16- or 32-bit floats.
pub fn floats(tensor: &TensorView) -> Option<Vec<f32>> {
    let bytes = tensor.data();
    match tensor.dtype() {
        Dtype::F16 => Some(bytes.as_chunks().0.iter().map(|&bytes| f16::from_le_bytes(bytes).to_f32()).collect()),
        Dtype::F32 => Some(bytes.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect()),
        _ => None,
    }
}

struct ParamLoader<'a> {
    file: &'a ModelFile<'a>,
    device: &'a Device,
    path: Vec<String>,
    result: Result<(), Error>,
}

impl ModuleMapper for ParamLoader<'_> {
    fn enter_module(&mut self, name: &str, _container: &str) {
        self.path.push(name.to_owned());
    }

    fn exit_module(&mut self, _name: &str, _container: &str) {
        self.path.pop();
    }

    fn map_float<const D: usize>(&mut self, param: Param<Tensor<D>>) -> Param<Tensor<D>> {
        let shape = param.lazy_shape().dims::<D>();
        match self.file.floats(&self.path.join("."), &shape) {
            Ok(values) => Param::from_tensor(upload(values, shape, self.device)),
            Err(error) => {
                self.result = Err(error);
                param
            }
        }
    }
}
