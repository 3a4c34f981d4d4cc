//! Simulated Android screens: a widget kit that writes uiautomator XML and draws screenshots,
//! and the single-step training examples made with it.

mod dice;
pub mod drills;
mod kit;
