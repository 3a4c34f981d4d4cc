//! Qwen2.5-VL: a vision transformer at the native resolution, before a Qwen2 decoder with M-RoPE.

mod config;
mod image_processing;
mod vision;

use tapwright_agent::Coordinates;

use self::config::Config;
use self::image_processing::QwenImageProcessor;
use self::vision::QwenVisionTower;
use super::architecture::{Architecture, ModelConfig};
use crate::Error;
use crate::vlm::files::WeightNames;
use crate::vlm::files::config::TextConfig;
use crate::vlm::image::ImageProcessor;
use crate::vlm::network::{Loader, Rope, VisionTower, inv_freq};

pub static ARCHITECTURE: Architecture = Architecture {
    weight_names: WeightNames {
        language_model: "model.language_model",
        renamed: &[
            ("visual.", "model.visual."),
            ("model.layers.", "model.language_model.layers."),
            ("model.embed_tokens.", "model.language_model.embed_tokens."),
            ("model.norm.", "model.language_model.norm."),
        ],
    },
    coordinates: Some(Coordinates::ImagePixels),
    read_config: |file, files| Ok(Box::new(Config::read(file, files)?)),
};

impl ModelConfig for Config {
    fn text(&self) -> &TextConfig {
        &self.text
    }

    fn rope(&self) -> Rope {
        let axes = self.mrope_section.iter().enumerate().flat_map(|(axis, &count)| std::iter::repeat_n(axis, count));
        Rope(axes.zip(inv_freq(self.text.head_dim() / 2, self.text.rope_theta)).collect())
    }

    fn image_processor(&self, max_pixels: u32) -> Box<dyn ImageProcessor> {
        Box::new(QwenImageProcessor::new(self, max_pixels))
    }

    fn load_vision_tower(&self, loader: &Loader, max_pixels: u32) -> Result<Box<dyn VisionTower>, Error> {
        Ok(Box::new(QwenVisionTower::load(loader, self, max_pixels)?))
    }
}
