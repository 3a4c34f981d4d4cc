//! The language model: a Llama decoder, optionally with biases and M-RoPE.

use std::ops::Range;
use std::sync::Arc;

use burn::tensor::{Device, Tensor};

use super::adapter::Adapter;
use super::block::Block;
use super::kv_cache::KvCache;
use super::layers::{Linear, Mlp, Norm};
use super::loader::Loader;
use super::rope::{PositionId, Rope};
use crate::Error;
use crate::batching::split_evenly;
use crate::cpu::packed::PackedMatrix;
use crate::ops::{AttentionMask, FrozenWeights, masked_attention};
use crate::tensors::upload;
use crate::vlm::files::config::TextConfig;

/// The most tokens that go through a block at a time, which bounds the memory of its activations.
const CHUNK_TOKENS: usize = 1024;

pub struct LanguageModel {
    embed_tokens: Arc<PackedMatrix>,
    pub layers: Vec<Block>,
    norm: Norm,
    lm_head: Linear,
    rope: Rope,
    pub device: Device,
}

/// The positions and the mask of a sequence, which are the same for every layer.
pub struct SequenceLayout {
    cos_sin: Tensor<2>,
    mask: AttentionMask,
    /// The first token whose logits are needed.
    first_output: usize,
}

impl LanguageModel {
    pub fn load(loader: &Loader, config: &TextConfig, rope: Rope) -> Result<Self, Error> {
        let prefix = loader.tensors.names.language_model;
        loader.check_depth(&format!("{prefix}.layers"), config.num_hidden_layers)?;
        let (hidden_size, head_dim, eps) = (config.hidden_size, config.head_dim(), config.rms_norm_eps);
        let [q_size, kv_size] = [config.num_attention_heads, config.kv_heads()].map(|heads| heads * head_dim);
        let layer = |index| {
            let linear = |name: &str, shape| loader.lora_target(&format!("{prefix}.layers.{index}.{name}"), shape);
            let norm = |name: &str| loader.norm(&format!("{prefix}.layers.{index}.{name}"), hidden_size, eps);
            Ok(Block {
                attention_norm: norm("input_layernorm")?,
                q_proj: linear("self_attn.q_proj", [q_size, hidden_size])?,
                k_proj: linear("self_attn.k_proj", [kv_size, hidden_size])?,
                v_proj: linear("self_attn.v_proj", [kv_size, hidden_size])?,
                o_proj: linear("self_attn.o_proj", [hidden_size, q_size])?,
                head_dim,
                mlp_norm: norm("post_attention_layernorm")?,
                mlp: Mlp::gated(hidden_size, config.intermediate_size, linear)?,
            })
        };
        let (embedding_name, shape) = (format!("{prefix}.embed_tokens"), [config.vocab_size, hidden_size]);
        let embed_tokens = Arc::new(loader.embedding(&embedding_name, shape)?);
        let lm_head = match config.tie_word_embeddings && !loader.has("lm_head.weight") {
            true if *loader.device == Device::flex() => {
                Linear { weight: FrozenWeights::Packed(embed_tokens.clone()), bias: None, lora_index: None }
            }
            true => loader.linear(&embedding_name, shape)?,
            false => loader.linear("lm_head", shape)?,
        };
        Ok(Self {
            embed_tokens,
            layers: (0..config.num_hidden_layers).map(layer).collect::<Result<_, Error>>()?,
            norm: loader.norm(&format!("{prefix}.norm"), hidden_size, eps)?,
            lm_head,
            rope,
            device: loader.device.clone(),
        })
    }

    /// `[tokens, hidden_size]`
    pub fn embed(&self, tokens: &[u32]) -> Tensor<2> {
        let values: Vec<f32> = tokens.iter().flat_map(|&token| self.embed_tokens.row(token as usize)).collect();
        let shape = [tokens.len(), values.len() / tokens.len()];
        upload(values, shape, &self.device)
    }

    pub fn layout(&self, positions: &[PositionId], sequence_ids: &[u32], first_output: usize) -> SequenceLayout {
        let cos_sin = self.rope.cos_sin(positions, &self.device);
        SequenceLayout { cos_sin, mask: AttentionMask::causal(sequence_ids), first_output }
    }

