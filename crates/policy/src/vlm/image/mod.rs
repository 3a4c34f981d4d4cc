//! The image processing that the architectures share.

mod patches;
mod resize;

pub use patches::Patchifier;
pub use resize::resize;
use tapwright_agent::{PatchGrid, Screenshot};
use tapwright_screen::Size;

/// How an architecture turns an image into tokens of the prompt, and into its vision tower's input.
pub trait ImageProcessor: Send + Sync {
    /// What the chat template writes for an image. In a prompt, there is one for each of the image's embeddings.
    fn image_token(&self) -> &'static str;

    /// What takes the place of the template's single image token, for an image of this size.
    fn expand_image_token(&self, size: Size) -> String;

    /// The longer side of the largest screenshot that it makes use of.
    fn image_side(&self) -> u32;

    /// How it resizes an image, if it keeps it whole and near its own aspect ratio.
    fn patch_grid(&self) -> Option<PatchGrid> {
        None
    }

    /// The resized and normalised image, patch by patch.
    fn pixel_values(&self, image: &Screenshot) -> Vec<f32>;
}
