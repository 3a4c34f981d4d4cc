//! The three stages, and the validation that follows each.
//!
//! A stage keeps all that it needs to resume in one serialisable state, which it hands to `maybe_checkpoint`.

mod corrections;
mod dataset;
pub mod reason;
pub mod rl;
mod rl_update;
pub mod sft;
mod sft_loop;
pub mod validation;
