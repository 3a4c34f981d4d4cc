//! What an importer gives for each record of its input.

use crate::dataset::{BadRecord, DataSplit, Error};

/// An episode's file, yet to be written.
pub struct Converted {
    /// Without its extension.
    pub name: String,
    pub split: DataSplit,
    pub bytes: Vec<u8>,
    pub steps: usize,
}

/// Takes each record of an input. An error ends the import.
pub type Sink<'a> = &'a mut dyn FnMut(Result<Converted, BadRecord>) -> Result<(), Error>;
