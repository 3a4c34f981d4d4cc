//! MobileRL's trainer: two supervised stages, then AdaGRPO.
//!
//! It knows a model only as [`Trainable`](tapwright_policy::Trainable) and phones only as [`Rollouts`]. A [`Trainer`]
//! runs the stages in a [`RunFolder`], from which a stopped run goes on exactly as it would have.
//!
//! All of it needs the `native` feature.

#![cfg(feature = "native")]

mod adagrpo;
mod dice;
mod error;
mod learning;
mod parts;
pub mod pretraining;
mod report;
mod rollouts;
mod run;
pub mod settings;
mod stages;

pub use error::{Cause, Error};
pub use learning::Imitation;
pub use rollouts::{Group, LocalRollouts, Order, Phones, Purpose, Recorded, Rollouts, ThreadedRollouts, Trajectory};
pub use run::{News, RunFolder, Trainer};
pub use stages::{Material, Stage};
