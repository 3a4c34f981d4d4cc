//! A pretrained sentence-transformers model: a BERT whose token vectors are averaged.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use burn::tensor::activation::{gelu, softmax};
use burn::tensor::module::{layer_norm, linear};
use burn::tensor::{Device, Tensor};
use rayon::prelude::*;
use safetensors::SafeTensors;
use serde::Deserialize;
use tokenizers::{ModelWrapper, Tokenizer};

use super::Progress;
use crate::Error;
use crate::checkpoint::floats;
use crate::cpu::simd::add_scaled;
use crate::tensors::{upload, values};
use crate::vlm::hf_hub_download;

const WORDS_PER_BATCH: usize = 128;

#[derive(Deserialize)]
struct Config {
    hidden_size: usize,
    num_attention_heads: usize,
    num_hidden_layers: usize,
    layer_norm_eps: f64,
}

pub struct Teacher {
    name: &'static str,
    config: Config,
    tokenizer: Tokenizer,
    /// The log-frequency of each token, where the tokenizer records one.
    log_frequencies: Vec<f32>,
    /// The three input tables stay on the host, where looking up a row is cheapest.
    tables: HashMap<String, Vec<f32>>,
    vectors: HashMap<String, Tensor<1>>,
    matrices: HashMap<String, Tensor<2>>,
}

impl Teacher {
    pub fn fetch(name: &'static str) -> Result<Self, Error> {
        Self::read(name).map_err(|cause| Error::Pretrained { model: name, cause: cause.to_string() })
    }

    fn read(name: &'static str) -> Result<Self, Box<dyn std::error::Error + Send + Sync>> {
        let download = |file: &str| hf_hub_download(&format!("sentence-transformers/{name}"), file);
        let config = serde_json::from_slice(&std::fs::read(download("config.json")?)?)?;
        let mut tokenizer = Tokenizer::from_file(download("tokenizer.json")?)?;
        tokenizer.with_padding(None);
        let log_frequencies = match tokenizer.get_model() {
            ModelWrapper::Unigram(model) => model.iter().map(|(_, score)| *score as f32).collect(),
            _ => Vec::new(),
        };
        let (mut tables, mut vectors, mut matrices) = (HashMap::new(), HashMap::new(), HashMap::new());
        let bytes = std::fs::read(download("model.safetensors")?)?;
        for (key, tensor) in SafeTensors::deserialize(&bytes)?.tensors() {
            let Some(numbers) = floats(&tensor) else { continue };
            match *tensor.shape() {
                _ if key.ends_with("_embeddings.weight") => drop(tables.insert(key, numbers)),
                [length] => drop(vectors.insert(key, upload(numbers, [length], &Device::flex()))),
                [outputs, inputs] => {
                    matrices.insert(key, upload(numbers, [outputs, inputs], &Device::flex()).transpose());
                }
                _ => {}
            }
        }
        Ok(Self { name, config, tokenizer, log_frequencies, tables, vectors, matrices })
    }

    /// The tokenizer's pieces, commonest first.
    pub fn pieces(&self) -> Vec<String> {
        (0..self.tokenizer.get_vocab_size(false) as u32).filter_map(|id| self.tokenizer.id_to_token(id)).collect()
    }

    /// Roughly what share of running text `word` makes up: at most that of its rarest piece.
    pub fn frequency(&self, word: &str) -> f32 {
        let Ok(encoding) = self.tokenizer.encode_fast(word, false) else { return 0.0 };
        let scores = encoding.get_ids().iter().filter_map(|&id| self.log_frequencies.get(id as usize));
        // Special tokens, such as the one for unknown characters, have the score 0.
        scores.filter(|&&score| score < 0.0).map(|score| score.exp()).reduce(f32::min).unwrap_or(0.0)
    }

    /// The sentence vector of each word on its own.
    pub fn encode(&self, words: &[&str], progress: Progress) -> Result<Vec<Vec<f32>>, Error> {
        let mut tokens = Vec::new();
        for (row, word) in words.iter().enumerate() {
            let encoding = self.tokenizer.encode_fast(*word, true);
            let encoding =
                encoding.map_err(|cause| Error::Pretrained { model: self.name, cause: cause.to_string() })?;
            tokens.push((row, encoding.get_ids().to_vec()));
        }
        // Batches of one length need no padding and no mask.
        tokens.sort_by_key(|(_, ids)| ids.len());
        let batches: Vec<_> =
            tokens.chunk_by(|a, b| a.1.len() == b.1.len()).flat_map(|alike| alike.chunks(WORDS_PER_BATCH)).collect();
        let done = AtomicUsize::new(0);
        let mut encoded: Vec<(usize, Vec<f32>)> = batches
            .into_par_iter()
            .flat_map_iter(|batch| {
                let means = self.forward(&batch.iter().map(|(_, ids)| ids.as_slice()).collect::<Vec<_>>());
                progress(self.name, done.fetch_add(batch.len(), Ordering::Relaxed) + batch.len(), words.len());
                let vectors = means.chunks(self.config.hidden_size).map(<[f32]>::to_vec);
                batch.iter().map(|(row, _)| *row).zip(vectors).collect::<Vec<_>>()
            })
            .collect();
        encoded.sort_by_key(|(row, _)| *row);
        Ok(encoded.into_iter().map(|(_, vector)| vector).collect())
    }

    /// `[batch, width]` mean vectors for token sequences of equal length.
    fn forward(&self, sequences: &[&[u32]]) -> Vec<f32> {
        let (batch, length) = (sequences.len(), sequences[0].len());
        let (width, heads) = (self.config.hidden_size, self.config.num_attention_heads);
        let mut inputs = vec![0.0; batch * length * width];
        let tokens = sequences.iter().flat_map(|ids| ids.iter().enumerate());
        for (input, (position, &id)) in inputs.chunks_mut(width).zip(tokens) {
            for (table, row) in [("word", id as usize), ("position", position), ("token_type", 0)] {
                add_scaled(input, &self.tables[&format!("embeddings.{table}_embeddings.weight")][row * width..], 1.0);
            }
        }
        let mut state = self.norm("embeddings", upload(inputs, [batch * length, width], &Device::flex()));
        for layer in 0..self.config.num_hidden_layers {
            let path = |part: &str| format!("encoder.layer.{layer}.{part}");
            let [query, key, value] = ["query", "key", "value"].map(|part| {
                let projected = self.dense(&path(&format!("attention.self.{part}")), state.clone());
                projected.reshape([batch, length, heads, width / heads]).swap_dims(1, 2)
            });
            let attention = softmax(query.matmul(key.transpose()) / ((width / heads) as f32).sqrt(), 3);
            let mixed = attention.matmul(value).swap_dims(1, 2).reshape([batch * length, width]);
            state = self.norm(&path("attention.output"), state + self.dense(&path("attention.output.dense"), mixed));
            let hidden = gelu(self.dense(&path("intermediate.dense"), state.clone()));
            state = self.norm(&path("output"), state + self.dense(&path("output.dense"), hidden));
        }
        values(state.reshape([batch, length, width]).mean_dim(1))
    }

    fn dense(&self, path: &str, input: Tensor<2>) -> Tensor<2> {
        let bias = self.vectors[&format!("{path}.bias")].clone();
        linear(input, self.matrices[&format!("{path}.weight")].clone(), Some(bias))
    }

    fn norm(&self, path: &str, input: Tensor<2>) -> Tensor<2> {
        let [gain, bias] = ["weight", "bias"].map(|part| self.vectors[&format!("{path}.LayerNorm.{part}")].clone());
        layer_norm(input, gain, Some(bias), self.config.layer_norm_eps)
    }
}
