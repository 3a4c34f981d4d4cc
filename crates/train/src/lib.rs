//! MobileRL's trainer: supervised fine-tuning (SFT), reasoning SFT, and then reinforcement learning with AdaGRPO.
//!
//! A [`Trainer`] runs these stages in a [`RunFolder`], from which a cancelled run resumes with the same results. It
//! needs the `native` feature, and is generic over what it trains and where:
//!
//! | name | is |
//! |---|---|
//! | [`Trainable`](tapwright_policy::Trainable) | the policy, with differentiable log-probabilities |
//! | [`Material`] | the supervised data: demonstrations, a teacher and rehearsal examples |
//! | [`Phones`] | an environment factory |
//! | [`Rollouts`] | a rollout backend, which turns rollout requests ([`Order`]) into [`Group`]s of trajectories |
//! | [`Purpose`] | the training or the validation split |
//!
//! A *step* is one step of an episode; an optimizer step is an *update*. This example rolls out one group:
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

pub mod adagrpo;
mod error;
mod material;
mod metrics;
mod optim;
mod partition;
pub mod pretraining;
mod report;
mod rng;
mod rollouts;
mod run;
pub mod settings;
mod stage;
mod stages;
mod supervised;
mod trainer;

pub use error::{BoxError, Error};
pub use material::Material;
pub use rollouts::{Group, LocalRollouts, Order, Phones, Purpose, Rollouts, SampledStep, ThreadedRollouts, Trajectory};
pub use run::{ProgressEvent, RunFolder};
pub use stage::Stage;
pub use supervised::SupervisedTrainer;
pub use trainer::Trainer;
