//! Exact token counts, by a Hugging Face tokenizer.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use tokenizers::Tokenizer;

const FILE_NAME: &str = "tokenizer.json";

pub struct TokenCounter(Tokenizer);

impl TokenCounter {
    /// Loads a `tokenizer.json`, a model folder that has one, or that of `hf:OWNER/NAME`.
    pub fn load(name: &str) -> Result<Self> {
        let path = match name.strip_prefix("hf:") {
            Some(model) => download(model).with_context(|| format!("cannot download the {FILE_NAME} of {model}"))?,
            None if PathBuf::from(name).is_dir() => PathBuf::from(name).join(FILE_NAME),
            None => PathBuf::from(name),
        };
        let mut tokenizer = Tokenizer::from_file(&path).map_err(|error| {
            anyhow!("cannot read the tokenizer {}: {error}; pass a {FILE_NAME}, or hf:OWNER/NAME", path.display())
        })?;
        // A file can ask for either, and both would falsify the count.
        tokenizer.with_padding(None).with_truncation(None).map_err(anyhow::Error::from_boxed)?;
        Ok(Self(tokenizer))
    }

    /// The tokens of `text` alone, without those that start or end a prompt.
    pub fn count(&self, text: &str) -> Result<usize> {
        Ok(self.0.encode_fast(text, false).map_err(anyhow::Error::from_boxed)?.len())
    }
}

fn download(model: &str) -> Result<PathBuf> {
    let (owner, name) = model.split_once('/').unwrap_or(("", model));
    Ok(hf_hub::HFClientSync::new()?.model(owner, name).download_file().filename(FILE_NAME).send()?)
}
