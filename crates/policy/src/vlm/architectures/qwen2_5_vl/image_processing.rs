//! Qwen2.5-VL takes an image whole, resized to a whole number of tokens near its own size.

use tapwright_agent::{PatchGrid, Screenshot};
use tapwright_screen::Size;

use super::config::{Config, VisionConfig};
use crate::vlm::files::config::ImageConfig;
use crate::vlm::image::{ImageProcessor, Patchifier, resize};

const IMAGE_TOKEN: &str = "<|image_pad|>";

pub struct QwenImageProcessor {
    vision: VisionConfig,
    image: ImageConfig,
    grid: PatchGrid,
}

impl QwenImageProcessor {
    pub fn new(Config { vision, image, .. }: &Config, max_pixels: u32) -> Self {
        let grid = PatchGrid {
            side: (vision.patch_size * vision.spatial_merge_size) as u32,
            min_pixels: image.shortest_edge,
            max_pixels: max_pixels.min(image.longest_edge),
        };
        Self { vision: vision.clone(), image: image.clone(), grid }
    }

    /// The rows and columns of an image's tokens.
    pub fn token_grid(&self, size: Size) -> [usize; 2] {
        let Size { width, height } = self.grid.smart_resize(size);
        [height, width].map(|side| (side / self.grid.side) as usize)
    }
}

impl ImageProcessor for QwenImageProcessor {
    fn image_token(&self) -> &'static str {
        IMAGE_TOKEN
    }

    fn expand_image_token(&self, size: Size) -> String {
        IMAGE_TOKEN.repeat(self.token_grid(size).iter().product())
    }

    /// Enough for a screen four times as long as it is wide.
    fn image_side(&self) -> u32 {
        (2 * self.grid.max_pixels.isqrt()).max(self.grid.side)
    }

    fn patch_grid(&self) -> Option<PatchGrid> {
        Some(self.grid)
    }

    fn pixel_values(&self, image: &Screenshot) -> Vec<f32> {
        let VisionConfig { patch_size, spatial_merge_size: merge_size, temporal_patch_size, .. } = self.vision;
        let patchifier = Patchifier { config: &self.image, patch_size, merge_size, temporal_patch_size };
        let size = self.grid.smart_resize(image.size());
        patchifier.patchify(&resize(image, size, self.image.resample), [0, 0], size)
    }
}
