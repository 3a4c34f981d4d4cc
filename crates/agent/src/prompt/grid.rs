//! The size at which a model with a grid of patches sees an image.

use tapwright_screen::Size;

/// How Qwen2.5-VL's processor resizes an image: each side to whole tokens, within bounds on the area.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PatchGrid {
    /// Of the square of pixels that becomes one token.
    pub side: u32,
    /// A smaller image is enlarged to this area.
    pub min_pixels: u32,
    /// A larger image is reduced to this area.
    pub max_pixels: u32,
}

impl PatchGrid {
    /// As the `preprocessor_config.json` of the released Qwen2.5-VL has it, and so of the models that were tuned from it.
    pub const QWEN2_5_VL: Self = Self { side: 28, min_pixels: 3136, max_pixels: 12_845_056 };

    /// The size that keeps the image's shape best.
    pub fn smart_resize(self, size: Size) -> Size {
        let (sides, unit) = ([size.width, size.height].map(f64::from), f64::from(self.side));
        let (most, least) = (f64::from(self.max_pixels), f64::from(self.min_pixels.min(self.max_pixels)));
        let (nearest, area) = (sides.map(|side| (side / unit).round_ties_even()), sides[0] * sides[1]);
        let tokens = match nearest[0] * nearest[1] * unit * unit {
            pixels if pixels > most => sides.map(|side| (side / (area / most).sqrt() / unit).floor()),
            pixels if pixels < least => sides.map(|side| (side * (least / area).sqrt() / unit).ceil()),
            _ => nearest,
        };
        let [width, height] = tokens.map(|count| (count as u32).max(1) * self.side);
        Size { width, height }
    }
}
