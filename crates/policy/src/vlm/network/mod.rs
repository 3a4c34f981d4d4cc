//! The layers that the architectures share, one file for each box of the diagram.
//!
//! ```text
//! image ──▶ vision_tower ──▶ embeddings ─┐
//!                                        ├─▶ language_model ─▶ logits
//! tokens ─▶ embed_tokens ──▶ embeddings ─┘
//! ```
//!
//! The `backbone` is all of that, and is frozen. Training changes only the LoRA `adapter`.

mod adapter;
mod backbone;
mod block;
mod kv_cache;
mod language_model;
mod layers;
mod loader;
mod rope;
mod vision_tower;

pub use adapter::Adapter;
pub use backbone::{Backbone, EmbeddedPrompt};
pub use block::Block;
pub use kv_cache::KvCache;
pub use language_model::LanguageModel;
pub use layers::{Linear, Mlp, Norm};
pub use loader::{Loader, Precision};
pub use rope::{PositionId, Rope, inv_freq, text_positions};
pub use vision_tower::VisionTower;
#[cfg(feature = "native")]
pub use {adapter::LoraPair, language_model::SequenceLayout};
