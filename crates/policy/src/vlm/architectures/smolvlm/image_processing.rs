//! SmolVLM takes an image as square tiles, followed by one tile of the whole image.

use tapwright_agent::Screenshot;
use tapwright_screen::Size;

use super::config::{Config, VisionConfig};
use crate::vlm::files::config::ImageConfig;
use crate::vlm::image::{ImageProcessor, Patchifier, resize};

const IMAGE_TOKEN: &str = "<image>";
const FAKE_IMAGE_TOKEN: &str = "<fake_token_around_image>";
/// The tokenizer has names for tiles up to this row and column.
const MAX_TILES_PER_SIDE: u32 = 6;

pub struct SmolVlmImageProcessor {
    vision: VisionConfig,
    image: ImageConfig,
    max_pixels: u32,
}

/// How an image is cut up.
struct Tiling {
    /// The size of the first resize, which keeps the aspect ratio.
    scaled: Size,
    rows: u32,
    columns: u32,
}

impl SmolVlmImageProcessor {
    pub fn new(Config { vision, image, .. }: &Config, max_pixels: u32) -> Self {
        Self { vision: vision.clone(), image: image.clone(), max_pixels }
    }

    fn tile_side(&self) -> u32 {
        self.vision.image_size as u32
    }

    /// The finest that the model was made for and that `max_pixels` allows.
    fn tiling(&self, size: Size) -> Tiling {
        let side = self.tile_side();
        let longest = self.image.longest_edge.min(MAX_TILES_PER_SIDE * side);
        let with_tiles = |tiles: u32| Tiling::new(size, longest.min(tiles * side), side, self.image.do_image_splitting);
        let fits = |tiling: &Tiling| u64::from(tiling.count()) * u64::from(side).pow(2) <= self.max_pixels.into();
        (2..=longest.div_ceil(side)).rev().map(with_tiles).find(fits).unwrap_or_else(|| with_tiles(1))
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
        let oriented = |longer, shorter| if is_wide { [longer, shorter] } else { [shorter, longer] };
        let [width, height] = oriented(longest, shorter(longest, width, height).next_multiple_of(2).max(1));
        let long_side_tiles = if splits { longest.div_ceil(tile) } else { 1 };
        let [columns, rows] = oriented(
            long_side_tiles,
            shorter(long_side_tiles * tile, width, height).div_ceil(tile).clamp(1, long_side_tiles),
        );
        Self { scaled: Size { width, height }, rows, columns }
    }

    /// Several tiles are followed by one of the whole image.
    fn count(&self) -> u32 {
        if self.rows * self.columns == 1 { 1 } else { self.rows * self.columns + 1 }
    }

    fn tiles(&self) -> impl Iterator<Item = [u32; 2]> + use<> {
        let columns = self.columns;
        (0..self.count() - 1).map(move |i| [i / columns, i % columns])
    }
}

impl ImageProcessor for SmolVlmImageProcessor {
    fn image_token(&self) -> &'static str {
        IMAGE_TOKEN
    }

    fn image_side(&self) -> u32 {
        let tiles = self.max_pixels / self.tile_side().pow(2);
        (tiles.saturating_sub(1).max(1) * self.tile_side()).min(self.image.longest_edge)
    }

    fn expand_image_token(&self, size: Size) -> String {
        let (tiling, tile) = (self.tiling(size), IMAGE_TOKEN.repeat(self.vision.image_seq_len()));
        let mut text = String::new();
        for [row, column] in tiling.tiles() {
            let line_end = if column + 1 == tiling.columns { "\n" } else { "" };
            text += &format!("{FAKE_IMAGE_TOKEN}<row_{}_col_{}>{tile}{line_end}", row + 1, column + 1);
        }
        let gap = if text.is_empty() { "" } else { "\n" };
        format!("{text}{gap}{FAKE_IMAGE_TOKEN}<global-img>{tile}{FAKE_IMAGE_TOKEN}")
    }

    fn pixel_values(&self, image: &Screenshot) -> Vec<f32> {
        let (tiling, side, filter) = (self.tiling(image.size()), self.tile_side(), self.image.resample);
        let tile = Size { width: side, height: side };
        let scaled = resize(image, tiling.scaled, filter);
        let tiled = resize(&scaled, Size { width: tiling.columns * side, height: tiling.rows * side }, filter);
        let patchifier = Patchifier {
            config: &self.image,
            patch_size: self.vision.patch_size,
            merge_size: self.vision.scale_factor,
            temporal_patch_size: 1,
        };
        let parts = tiling.tiles().map(|[row, column]| patchifier.patchify(&tiled, [column * side, row * side], tile));
        parts.chain([patchifier.patchify(&resize(&tiled, tile, filter), [0, 0], tile)]).flatten().collect()
    }
}
