//! SmolVLM's vision tower: SigLIP on each tile, and a connector that merges neighbouring patches by pixel shuffle.

use burn::tensor::Tensor;
use tapwright_agent::Screenshot;

use super::config::{Config, VisionConfig};
use super::image_processing::SmolVlmImageProcessor;
use crate::Error;
use crate::ops::{AttentionMask, SHARED_PREFIX};
use crate::tensors::{select, upload};
use crate::vlm::image::{ImageProcessor, Patchifier};
use crate::vlm::network::{Block, Linear, Loader, Mlp, Norm, VisionTower};

pub struct SmolVlmVisionTower {
    config: VisionConfig,
    image_processor: SmolVlmImageProcessor,
    patch_embedding: Linear,
    /// In the order of [`Patchifier`], which makes the pixel shuffle a mere reshape.
    position_embedding: Tensor<2>,
    blocks: Vec<Block>,
    post_layernorm: Norm,
    connector: Linear,
}

impl SmolVlmVisionTower {
    pub fn load(loader: &Loader, model: &Config, max_pixels: u32) -> Result<Self, Error> {
        let config = &model.vision;
        let (width, eps) = (config.hidden_size, config.layer_norm_eps);
        let name = |name: &str| format!("model.vision_model.{name}");
        loader.check_depth(&name("encoder.layers"), config.num_hidden_layers)?;
        let block = |index| {
            let linear = |part: &str, shape| loader.linear(&name(&format!("encoder.layers.{index}.{part}")), shape);
            let norm = |part: &str| loader.norm(&name(&format!("encoder.layers.{index}.{part}")), width, eps);
            Ok(Block {
                attention_norm: norm("layer_norm1")?,
                q_proj: linear("self_attn.q_proj", [width; 2])?,
                k_proj: linear("self_attn.k_proj", [width; 2])?,
                v_proj: linear("self_attn.v_proj", [width; 2])?,
                o_proj: linear("self_attn.out_proj", [width; 2])?,
                head_dim: width / config.num_attention_heads,
                mlp_norm: norm("layer_norm2")?,
                mlp: Mlp {
                    gate_proj: None,
                    up_proj: linear("mlp.fc1", [config.intermediate_size, width])?,
                    down_proj: linear("mlp.fc2", [width, config.intermediate_size])?,
                },
            })
        };
        let (side, merge) = (config.image_size / config.patch_size, config.scale_factor);
        let (shape, patch_values) = ([side * side, width], 3 * config.patch_size.pow(2));
        let positions = loader.stored(&name("embeddings.position_embedding.weight"), shape)?.floats();
        let patch_order = Patchifier::order([side; 2], merge).map(|[row, column]| row * side + column);
        let connector_shape = [model.text.hidden_size, width * merge * merge];
        Ok(Self {
            config: config.clone(),
            image_processor: SmolVlmImageProcessor::new(model, max_pixels),
            patch_embedding: loader.linear(&name("embeddings.patch_embedding"), [width, patch_values])?,
            position_embedding: select(&upload(positions, shape, loader.device), patch_order),
            blocks: (0..config.num_hidden_layers).map(block).collect::<Result<_, Error>>()?,
            post_layernorm: loader.norm(&name("post_layernorm"), width, eps)?,
            connector: loader.linear("model.connector.modality_projection.proj", connector_shape)?,
        })
    }
}

impl VisionTower for SmolVlmVisionTower {
    fn forward(&self, image: &Screenshot, on_progress: &dyn Fn(usize, usize)) -> Tensor<2> {
        let ([patches, width], patch_values) = (self.position_embedding.dims(), 3 * self.config.patch_size.pow(2));
        let (pixel_values, merged) = (self.image_processor.pixel_values(image), self.config.scale_factor.pow(2));
        let mask = AttentionMask::bidirectional(&vec![SHARED_PREFIX; patches]);
        let tiles = pixel_values.chunks(patches * patch_values);
        let total = tiles.len() * self.blocks.len();
        let encode_tile = |(tile, pixel_values): (usize, &[f32])| {
            let input = upload(pixel_values.to_vec(), [patches, patch_values], &self.position_embedding.device());
            let mut hidden_states = self.patch_embedding.forward(&input) + self.position_embedding.clone();
            for (done, block) in (tile * self.blocks.len()..).zip(&self.blocks) {
                on_progress(done, total);
                hidden_states = block.encode(&hidden_states, None, &mask);
            }
            let normed = self.post_layernorm.forward(&hidden_states);
            self.connector.forward(&normed.reshape([patches / merged, width * merged]))
        };
        Tensor::cat(tiles.enumerate().map(encode_tile).collect(), 0)
    }
}
