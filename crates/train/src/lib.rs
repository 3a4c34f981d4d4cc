//! MobileRL's trainer: two supervised stages, then AdaGRPO.
//!
//! It knows a model only as [`Trainable`](tapwright_policy::Trainable) and phones only as [`Rollouts`]. A [`Trainer`]
//! runs the stages in a [`RunFolder`], from which a stopped run goes on exactly as it would have.
//!
//! All of it needs the `native` feature. This plays one group, as a trainer does at each iteration:
//!
//! ```
//! use tapwright_agent::{Fault, Task};
//! use tapwright_policy::{Device, Nano};
//! use tapwright_sim::SimPhone;
//! use tapwright_train::{LocalRollouts, Order, Phones, Purpose, Rollouts};
//!
//! struct Simulator;
//!
//! impl Phones for Simulator {
//!     type Phone = SimPhone;
//!     const IS_DETERMINISTIC: bool = true;
//!
//!     fn phone(&self) -> SimPhone {
//!         SimPhone::new(0)
//!     }
//!
//!     fn tasks(&self, _: Purpose) -> Vec<String> {
//!         vec!["launcher.open".into()]
//!     }
//!
//!     fn task(&self, name: &str, _: Purpose, seed: u64) -> Result<Task, Fault> {
//!         Ok(Task::new(name, seed))
//!     }
//! }
//!
//! let mut order = Order::new("launcher.open", Purpose::Training, 7);
//! (order.episodes, order.temperature) = (4, 1.0);
//! let groups = LocalRollouts(Simulator).play(&Nano::shipped(&Device::flex())?, 0, &[order])?;
//! assert!(groups[0].trajectories.iter().any(|trajectory| trajectory.success));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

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

pub use error::{BoxError, Error};
pub use learning::SupervisedTrainer;
pub use rollouts::{Group, LocalRollouts, Order, Phones, Purpose, Rollouts, SampledStep, ThreadedRollouts, Trajectory};
pub use run::{ProgressEvent, RunFolder, Trainer};
pub use stages::{Material, Stage};
