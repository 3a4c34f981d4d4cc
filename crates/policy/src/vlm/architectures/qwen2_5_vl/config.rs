//! Qwen2.5-VL's configuration, with the defaults of `transformers`.

use serde::Deserialize;
use serde_json::json;

use crate::Error;
use crate::vlm::files::ModelFiles;
use crate::vlm::files::config::{
    ConfigFile, FILE, ImageConfig, ProcessorFile, TextConfig, check_agrees, config_struct, merged,
};

pub struct Config {
    pub text: TextConfig,
    /// How many of RoPE's frequencies follow time, the row and the column, highest first.
    pub mrope_section: Vec<usize>,
    pub vision: VisionConfig,
    /// Its edges are areas, in pixels.
    pub image: ImageConfig,
}

config_struct!(VisionConfig {
    hidden_size, intermediate_size, depth, num_heads, patch_size, spatial_merge_size, temporal_patch_size, window_size;
    fullatt_block_indexes: Vec<usize>
});

impl Config {
    pub fn read(file: &ConfigFile, files: &dyn ModelFiles) -> Result<Self, Error> {
        #[derive(Deserialize)]
        struct Mrope {
            mrope_section: Vec<usize>,
        }
        file.check_supported("silu")?;
        let text: TextConfig = file.text_config(json!({
            "max_position_embeddings": 32768, "rms_norm_eps": 1e-5, "rope_theta": 1e6, "tie_word_embeddings": false,
        }))?;
        let Mrope { mrope_section } = file.text_config(json!({ "mrope_section": [] }))?;
        let defaults = json!({
            "depth": 32, "hidden_size": 3584, "intermediate_size": 3420, "num_heads": 16, "patch_size": 14,
            "spatial_merge_size": 2, "temporal_patch_size": 2, "window_size": 112,
            "fullatt_block_indexes": [7, 15, 23, 31],
        });
        let vision: VisionConfig = merged(FILE, defaults, &[&file.0["vision_config"]])?;
        let unassigned = mrope_section.iter().try_fold(text.head_dim() / 2, |left, &count| left.checked_sub(count));
        text.check_sizes(
            vision.hidden_size.is_multiple_of(4 * vision.num_heads)
                && vision.window_size >= vision.patch_size * vision.spatial_merge_size
                && mrope_section.len() == 3
                && unassigned == Some(0),
        )?;

        let processor = ProcessorFile::read(files, &["Qwen2"])?;
        for (key, needed) in [
            ("patch_size", vision.patch_size),
            ("merge_size", vision.spatial_merge_size),
            ("temporal_patch_size", vision.temporal_patch_size),
        ] {
            check_agrees(processor.name, key, &processor.image_processor[key], needed)?;
        }
        let image = processor.image_config(json!({
            "resample": 3, "do_image_splitting": false, "shortest_edge": 56 * 56, "longest_edge": 28 * 28 * 1280,
        }))?;
        Ok(Self { text, mrope_section, vision, image })
    }
}
