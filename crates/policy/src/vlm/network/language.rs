//! The language model: Llama's architecture, which Qwen2's differs from only in its biases and its positions.

use std::ops::Range;
use std::sync::Arc;

use burn::tensor::{Device, Tensor};

use super::block::{Block, Tokens};
use super::layers::{Linear, Mlp, Norm};
use super::rotary::{Position, Rotary};
use super::{Adapter, Cache, Loader};
use crate::Error;
use crate::batching::blocks;
use crate::tensors::upload;
use crate::vlm::files::config;
use crate::vlm::ops::{self, Packed, Sight, Weights};

/// So many tokens go through a block at a time, which bounds the memory of its activations.
const TOKENS_AT_ONCE: usize = 1024;

pub struct Language {
    table: Arc<Packed>,
    pub blocks: Vec<Block>,
    norm: Norm,
    head: Linear,
    rotary: Rotary,
}

/// What every block needs to know of the tokens that it reads.
pub struct Pass {
    angles: Tensor<2>,
    sight: Sight,
    /// The first token whose output is wanted.
    wanted: usize,
}

impl Language {
    pub fn load(loader: &Loader, config: &config::Language, prefix: &str) -> Result<Self, Error> {
        loader.check_depth(&format!("{prefix}.layers"), config.num_hidden_layers)?;
        let (width, head_size, epsilon) = (config.hidden_size, config.head_size(), config.rms_norm_eps);
        let [queries, keys] = [config.num_attention_heads, config.key_heads()].map(|heads| heads * head_size);
        let block = |index| {
            let linear = |name: &str, shape| loader.adaptable(&format!("{prefix}.layers.{index}.{name}"), shape);
            let norm = |name: &str| loader.norm(&format!("{prefix}.layers.{index}.{name}"), width, epsilon);
            Ok(Block {
                attention_norm: norm("input_layernorm")?,
                query: linear("self_attn.q_proj", [queries, width])?,
                key: linear("self_attn.k_proj", [keys, width])?,
                value: linear("self_attn.v_proj", [keys, width])?,
                output: linear("self_attn.o_proj", [width, queries])?,
                head_size,
                mlp_norm: norm("post_attention_layernorm")?,
                mlp: Mlp::gated(width, config.intermediate_size, linear)?,
            })
        };
        let (table_name, shape) = (format!("{prefix}.embed_tokens"), [config.vocab_size, width]);
        let table = Arc::new(loader.table(&table_name, shape)?);
        let head = match config.tie_word_embeddings && !loader.has("lm_head.weight") {
            true if *loader.device == Device::flex() => {
                Linear { weights: Weights::Packed(table.clone()), bias: None, slot: None }
            }
            true => loader.linear(&table_name, shape)?,
            false => loader.linear("lm_head", shape)?,
        };
        Ok(Self {
            table,
            blocks: (0..config.num_hidden_layers).map(block).collect::<Result<_, Error>>()?,
            norm: loader.norm(&format!("{prefix}.norm"), width, epsilon)?,
            head,
            rotary: Rotary::for_language(head_size, config.rope_theta, &config.mrope_section),
        })
    }

    /// `[tokens, width]`
    pub fn rows_of(&self, tokens: &[u32], device: &Device) -> Tensor<2> {
        let values: Vec<f32> = tokens.iter().flat_map(|&token| self.table.row(token as usize)).collect();
        let shape = [tokens.len(), values.len() / tokens.len()];
        upload(values, shape, device)
    }

    /// For tokens at these `positions` and in these `lanes`, of which the output is `wanted` from that one on.
    pub fn pass(&self, positions: &[Position], lanes: &[u32], wanted: usize, device: &Device) -> Pass {
        Pass { angles: self.rotary.angles(positions, device), sight: Sight::causal(lanes), wanted }
    }

    /// The wanted tokens' last rows. `keep` sees each block's input, and its keys and values.
    pub fn read(
        &self,
        mut rows: Tensor<2>,
        pass: &Pass,
        adapter: &Adapter,
        mut keep: impl FnMut(&Tensor<2>, [Tensor<2>; 2]),
    ) -> Tensor<2> {
        for index in 0..self.blocks.len() {
            let offered = self.keys_and_values(index, &rows, pass, adapter);
            let of_part = |part: Range<usize>| {
                self.forward(
                    index,
                    (&rows.clone().narrow(0, part.start, part.len()), part.start),
                    &offered,
                    pass,
                    adapter,
                )
            };
            let next = Tensor::cat(self.parts(index, pass).map(of_part).collect(), 0);
            keep(&std::mem::replace(&mut rows, next), offered);
        }
        rows
    }

    pub fn keys_and_values(&self, block: usize, rows: &Tensor<2>, pass: &Pass, adapter: &Adapter) -> [Tensor<2>; 2] {
        self.blocks[block].keys_and_values(&Tokens { rows, angles: Some(&pass.angles), adapter })
    }

    /// The tokens whose output a block must give, a few at a time. Nothing reads the last block's but the head.
    pub fn parts(&self, block: usize, pass: &Pass) -> impl Iterator<Item = Range<usize>> + use<> {
        blocks(if block + 1 == self.blocks.len() { pass.wanted } else { 0 }..pass.angles.dims()[0], TOKENS_AT_ONCE)
    }

    /// A block's output for `rows`, which are those of the tokens from the `first` on.
    pub fn forward(
        &self,
        block: usize,
        (rows, first): (&Tensor<2>, usize),
        offered: &[Tensor<2>; 2],
        pass: &Pass,
        adapter: &Adapter,
    ) -> Tensor<2> {
        let (block, angles) = (&self.blocks[block], pass.angles.clone().narrow(0, first, rows.dims()[0]));
        let attend = |queries| ops::attend(&queries, offered, block.head_size, &pass.sight.from(first));
        block.forward(&Tokens { rows, angles: Some(&angles), adapter }, attend)
    }

    /// The last rows of one more token of each reply under way. Each cache comes with the range of the tokens that are
    /// for its prompt, and has their lanes already.
    pub fn step(
        &self,
        mut rows: Tensor<2>,
        positions: &[Position],
        caches: &mut [(Range<usize>, &mut Cache)],
        adapter: &Adapter,
    ) -> Tensor<2> {
        let angles = self.rotary.angles(positions, &rows.device());
        let sight =
            |(own, cache): &(Range<usize>, &mut Cache)| Sight::causal(&cache.lanes).from(cache.lanes.len() - own.len());
        let sights: Vec<Sight> = caches.iter().map(sight).collect();
        for (index, block) in self.blocks.iter().enumerate() {
            let tokens = Tokens { rows: &rows, angles: Some(&angles), adapter };
            let offered = block.keys_and_values(&tokens);
            let attend = |queries: Tensor<2>| {
                let of_prompt = |((own, cache), sight): (&mut (Range<usize>, &mut Cache), &Sight)| {
                    let own = |all: &Tensor<2>| all.clone().narrow(0, own.start, own.len());
                    ops::attend(
                        &own(&queries),
                        &cache.extend(index, offered.each_ref().map(own)),
                        block.head_size,
                        sight,
                    )
                };
                Tensor::cat(caches.iter_mut().zip(&sights).map(of_prompt).collect(), 0)
            };
            rows = block.forward(&tokens, attend);
        }
        rows
    }

    /// `[tokens, vocabulary]`
    pub fn logits(&self, last_rows: &Tensor<2>) -> Tensor<2> {
        self.head.frozen(&self.norm.forward(last_rows))
    }
}
