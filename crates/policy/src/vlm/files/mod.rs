//! A model's files, in the layout of Hugging Face.

pub mod config;
#[cfg(feature = "native")]
mod hub;
#[cfg(feature = "native")]
mod merge;
pub mod peft;
#[cfg(feature = "native")]
mod source;
mod targets;
mod tensors;

use std::fmt::Display;
use std::io;
use std::ops::Range;

#[cfg(feature = "native")]
pub use hub::hf_hub_download;
#[cfg(feature = "native")]
pub use merge::{merge, rounding_loss};
use serde::de::DeserializeOwned;
use serde_json::Value;
#[cfg(feature = "native")]
pub use source::Source;
#[cfg(feature = "native")]
pub use tensors::with_checksum;
pub use tensors::{Stored, Tensors};

use crate::Error;

/// No tokenizer or configuration comes near this.
const LARGEST_TEXT: u64 = 200_000_000;

/// The files of a model, and those of its adapter if it has one, by their names.
pub trait ModelFiles {
    /// In bytes; `None` if there is no such file.
    fn size(&self, name: &str) -> Option<u64>;

    /// A part of a file.
    fn read(&self, name: &str, bytes: Range<u64>) -> io::Result<Vec<u8>>;
}

pub fn problem(file: &str, problem: impl Display) -> Error {
    Error::File { file: file.to_owned(), problem: problem.to_string() }
}

pub fn damaged(file: &str, cause: impl Display) -> Error {
    problem(file, format_args!("is damaged: {cause}"))
}

pub fn missing(file: &str) -> Error {
    problem(file, "is missing")
}

fn read(files: &dyn ModelFiles, name: &str, bytes: Range<u64>) -> Result<Vec<u8>, Error> {
    let length = bytes.end - bytes.start;
    let read = files.read(name, bytes).map_err(|cause| problem(name, format_args!("cannot be read: {cause}")))?;
    if read.len() as u64 == length { Ok(read) } else { Err(damaged(name, "it is cut off")) }
}

/// `None` if there is no such file.
pub fn text(files: &dyn ModelFiles, name: &str) -> Result<Option<String>, Error> {
    let Some(size) = files.size(name) else { return Ok(None) };
    if size > LARGEST_TEXT {
        return Err(damaged(name, "it is far too large"));
    }
    Ok(Some(encoding_rs::UTF_8.decode(&read(files, name, 0..size)?).0.into_owned()))
}

/// `None` if there is no such file.
pub fn json<T: DeserializeOwned>(files: &dyn ModelFiles, name: &str) -> Result<Option<T>, Error> {
    text(files, name)?.map(|text| serde_json::from_str(&text).map_err(|cause| damaged(name, cause))).transpose()
}

/// A `value` of the file `name`. An error names the key.
pub fn typed<T: DeserializeOwned>(name: &str, value: &Value) -> Result<T, Error> {
    serde_path_to_error::deserialize(value).map_err(|cause| damaged(name, cause))
}
