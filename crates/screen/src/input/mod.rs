//! Finds the dump in what was pasted or saved.

use crate::{Dump, Error, Position};

pub(crate) fn read(text: &str) -> Result<Dump, Error> {
    let document = roxmltree::Document::parse(text)
        .map_err(|error| Error::Malformed { cause: error.to_string(), at: Position::new(text, 0) })?;
    Dump::from_document(&document)
}
