//! The frozen part of a model, and how it embeds a prompt.

use std::collections::VecDeque;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Mutex, MutexGuard, PoisonError};

use burn::tensor::Tensor;
use tapwright_agent::Screenshot;

use super::language_model::LanguageModel;
use super::rope::{PositionId, text_positions};
use super::vision_tower::VisionTower;

/// The most numbers in the cache of image embeddings. Training embeds each image several times.
const IMAGE_CACHE_SIZE: usize = 1 << 26;

pub struct Backbone {
    vision_tower: Box<dyn VisionTower>,
    pub language_model: LanguageModel,
    pub image_token_id: u32,
    /// By the image's hash, oldest first.
    image_cache: Mutex<VecDeque<(u64, Tensor<2>)>>,
}

pub struct EmbeddedPrompt {
    pub inputs_embeds: Tensor<2>,
    pub positions: Vec<PositionId>,
    /// The position of the reply's first token.
    pub next_position: u32,
}

impl Backbone {
    pub fn new(vision_tower: Box<dyn VisionTower>, language_model: LanguageModel, image_token_id: u32) -> Self {
        Self { vision_tower, language_model, image_token_id, image_cache: Mutex::default() }
    }

    /// The embeddings of `tokens`, with those of `images` in place of the image tokens.
    pub fn embed(&self, tokens: &[u32], images: &[Screenshot], on_progress: &dyn Fn(usize, usize)) -> EmbeddedPrompt {
        let image_embeds: Vec<_> = images.iter().map(|image| self.embed_image(image, on_progress)).collect();
        let (mut parts, mut positions, mut next) = (Vec::new(), Vec::new(), 0);
        let (mut image, mut used) = (0, 0);
        for run in tokens.chunk_by(|&a, &b| (a == self.image_token_id) == (b == self.image_token_id)) {
            if run[0] == self.image_token_id {
                parts.push(image_embeds[image].clone().narrow(0, used, run.len()));
                next = self.vision_tower.extend_positions(&mut positions, images[image].size(), next, run.len());
                // A tiled image takes several runs, with text between them.
                used += run.len();
                if used == image_embeds[image].dims()[0] {
                    (image, used) = (image + 1, 0);
                }
            } else {
                parts.push(self.language_model.embed(run));
                positions.extend(text_positions(next, run.len()));
                next += run.len() as u32;
            }
        }
        EmbeddedPrompt { inputs_embeds: Tensor::cat(parts, 0), positions, next_position: next }
    }

    fn embed_image(&self, image: &Screenshot, on_progress: &dyn Fn(usize, usize)) -> Tensor<2> {
        let mut hasher = DefaultHasher::new();
        (image.size().width, image.rgb()).hash(&mut hasher);
        let hash = hasher.finish();
        if let Some((_, embeds)) = self.image_cache().iter().find(|(known, _)| *known == hash) {
            return embeds.clone();
        }
        let embeds = self.vision_tower.forward(image, on_progress);
        let mut cache = self.image_cache();
        cache.push_back((hash, embeds.clone()));
        while cache.iter().map(|(_, embeds)| embeds.shape().num_elements()).sum::<usize>() > IMAGE_CACHE_SIZE {
            cache.pop_front();
        }
        embeds
    }

    fn image_cache(&self) -> MutexGuard<'_, VecDeque<(u64, Tensor<2>)>> {
        self.image_cache.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// For a benchmark, whose every round must do the whole work.
    #[cfg(feature = "native")]
    pub fn clear_image_cache(&self) {
        self.image_cache().clear();
    }
}
