//! The model's tokenizer, and the bytes that each token stands for.

use std::collections::HashMap;
use std::sync::Arc;

use tokenizers::{AddedToken, DecoderWrapper};

use crate::Error;
use crate::vlm::files::{ModelFiles, damaged, missing, text};

const FILE: &str = "tokenizer.json";

pub struct Tokenizer {
    inner: tokenizers::Tokenizer,
    /// By token, for each of the model's logits. Empty for one that is no text, such as the end of a turn.
    pub bytes: Arc<[Box<[u8]>]>,
    special: Vec<String>,
}

impl Tokenizer {
    /// `vocab_size` is the number of the model's logits. The special tokens in `own` count as text, since prompts and
    /// replies hold them on purpose.
    pub fn read(files: &dyn ModelFiles, vocab_size: usize, own: &[&str]) -> Result<Self, Error> {
        let mut tokenizer: tokenizers::Tokenizer =
            text(files, FILE)?.ok_or_else(|| missing(FILE))?.parse().map_err(|it| damaged(FILE, it))?;
        tokenizer.with_padding(None).with_truncation(None).map_err(|cause| damaged(FILE, cause))?;
        if !matches!(tokenizer.get_decoder(), Some(DecoderWrapper::ByteLevel(_))) {
            return Err(Error::Unsupported("a tokenizer that is no byte-level BPE".to_owned()));
        }
        let (added, byte_decoder, mut bytes) =
            (tokenizer.get_added_tokens_decoder(), byte_decoder(), vec![Box::default(); vocab_size]);
        let is_special = |token: &AddedToken| token.special && !own.contains(&token.content.as_str());
        for (piece, token) in tokenizer.get_vocab(true) {
            let beyond = || damaged(FILE, format_args!("it has the token {token}, and the model only {vocab_size}"));
            *bytes.get_mut(token as usize).ok_or_else(beyond)? = match added.get(&token) {
                Some(added) if is_special(added) => Box::default(),
                Some(added) => added.content.as_bytes().into(),
                None => piece
                    .chars()
                    .map(|letter| byte_decoder.get(&letter).copied())
                    .collect::<Option<_>>()
                    .unwrap_or_default(),
            };
        }
        let special = added.into_values().filter(is_special).map(|token| token.content).collect();
        Ok(Self { inner: tokenizer, bytes: bytes.into(), special })
    }

    pub fn encode(&self, text: &str) -> Result<Vec<u32>, Error> {
        Ok(self.inner.encode_fast(text, false).map_err(|cause| damaged(FILE, cause))?.get_ids().to_vec())
    }

    pub fn token_id(&self, text: &str) -> Result<u32, Error> {
        self.inner.token_to_id(text).ok_or_else(|| damaged(FILE, format_args!("it lacks the token {text}")))
    }

    /// `words` with a zero-width space in each special token of this model, so that screen text cannot inject one.
    pub fn escape_special_tokens(&self, words: &str) -> String {
        let mut text = words.to_owned();
        for token in self.special.iter().filter(|token| words.contains(*token)) {
            let (first, rest) = token.split_at(token.ceil_char_boundary(1));
            text = text.replace(token, &format!("{first}\u{200b}{rest}"));
        }
        text
    }
}

/// A byte-level tokenizer writes a printable byte as itself, and the others as the letters from U+0100 on.
fn byte_decoder() -> HashMap<char, u8> {
    let (printable, others): (Vec<u8>, Vec<u8>) =
        (0..=255).partition(|byte| matches!(byte, 33..=126 | 161..=172 | 174..));
    printable.into_iter().map(|byte| (byte.into(), byte)).chain(('\u{100}'..).zip(others)).collect()
}
