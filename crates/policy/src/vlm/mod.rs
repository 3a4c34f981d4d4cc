//! Pretrained vision-language models: SmolVLM and Qwen2.5-VL, from the files of Hugging Face.
//!
//! ```no_run
//! # #[cfg(feature = "native")] {
//! use tapwright_policy::Device;
//! use tapwright_policy::vlm::{Precision, Settings, Source, Vlm};
//!
//! let files = Source::open("hf:HuggingFaceTB/SmolVLM-256M-Instruct".as_ref(), None, |_, _, _| {})?;
//! let model = Vlm::load(&files, &Settings::of(&files)?, Precision::Stored, &Device::flex(), &|_, _| {})?;
//! # }
//! # Ok::<(), tapwright_policy::Error>(())
//! ```

// `files` reads a model, and its entry in `architectures` builds it from the layers of `network`. `processor` tokenizes
// a turn, and `generation` samples replies under `constrained_decoding`. `training` gives their log-probabilities.
mod architectures;
mod constrained_decoding;
mod files;
mod generation;
#[cfg(feature = "native")]
mod gradient_checkpointing;
mod image;
#[cfg(feature = "native")]
mod lora;
mod memory;
#[cfg(feature = "native")]
mod merge;
mod model;
mod network;
mod policy;
mod processor;
mod reply_form;
mod settings;
#[cfg(all(test, feature = "native"))]
mod tests;
#[cfg(feature = "native")]
mod threads;
#[cfg(feature = "native")]
mod trace;
#[cfg(feature = "native")]
mod training;

pub use files::ModelFiles;
pub use generation::Event;
pub use model::Network;
pub use network::Precision;
pub use policy::Vlm;
pub use settings::Settings;
#[cfg(feature = "native")]
pub use {
    files::{Source, hf_hub_download},
    lora::{KlReference, LoraConfig},
    merge::{merge, rounding_loss},
    trace::GreedyTrace,
};
