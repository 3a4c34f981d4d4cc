//! Phone-agent models in burn.
//!
//! [`Nano`] is the small policy that ships with Tapwright, and [`vlm`] has the pretrained ones. They run on any burn
//! [`Device`]; the `native` feature adds files, downloads and what training needs.
//!
//! ```
//! # #[cfg(feature = "native")] {
//! use tapwright_agent::{Observation, Turn};
//! use tapwright_policy::{Device, Nano};
//! use tapwright_screen::Dump;
//!
//! let screen = Dump::parse(
//!     r#"<hierarchy><node bounds="[0,0][1000,2000]">
//!          <node text="Wi-Fi" clickable="true" bounds="[0,200][1000,400]"/>
//!          <node text="Bluetooth" clickable="true" bounds="[0,400][1000,600]"/>
//!        </node></hierarchy>"#,
//! )?;
//! let turn = Turn::new("tap Bluetooth", Observation::new(screen, None));
//! let decision = pollster::block_on(Nano::shipped(&Device::flex())?.decide(&turn))?;
//! assert_eq!(decision.label.as_deref(), Some("Bluetooth"));
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod batching;
mod checkpoint;
mod cpu;
mod embedding;
mod error;
mod nano;
mod ops;
mod tensors;
#[cfg(feature = "native")]
mod trainable;
mod vectors;
pub mod vlm;

pub use burn::tensor::Device;
#[cfg(feature = "native")]
pub use embedding::build::{Corpus, Meaning, build_embedding};
pub use error::Error;
pub use nano::Nano;
#[cfg(feature = "native")]
pub use nano::{IconExample, train_icon_reader};
#[cfg(feature = "native")]
pub use trainable::{Sample, TokenCounts, Trainable};
