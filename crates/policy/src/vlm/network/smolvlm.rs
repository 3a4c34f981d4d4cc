//! SmolVLM's eyes: a picture in square tiles, SigLIP on each, and a connector that joins neighbouring patches.

use burn::tensor::Tensor;
use tapwright_agent::Screenshot;
use tapwright_screen::Size;

use super::block::Block;
use super::layers::{Linear, Mlp, Norm};
use super::{Loader, OnProgress, Vision};
use crate::Error;
use crate::tensors::{select, upload};
use crate::vlm::files::config::{Pictures, Siglip};
use crate::vlm::ops::{SHARED_LANE, Sight};
use crate::vlm::prompt::{Patching, resize};

const PLACEHOLDER: &str = "<image>";
const AROUND: &str = "<fake_token_around_image>";
/// The tokenizer has names for tiles up to this row and column.
const MOST_TILES_A_SIDE: u32 = 6;

pub struct Tower {
    config: Siglip,
    pictures: Pictures,
    max_pixels: u32,
    patch_embedding: Linear,
    /// In the order of [`Patching`], where each token's patches follow each other.
    positions: Tensor<2>,
    blocks: Vec<Block>,
    norm: Norm,
    connector: Linear,
}

/// How a picture is cut up.
struct Tiling {
    /// The size that it gets first, which keeps its shape.
    scaled: Size,
    rows: u32,
    columns: u32,
}

impl Tower {
    pub fn load(
        loader: &Loader,
        config: Siglip,
        pictures: Pictures,
        max_pixels: u32,
        out: usize,
    ) -> Result<Self, Error> {
        let (width, hidden, epsilon) = (config.hidden_size, config.intermediate_size, config.layer_norm_eps);
        let name = |name: &str| format!("model.vision_model.{name}");
        loader.check_depth(&name("encoder.layers"), config.num_hidden_layers)?;
        let block = |index| {
            let linear = |part: &str, shape| loader.linear(&name(&format!("encoder.layers.{index}.{part}")), shape);
            let norm = |part: &str| loader.norm(&name(&format!("encoder.layers.{index}.{part}")), width, epsilon);
            Ok(Block {
                attention_norm: norm("layer_norm1")?,
                query: linear("self_attn.q_proj", [width; 2])?,
                key: linear("self_attn.k_proj", [width; 2])?,
                value: linear("self_attn.v_proj", [width; 2])?,
                output: linear("self_attn.out_proj", [width; 2])?,
                head_size: width / config.num_attention_heads,
                mlp_norm: norm("layer_norm2")?,
                mlp: Mlp {
                    gate: None,
                    up: linear("mlp.fc1", [hidden, width])?,
                    down: linear("mlp.fc2", [width, hidden])?,
                },
            })
        };
        let (side, merge) = (config.image_size / config.patch_size, config.scale_factor);
        let shape = [side * side, width];
        let positions =
            upload(loader.stored(&name("embeddings.position_embedding.weight"), shape)?.floats(), shape, loader.device);
        Ok(Self {
            patch_embedding: loader
                .linear(&name("embeddings.patch_embedding"), [width, 3 * config.patch_size.pow(2)])?,
            positions: select(&positions, Patching::order([side; 2], merge).map(|[row, column]| row * side + column)),
            blocks: (0..config.num_hidden_layers).map(block).collect::<Result<_, Error>>()?,
            norm: loader.norm(&name("post_layernorm"), width, epsilon)?,
            connector: loader.linear("model.connector.modality_projection.proj", [out, width * merge * merge])?,
            config,
            pictures,
            max_pixels,
        })
    }

    fn tile_side(&self) -> u32 {
        self.config.image_size as u32
    }

    /// The finest that the model was made for and that `max_pixels` allows.
    fn tiling(&self, size: Size) -> Tiling {
        let side = self.tile_side();
        let longest = self.pictures.longest_edge.min(MOST_TILES_A_SIDE * side);
        let at = |tiles: u32| Tiling::new(size, longest.min(tiles * side), side, self.pictures.do_image_splitting);
        let fits = |tiling: &Tiling| u64::from(tiling.count()) * u64::from(side).pow(2) <= self.max_pixels.into();
        (2..=longest.div_ceil(side)).rev().map(at).find(fits).unwrap_or_else(|| at(1))
    }
}

