//! Android phones over adb, and pools of them.
//!
//! From the bottom up: [`Adb`] runs commands on a phone through the adb server, each within a time limit.
//! [`AdbPhone`] makes a [`Phone`](tapwright_agent::Phone) of those commands. A [`Pool`] keeps phones or emulators
//! healthy and lends them out, and [`Tasks`] turn a lent one into an [`Environment`](tapwright_agent::Environment).
//! A [`queue`] carries work to the pools of other machines.
//!
//! All of it needs sockets, threads and processes, so none of it builds for a browser.

mod adb;
mod emulator;
mod error;
mod phone;
mod pool;
mod process;
pub mod queue;
mod tasks;
mod threads;

pub use adb::{Adb, Listed, PrivateServer};
pub use emulator::Avd;
pub use error::Error;
pub use phone::{AdbPhone, PhoneSettings};
pub use pool::{Likeness, Pool, PoolPhone, Source};
pub use tasks::{AndroidWorld, Judge, TaskFile, Tasks};
