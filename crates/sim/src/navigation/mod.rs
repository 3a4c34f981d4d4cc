//! What the experts work the phone with.
//!
//! An app says which control comes next (`guide`). The `navigator` works out how that control is used, and brings it
//! into sight (`reach`).

mod guide;
mod navigator;
mod plan;
mod reach;
pub mod subject;

pub use guide::{Guide, Guided, Routes};
pub use navigator::Navigator;
pub use plan::{DONE, Move, Plan, make};
