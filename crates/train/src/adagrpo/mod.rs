//! The arithmetic of AdaGRPO, as plain functions over numbers.

mod advantage;
mod curriculum;
mod objective;
mod replay;

pub use advantage::{advantages, rewards};
pub use curriculum::{Curriculum, Standing, Tally};
pub use objective::{Objective, Term};
pub use replay::{Buffer, prune_negatives};
