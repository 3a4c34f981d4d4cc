//! What the language model needs of an architecture's vision tower.

use burn::tensor::Tensor;
use tapwright_agent::Screenshot;
use tapwright_screen::Size;

use super::rope::{PositionId, text_positions};

/// A vision encoder, with the projector into the language model's embeddings.
pub trait VisionTower: Send + Sync {
    /// `[image tokens, hidden_size]`. `on_progress` gets the number of blocks done, and their total.
    fn forward(&self, image: &Screenshot, on_progress: &dyn Fn(usize, usize)) -> Tensor<2>;

    /// Appends the positions of `count` consecutive tokens of an image, the first at `start`, and returns the position
    /// of the token after them. By default they count like text.
    fn extend_positions(&self, positions: &mut Vec<PositionId>, _image: Size, start: u32, count: usize) -> u32 {
        positions.extend(text_positions(start, count));
        start + count as u32
    }
}
