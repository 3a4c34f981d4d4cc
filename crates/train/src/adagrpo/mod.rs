//! The arithmetic of AdaGRPO, as plain functions over numbers.

mod advantage;
mod curriculum;
mod objective;
mod replay;

pub use advantage::{advantages, rewards};
pub use curriculum::{Curriculum, SuccessCount, TaskStatus};
pub use objective::{Objective, StepInputs};
pub use replay::{ReplayBuffer, prune_negatives};
