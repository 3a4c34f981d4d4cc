//! SmolVLM's configuration, with the defaults of `transformers`.

use serde_json::json;

use crate::Error;
use crate::vlm::files::ModelFiles;
use crate::vlm::files::config::{
    ConfigFile, FILE, ImageConfig, PROCESSOR, ProcessorFile, TextConfig, check_agrees, config_struct, merged,
};

pub struct Config {
    pub text: TextConfig,
    pub vision: VisionConfig,
    pub image: ImageConfig,
}

config_struct!(VisionConfig {
    hidden_size, intermediate_size, num_hidden_layers, num_attention_heads, image_size, patch_size, scale_factor;
    layer_norm_eps: f32
});

impl VisionConfig {
    /// The image tokens of one tile.
    pub fn image_seq_len(&self) -> usize {
        (self.image_size / self.patch_size / self.scale_factor).pow(2)
    }
}

impl Config {
    pub fn read(file: &ConfigFile, files: &dyn ModelFiles) -> Result<Self, Error> {
        let language_model = &file.text()["model_type"];
        if language_model.as_str().is_some_and(|name| name != "llama") {
            return Err(Error::Unsupported(format!("the language model {language_model}")));
        }
        file.check_supported("gelu_pytorch_tanh")?;
        let text: TextConfig = file.text_config(json!({
            "hidden_size": 4096, "intermediate_size": 11008, "num_hidden_layers": 32, "num_attention_heads": 32,
            "max_position_embeddings": 2048, "rms_norm_eps": 1e-6, "rope_theta": 1e4, "tie_word_embeddings": false,
        }))?;
        let defaults = json!({
            "hidden_size": 1152, "intermediate_size": 3072, "num_hidden_layers": 12, "num_attention_heads": 16,
            "image_size": 224, "patch_size": 32, "scale_factor": 2, "layer_norm_eps": 1e-6,
        });
        let top_level = json!({ "scale_factor": file.0["scale_factor"] });
        let vision: VisionConfig = merged(FILE, defaults, &[&file.0["vision_config"], &top_level])?;
        text.check_sizes(
            vision.hidden_size.is_multiple_of(vision.num_attention_heads)
                && vision.image_size.is_multiple_of(vision.patch_size * vision.scale_factor),
        )?;

        let processor = ProcessorFile::read(files, &["Idefics3", "SmolVLM"])?;
        let tile_side = &processor.image_processor["max_image_size"]["longest_edge"];
        check_agrees(processor.name, "max_image_size", tile_side, vision.image_size)?;
        check_agrees(PROCESSOR, "image_seq_len", &processor.processor["image_seq_len"], vision.image_seq_len())?;
        let image = processor.image_config(json!({
            "resample": 1, "do_image_splitting": true, "shortest_edge": 0, "longest_edge": 4 * 364,
        }))?;
        Ok(Self { text, vision, image })
    }
}
