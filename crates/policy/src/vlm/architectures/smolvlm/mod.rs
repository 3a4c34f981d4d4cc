//! SmolVLM (Idefics3): SigLIP on square tiles of the image, before a Llama decoder.

mod config;
mod image_processing;
mod vision;

use self::config::Config;
use self::image_processing::SmolVlmImageProcessor;
use self::vision::SmolVlmVisionTower;
use super::architecture::{Architecture, ModelConfig};
use crate::Error;
use crate::vlm::files::WeightNames;
use crate::vlm::files::config::TextConfig;
use crate::vlm::image::ImageProcessor;
use crate::vlm::network::{Loader, Rope, VisionTower, inv_freq};

pub static ARCHITECTURE: Architecture = Architecture {
    weight_names: WeightNames { language_model: "model.text_model", renamed: &[] },
    coordinates: None,
    read_config: |file, files| Ok(Box::new(Config::read(file, files)?)),
};

impl ModelConfig for Config {
    fn text(&self) -> &TextConfig {
        &self.text
    }

    fn rope(&self) -> Rope {
        Rope(inv_freq(self.text.head_dim() / 2, self.text.rope_theta).map(|inv_freq| (0, inv_freq)).collect())
    }

    fn image_processor(&self, max_pixels: u32) -> Box<dyn ImageProcessor> {
        Box::new(SmolVlmImageProcessor::new(self, max_pixels))
    }

    fn load_vision_tower(&self, loader: &Loader, max_pixels: u32) -> Result<Box<dyn VisionTower>, Error> {
        Ok(Box::new(SmolVlmVisionTower::load(loader, self, max_pixels)?))
    }
}
