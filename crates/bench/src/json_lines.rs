//! The files of tasks that benchmarks read.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::de::DeserializeOwned;
use tapwright_engine::files::read_text;

/// One value for each line. `what` names them, for the error if there is none.
pub fn read<T: DeserializeOwned>(path: &Path, what: &str) -> Result<Vec<T>> {
    let read = || {
        let all: Vec<T> =
            serde_json::Deserializer::from_str(&read_text(path)?).into_iter().collect::<Result<_, _>>()?;
        ensure!(!all.is_empty(), "it holds no {what}");
        Ok(all)
    };
    read().with_context(|| path.display().to_string())
}
