//! Rollouts: playing groups of episodes with the policy that is being trained.

mod attempt;
mod backend;
mod cached_phone;
mod local;
mod order;
mod threaded;
mod trajectory;

pub use backend::{Phones, Rollouts};
pub use local::LocalRollouts;
pub use order::{Order, Purpose};
pub use threaded::ThreadedRollouts;
pub use trajectory::{Group, SampledStep, Trajectory};