    /// The last hidden states, from the layout's first output on. `on_layer` gets each layer's input, keys and values.
    pub fn forward(
        &self,
        mut hidden_states: Tensor<2>,
        layout: &SequenceLayout,
        adapter: &Adapter,
        mut on_layer: impl FnMut(&Tensor<2>, [Tensor<2>; 2]),
    ) -> Tensor<2> {
        for layer in 0..self.layers.len() {
            let kv = self.kv(layer, &hidden_states, layout, adapter);
            let forward_chunk = |chunk: Range<usize>| {
                let input = hidden_states.clone().narrow(0, chunk.start, chunk.len());
                self.forward_chunk(layer, (&input, chunk.start), &kv, layout, adapter)
            };
            let output = Tensor::cat(self.chunks(layer, layout).map(forward_chunk).collect(), 0);
            on_layer(&std::mem::replace(&mut hidden_states, output), kv);
        }
        hidden_states
    }

    pub fn kv(
        &self,
        layer: usize,
        hidden_states: &Tensor<2>,
        layout: &SequenceLayout,
        adapter: &Adapter,
    ) -> [Tensor<2>; 2] {
        self.layers[layer].kv(hidden_states, Some(&layout.cos_sin), adapter)
    }

    /// The tokens whose output a layer must compute, in chunks. Only the head reads the last layer's.
    pub fn chunks(&self, layer: usize, layout: &SequenceLayout) -> impl Iterator<Item = Range<usize>> + use<> {
        let first = if layer + 1 == self.layers.len() { layout.first_output } else { 0 };
        split_evenly(first..layout.cos_sin.dims()[0], CHUNK_TOKENS)
    }

    /// A layer's output for the hidden states of the tokens from the `first` on.
    pub fn forward_chunk(
        &self,
        layer: usize,
        (hidden_states, first): (&Tensor<2>, usize),
        kv: &[Tensor<2>; 2],
        layout: &SequenceLayout,
        adapter: &Adapter,
    ) -> Tensor<2> {
        let (block, cos_sin) = (&self.layers[layer], layout.cos_sin.clone().narrow(0, first, hidden_states.dims()[0]));
        let attend = |q| masked_attention(&q, kv, block.head_dim, &layout.mask.with_query_offset(first));
        block.forward(hidden_states, Some(&cos_sin), adapter, attend)
    }

    /// One decode step: the last hidden states of the newest token of each sequence. Each cache comes with the range of
    /// the `tokens` that continue its prompt, and already has their sequence ids.
    pub fn decode(
        &self,
        tokens: &[u32],
        positions: &[PositionId],
        caches: &mut [(Range<usize>, &mut KvCache)],
        adapter: &Adapter,
    ) -> Tensor<2> {
        let (mut hidden_states, cos_sin) = (self.embed(tokens), self.rope.cos_sin(positions, &self.device));
        let mask = |(rows, cache): &(Range<usize>, &mut KvCache)| {
            AttentionMask::causal(&cache.sequence_ids).with_query_offset(cache.sequence_ids.len() - rows.len())
        };
        let masks: Vec<_> = caches.iter().map(mask).collect();
        for (layer, block) in self.layers.iter().enumerate() {
            let kv = block.kv(&hidden_states, Some(&cos_sin), adapter);
            let attend = |q: Tensor<2>| {
                let outputs = caches.iter_mut().zip(&masks).map(|((rows, cache), mask)| {
                    let own = |all: &Tensor<2>| all.clone().narrow(0, rows.start, rows.len());
                    masked_attention(&own(&q), &cache.update(layer, kv.each_ref().map(own)), block.head_dim, mask)
                });
                Tensor::cat(outputs.collect(), 0)
            };
            hidden_states = block.forward(&hidden_states, Some(&cos_sin), adapter, attend);
        }
        hidden_states
    }

    /// `[tokens, vocab_size]`
    pub fn logits(&self, last_hidden_states: &Tensor<2>) -> Tensor<2> {
        self.lm_head.forward(&self.norm.forward(last_hidden_states))
    }
}
