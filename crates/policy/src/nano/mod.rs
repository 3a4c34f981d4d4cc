//! The small policy that ships in the page.
//!
//! `input` turns a turn into features, and `network` scores the next output token. `grammar` says which tokens may
//! follow each other, and `beam_search` finds the likeliest actions. For training, `sampling` samples answers and
//! `tokenize` turns demonstrated ones into tokens.

mod beam_search;
#[cfg(feature = "native")]
mod export;
mod grammar;
mod icons;
mod input;
mod network;
mod policy;
mod quotes;
#[cfg(feature = "native")]
mod sampling;
mod sizes;
#[cfg(feature = "native")]
mod step;
#[cfg(feature = "native")]
mod tokenize;
#[cfg(feature = "native")]
mod training;
mod verb;

#[cfg(feature = "native")]
pub use icons::{IconExample, train_icon_reader};
pub use policy::Nano;