impl Tiling {
    /// The roundings are those of `transformers`.
    fn new(Size { width, height }: Size, longest: u32, tile: u32, splits: bool) -> Self {
        let is_wide = width >= height;
        let shorter = |longer: u32, width: u32, height: u32| {
            let ratio = f64::from(width) / f64::from(height);
            (if is_wide { f64::from(longer) / ratio } else { f64::from(longer) * ratio }) as u32
        };
        let upright = |longer, shorter| if is_wide { [longer, shorter] } else { [shorter, longer] };
        let [width, height] = upright(longest, shorter(longest, width, height).next_multiple_of(2).max(1));
        let along = if splits { longest.div_ceil(tile) } else { 1 };
        let [columns, rows] = upright(along, shorter(along * tile, width, height).div_ceil(tile).clamp(1, along));
        Self { scaled: Size { width, height }, rows, columns }
    }

    /// Several tiles are followed by one of the whole picture.
    fn count(&self) -> u32 {
        if self.rows * self.columns == 1 { 1 } else { self.rows * self.columns + 1 }
    }

    fn tiles(&self) -> impl Iterator<Item = [u32; 2]> + use<> {
        let columns = self.columns;
        (0..self.count() - 1).map(move |at| [at / columns, at % columns])
    }
}

impl Vision for Tower {
    fn placeholder(&self) -> &'static str {
        PLACEHOLDER
    }

    fn picture_side(&self) -> u32 {
        let tiles = self.max_pixels / self.tile_side().pow(2);
        (tiles.saturating_sub(1).max(1) * self.tile_side()).min(self.pictures.longest_edge)
    }

    fn expansion(&self, size: Size) -> String {
        let Siglip { image_size, patch_size, scale_factor, .. } = self.config;
        let (tiling, rows) = (self.tiling(size), PLACEHOLDER.repeat((image_size / patch_size / scale_factor).pow(2)));
        let mut text = String::new();
        for [row, column] in tiling.tiles() {
            let line_end = if column + 1 == tiling.columns { "\n" } else { "" };
            text += &format!("{AROUND}<row_{}_col_{}>{rows}{line_end}", row + 1, column + 1);
        }
        let gap = if text.is_empty() { "" } else { "\n" };
        format!("{text}{gap}{AROUND}<global-img>{rows}{AROUND}")
    }

    fn grid(&self, _: Size) -> Option<[usize; 2]> {
        None
    }

    fn patches(&self, picture: &Screenshot) -> Vec<f32> {
        let (tiling, side, filter) = (self.tiling(picture.size()), self.tile_side(), self.pictures.resample);
        let tile = Size { width: side, height: side };
        let scaled = resize(picture, tiling.scaled, filter);
        let tiled = resize(&scaled, Size { width: tiling.columns * side, height: tiling.rows * side }, filter);
        let patching = Patching {
            pictures: &self.pictures,
            side: self.config.patch_size,
            merge: self.config.scale_factor,
            frames: 1,
        };
        let parts = tiling.tiles().map(|[row, column]| patching.cut(&tiled, [column * side, row * side], tile));
        parts.chain([patching.cut(&resize(&tiled, tile, filter), [0, 0], tile)]).flatten().collect()
    }

    fn encode(&self, picture: &Screenshot, on_progress: OnProgress) -> Tensor<2> {
        let ([count, width], inputs) = (self.positions.dims(), 3 * self.config.patch_size.pow(2));
        let (patches, sight) = (self.patches(picture), Sight::windows(&vec![SHARED_LANE; count]));
        let (tiles, joined) = (patches.chunks(count * inputs), self.config.scale_factor.pow(2));
        let total = tiles.len() * self.blocks.len();
        let of_tile = |(tile, patches): (usize, &[f32])| {
            let patches = upload(patches.to_vec(), [count, inputs], &self.positions.device());
            let mut rows = self.patch_embedding.frozen(&patches) + self.positions.clone();
            for (done, block) in (tile * self.blocks.len()..).zip(&self.blocks) {
                on_progress(done, total);
                rows = block.encode(&rows, None, &sight);
            }
            self.connector.frozen(&self.norm.forward(&rows).reshape([count / joined, width * joined]))
        };
        Tensor::cat(tiles.enumerate().map(of_tile).collect(), 0)
    }
}
