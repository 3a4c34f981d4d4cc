//! Qwen2.5-VL's vision tower: attention mostly within windows, and a merger of neighbouring patches.

use burn::tensor::activation::gelu;
use burn::tensor::{Device, Tensor};
use tapwright_agent::Screenshot;
use tapwright_screen::Size;

use super::config::{Config, VisionConfig};
use super::image_processing::QwenImageProcessor;
use crate::Error;
use crate::ops::{AttentionMask, SHARED_PREFIX};
use crate::tensors::{select, upload};
use crate::vlm::image::{ImageProcessor, Patchifier};
use crate::vlm::network::{Block, Linear, Loader, Mlp, Norm, PositionId, Rope, VisionTower, inv_freq};

const NORM_EPS: f32 = 1e-6;
const ROPE_THETA: f32 = 1e4;

pub struct QwenVisionTower {
    config: VisionConfig,
    image_processor: QwenImageProcessor,
    patch_embed: Linear,
    rope: Rope,
    blocks: Vec<Block>,
    merger_norm: Norm,
    merger: [Linear; 2],
    device: Device,
}

impl QwenVisionTower {
    pub fn load(loader: &Loader, model: &Config, max_pixels: u32) -> Result<Self, Error> {
        let config = &model.vision;
        let (width, head_dim) = (config.hidden_size, config.hidden_size / config.num_heads);
        let name = |name: &str| format!("model.visual.{name}");
        loader.check_depth(&name("blocks"), config.depth)?;
        let block = |index| {
            let name = |part: &str| name(&format!("blocks.{index}.{part}"));
            let [q_proj, k_proj, v_proj] = loader.fused_linear(&name("attn.qkv"), [width; 2])?;
            Ok(Block {
                attention_norm: loader.norm(&name("norm1"), width, NORM_EPS)?,
                q_proj,
                k_proj,
                v_proj,
                o_proj: loader.linear(&name("attn.proj"), [width; 2])?,
                head_dim,
                mlp_norm: loader.norm(&name("norm2"), width, NORM_EPS)?,
                mlp: Mlp::gated(width, config.intermediate_size, |part, shape| loader.linear(&name(part), shape))?,
            })
        };
        let patch_values = 3 * config.temporal_patch_size * config.patch_size.pow(2);
        let merged_width = width * config.spatial_merge_size.pow(2);
        // Half of the frequencies follow the row, and the same again the column.
        let frequencies = |axis| inv_freq(head_dim / 4, ROPE_THETA).map(move |inv_freq| (axis, inv_freq));
        Ok(Self {
            config: config.clone(),
            image_processor: QwenImageProcessor::new(model, max_pixels),
            patch_embed: loader.linear(&name("patch_embed.proj"), [width, patch_values])?,
            rope: Rope(frequencies(1).chain(frequencies(2)).collect()),
            blocks: (0..config.depth).map(block).collect::<Result<_, Error>>()?,
            merger_norm: loader.norm(&name("merger.ln_q"), width, NORM_EPS)?,
            merger: [
                loader.linear(&name("merger.mlp.0"), [merged_width; 2])?,
                loader.linear(&name("merger.mlp.2"), [model.text.hidden_size, merged_width])?,
            ],
            device: loader.device.clone(),
        })
    }
}

impl VisionTower for QwenVisionTower {
    fn forward(&self, image: &Screenshot, on_progress: &dyn Fn(usize, usize)) -> Tensor<2> {
        let (merge, [rows, columns]) = (self.config.spatial_merge_size, self.image_processor.token_grid(image.size()));
        let patches: Vec<_> = Patchifier::order([rows * merge, columns * merge], merge).collect();
        let window_side = self.config.window_size / (self.config.patch_size * merge) * merge;
        let window = |&i: &usize| 1 + (patches[i][0] / window_side * columns + patches[i][1] / window_side) as u32;
        // The sort is stable, which keeps each token's patches together.
        let mut by_window = Vec::from_iter(0..patches.len());
        by_window.sort_by_key(window);
        let positions: Vec<_> = by_window.iter().map(|&i| [0, patches[i][0] as u32, patches[i][1] as u32]).collect();
        let cos_sin = self.rope.cos_sin(&positions, &self.device);
        let window_mask = AttentionMask::bidirectional(&Vec::from_iter(by_window.iter().map(window)));
        let full_mask = AttentionMask::bidirectional(&vec![SHARED_PREFIX; patches.len()]);

        let pixel_values = self.image_processor.pixel_values(image);
        let shape = [patches.len(), pixel_values.len() / patches.len()];
        let mut hidden_states =
            select(&self.patch_embed.forward(&upload(pixel_values, shape, &self.device)), by_window.iter().copied());
        for (index, block) in self.blocks.iter().enumerate() {
            on_progress(index, self.blocks.len());
            let mask = if self.config.fullatt_block_indexes.contains(&index) { &full_mask } else { &window_mask };
            hidden_states = block.encode(&hidden_states, Some(&cos_sin), mask);
        }

        let merged = self.merger_norm.forward(&hidden_states);
        let merged = merged.reshape([rows * columns, self.config.hidden_size * merge * merge]);
        let mut raster_order = Vec::from_iter(0..rows * columns);
        raster_order.sort_by_key(|&token| by_window[token * merge * merge]);
        select(&self.merger[1].forward(&gelu(self.merger[0].forward(&merged))), raster_order)
    }

    /// M-RoPE: each token has its row and its column, and the text goes on after the longer side.
    fn extend_positions(&self, positions: &mut Vec<PositionId>, image: Size, start: u32, count: usize) -> u32 {
        let [rows, columns] = self.image_processor.token_grid(image);
        positions.extend((0..count).map(|i| [0, i / columns, i % columns].map(|offset| start + offset as u32)));
        start + rows.max(columns) as u32
    }
}
