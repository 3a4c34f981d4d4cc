//! The simulated phone as an adb device: after `adb connect 127.0.0.1:PORT`, any adb-based agent can use it.
//!
//! ```
//! use tapwright_adbd::{Settings, SimDevice, Fault};
//!
//! let device = SimDevice::serve(0, Settings::default())?;
//! println!("adb connect 127.0.0.1:{}", device.port());
//! device.inject(Fault::StaleDump);
//! device.mend();
//! # Ok::<(), std::io::Error>(())
//! ```
//!
//! From the socket inwards: `wire` has adb's packets and streams, `connection` hands each stream to one of the
//! `services`, the `shell` reads command lines, and its `commands` work on the `machine`, which holds all state.

mod commands;
mod connection;
mod device;
mod fault;
mod machine;
mod services;
mod shell;
mod wire;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use device::{Settings, SimDevice};
pub use fault::{InjectedFault, UnknownFault};

/// A panic in one command must not take the whole phone down with it.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
