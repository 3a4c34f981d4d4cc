//! Qwen2.5-VL's eyes: a picture near its own size, attention mostly within windows, and a merger of neighbouring
//! patches.

use burn::tensor::activation::gelu;
use burn::tensor::{Device, Tensor};
use tapwright_agent::{PatchGrid, Screenshot};
use tapwright_screen::Size;

use super::block::Block;
use super::layers::{Linear, Mlp, Norm};
use super::rotary::Rotary;
use super::{Loader, OnProgress, Vision};
use crate::Error;
use crate::tensors::{select, upload};
use crate::vlm::files::config::{Pictures, QwenVision};
use crate::vlm::ops::{SHARED_LANE, Sight};
use crate::vlm::prompt::{Patching, resize};

const PLACEHOLDER: &str = "<|image_pad|>";
const EPSILON: f32 = 1e-6;

pub struct Tower {
    config: QwenVision,
    pictures: Pictures,
    grid: PatchGrid,
    patch_embedding: Linear,
    rotary: Rotary,
    blocks: Vec<Block>,
    norm: Norm,
    merger: [Linear; 2],
    device: Device,
}

impl Tower {
    pub fn load(
        loader: &Loader,
        config: QwenVision,
        pictures: Pictures,
        max_pixels: u32,
        out: usize,
    ) -> Result<Self, Error> {
        let (width, head_size) = (config.hidden_size, config.hidden_size / config.num_heads);
        let name = |name: &str| format!("model.visual.{name}");
        loader.check_depth(&name("blocks"), config.depth)?;
        let block = |index| {
            let name = |part: &str| name(&format!("blocks.{index}.{part}"));
            let [query, key, value] = loader.joined(&name("attn.qkv"), [width; 2])?;
            Ok(Block {
                attention_norm: loader.norm(&name("norm1"), width, EPSILON)?,
                query,
                key,
                value,
                output: loader.linear(&name("attn.proj"), [width; 2])?,
                head_size,
                mlp_norm: loader.norm(&name("norm2"), width, EPSILON)?,
                mlp: Mlp::gated(width, config.intermediate_size, |part, shape| loader.linear(&name(part), shape))?,
            })
        };
        let (inputs, joined) =
            (3 * config.temporal_patch_size * config.patch_size.pow(2), width * config.spatial_merge_size.pow(2));
        Ok(Self {
            patch_embedding: loader.linear(&name("patch_embed.proj"), [width, inputs])?,
            rotary: Rotary::for_patches(head_size),
            blocks: (0..config.depth).map(block).collect::<Result<_, Error>>()?,
            norm: loader.norm(&name("merger.ln_q"), width, EPSILON)?,
            merger: [
                loader.linear(&name("merger.mlp.0"), [joined; 2])?,
                loader.linear(&name("merger.mlp.2"), [out, joined])?,
            ],
            grid: PatchGrid {
                side: (config.patch_size * config.spatial_merge_size) as u32,
                min_pixels: pictures.shortest_edge,
                max_pixels: max_pixels.min(pictures.longest_edge),
            },
            device: loader.device.clone(),
            config,
            pictures,
        })
    }

    /// The side of the square of pixels that becomes one token.
    fn token_side(&self) -> usize {
        self.grid.side as usize
    }

    /// The rows and columns of a picture's tokens.
    fn tokens(&self, size: Size) -> [usize; 2] {
        let Size { width, height } = self.grid.resized(size);
        [height, width].map(|side| side as usize / self.token_side())
    }
}

impl Vision for Tower {
    fn placeholder(&self) -> &'static str {
        PLACEHOLDER
    }

    /// Enough for a screen four times as long as it is wide.
    fn picture_side(&self) -> u32 {
        (2 * self.grid.max_pixels.isqrt()).max(self.grid.side)
    }

    fn patch_grid(&self) -> Option<PatchGrid> {
        Some(self.grid)
    }

    fn expansion(&self, size: Size) -> String {
        PLACEHOLDER.repeat(self.tokens(size).iter().product())
    }

    fn grid(&self, size: Size) -> Option<[usize; 2]> {
        Some(self.tokens(size))
    }

    fn patches(&self, picture: &Screenshot) -> Vec<f32> {
        let QwenVision { patch_size: side, spatial_merge_size: merge, temporal_patch_size: frames, .. } = self.config;
        let (size, patching) =
            (self.grid.resized(picture.size()), Patching { pictures: &self.pictures, side, merge, frames });
        patching.cut(&resize(picture, size, self.pictures.resample), [0, 0], size)
    }

    fn encode(&self, picture: &Screenshot, on_progress: OnProgress) -> Tensor<2> {
        let (merge, [rows, columns]) = (self.config.spatial_merge_size, self.tokens(picture.size()));
        let places: Vec<_> = Patching::order([rows * merge, columns * merge], merge).collect();
        let window_side = self.config.window_size / self.token_side() * merge;
        let window =
            |&patch: &usize| 1 + (places[patch][0] / window_side * columns + places[patch][1] / window_side) as u32;
        // Sorting keeps each token's patches together.
        let mut by_window = Vec::from_iter(0..places.len());
        by_window.sort_by_key(window);
        let positions: Vec<_> =
            by_window.iter().map(|&patch| [0, places[patch][0] as u32, places[patch][1] as u32]).collect();
        let angles = self.rotary.angles(&positions, &self.device);
        let [windowed, whole] =
            [by_window.iter().map(window).collect(), vec![SHARED_LANE; places.len()]].map(|it| Sight::windows(&it));

        let patches = self.patches(picture);
        let shape = [places.len(), patches.len() / places.len()];
        let mut seen =
            select(&self.patch_embedding.frozen(&upload(patches, shape, &self.device)), by_window.iter().copied());
        for (index, block) in self.blocks.iter().enumerate() {
            on_progress(index, self.blocks.len());
            let sight = if self.config.fullatt_block_indexes.contains(&index) { &whole } else { &windowed };
            seen = block.encode(&seen, Some(&angles), sight);
        }

        let joined = self.norm.forward(&seen).reshape([rows * columns, self.config.hidden_size * merge * merge]);
        let mut by_place = Vec::from_iter(0..rows * columns);
        by_place.sort_by_key(|&token| by_window[token * merge * merge]);
        select(&self.merger[1].frozen(&gelu(self.merger[0].frozen(&joined))), by_place)
    }
}
