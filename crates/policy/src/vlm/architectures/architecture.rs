//! All that the rest of the crate knows of an architecture.

use tapwright_agent::Coordinates;

use crate::Error;
use crate::vlm::files::config::{ConfigFile, TextConfig};
use crate::vlm::files::{ModelFiles, WeightNames};
use crate::vlm::image::ImageProcessor;
use crate::vlm::network::{Loader, Rope, VisionTower};

pub struct Architecture {
    pub weight_names: WeightNames,
    /// The coordinates that the base model was trained to give, if it was trained to give any.
    pub coordinates: Option<Coordinates>,
    /// Reads and checks the whole configuration, without touching the weights.
    pub read_config: ReadConfig,
}

type ReadConfig = fn(&ConfigFile, &dyn ModelFiles) -> Result<Box<dyn ModelConfig>, Error>;

/// The configuration of one model, from which its parts are built. `max_pixels` limits the size of an image.
pub trait ModelConfig {
    fn text(&self) -> &TextConfig;

    /// The language model's position embedding.
    fn rope(&self) -> Rope;

    fn image_processor(&self, max_pixels: u32) -> Box<dyn ImageProcessor>;

    fn load_vision_tower(&self, loader: &Loader, max_pixels: u32) -> Result<Box<dyn VisionTower>, Error>;
}
