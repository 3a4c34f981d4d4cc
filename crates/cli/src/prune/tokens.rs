//! Exact token counts, by a Hugging Face tokenizer.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use tapwright_policy::vlm::hf_hub_download;
use tokenizers::Tokenizer;

const FILE_NAME: &str = "tokenizer.json";
/// Bytes that are encoded at a time. The library takes over a hundred times as much memory as the text.
const WINDOW: usize = 64 << 10;
/// Bytes that one window shares with the next.
const SEAM: usize = 1 << 10;
/// Tokens in a seam that both windows must agree on.
const AGREEMENT: usize = 4;

pub struct TokenCounter(Tokenizer);

impl TokenCounter {
    /// Loads a `tokenizer.json`, a model folder that has one, or that of `hf:OWNER/NAME`.
    pub fn load(name: &str) -> Result<Self> {
        let path = match name.strip_prefix("hf:") {
            Some(model) => hf_hub_download(model, FILE_NAME)
                .with_context(|| format!("cannot download the {FILE_NAME} of {model}"))?,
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
    ///
    /// A cut changes only the tokens near it. So two windows that overlap have the tokens of the whole, plus those of
    /// their seam once more. That is checked at each seam, and a window grows until it holds.
    pub fn count(&self, text: &str) -> Result<usize> {
        let boundary = |offset| text.floor_char_boundary(offset);
        let (mut start, mut end) = (0, boundary(WINDOW));
        let (mut earlier, mut repeated) = (0, 0);
        let mut window = self.encode(&text[..end])?;
        while end < text.len() {
            let (next_start, next_end) = (boundary(end - SEAM), boundary(end + WINDOW));
            let (seam, next) = (self.encode(&text[next_start..end])?, self.encode(&text[next_start..next_end])?);
            if agree(&window, &seam, &next) {
                earlier += window.len();
                repeated += seam.len();
                (start, end, window) = (next_start, next_end, next);
            } else {
                end = boundary(end + (end - start) / 2 + 1);
                window = self.encode(&text[start..end])?;
            }
        }
        Ok(earlier + window.len() - repeated)
    }

    fn encode(&self, text: &str) -> Result<Vec<u32>> {
        Ok(self.0.encode_fast(text, false).map_err(anyhow::Error::from_boxed)?.get_ids().to_vec())
    }
}

/// Whether the middle of a seam is encoded alike alone, at the end of one window and at the start of the next.
fn agree(window: &[u32], seam: &[u32], next: &[u32]) -> bool {
    let from_start = seam.iter().zip(next).take_while(|(a, b)| a == b).count();
    let from_end = seam.iter().rev().zip(window.iter().rev()).take_while(|(a, b)| a == b).count();
    from_start + from_end >= seam.len() + AGREEMENT
}
