//! The arithmetic of AdaGRPO, as plain functions over numbers, which any trainer can use.

mod advantage;
mod curriculum;
mod objective;
mod replay;

pub use advantage::{advantages, rewards};
pub use curriculum::{Curriculum, SuccessCount, TaskStatus};
pub(crate) use objective::{Objective, StepInputs};
pub use replay::{Mixed, ReplayBuffer};
