//! Normalises an image, and cuts it into flattened patches.

use tapwright_agent::Screenshot;
use tapwright_screen::Size;

use crate::vlm::files::config::ImageConfig;

pub struct Patchifier<'a> {
    pub config: &'a ImageConfig,
    pub patch_size: usize,
    /// The side of the square of patches that becomes one token.
    pub merge_size: usize,
    /// A tower for video reads an image as so many equal frames.
    pub temporal_patch_size: usize,
}

impl Patchifier<'_> {
    /// The row and column of each patch, token by token. Joining a token's patches is then only a change of shape.
    pub fn order([rows, columns]: [usize; 2], merge_size: usize) -> impl Iterator<Item = [usize; 2]> {
        (0..rows * columns).map(move |i| {
            let (token, within, tokens_per_row) =
                (i / (merge_size * merge_size), i % (merge_size * merge_size), columns / merge_size);
            [
                token / tokens_per_row * merge_size + within / merge_size,
                token % tokens_per_row * merge_size + within % merge_size,
            ]
        })
    }

    /// The patches of the `crop` of `image` at `[left, top]`, each as `[channel, frame, row, column]`.
    pub fn patchify(&self, image: &Screenshot, [left, top]: [u32; 2], crop: Size) -> Vec<f32> {
        let (Self { config, patch_size, merge_size, temporal_patch_size }, width) = (self, image.size().width as usize);
        let normalised: [[f32; 256]; 3] = std::array::from_fn(|channel| {
            std::array::from_fn(|level| {
                ((level as f64 / 255.0) as f32 - config.image_mean[channel]) / config.image_std[channel]
            })
        });
        let mut values = Vec::with_capacity(3 * temporal_patch_size * crop.width as usize * crop.height as usize);
        for [row, column] in Self::order([crop.height, crop.width].map(|it| it as usize / patch_size), *merge_size) {
            for (channel, normalised) in normalised.iter().enumerate() {
                for line in (0..temporal_patch_size * patch_size)
                    .map(|line| top as usize + row * patch_size + line % patch_size)
                {
                    let pixels = &image.rgb().as_chunks::<3>().0[line * width + left as usize + column * patch_size..]
                        [..*patch_size];
                    values.extend(pixels.iter().map(|pixel| normalised[usize::from(pixel[channel])]));
                }
            }
        }
        values
    }
}
