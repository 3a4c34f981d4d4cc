//! The simulated phone as an adb device: after `adb connect 127.0.0.1:PORT`, any adb-based agent can use it.
//!
//! ```
//! use tapwright_adbd::{Trouble, Settings, SimDevice};
//!
//! let device = SimDevice::serve(0, Settings::default())?;
//! println!("adb connect 127.0.0.1:{}", device.port());
//! device.inject(Trouble::StaleDump);
//! device.mend();
//! # Ok::<(), std::io::Error>(())
//! ```
//!
//! From the socket inwards: `wire` has adb's packets and streams, `connection` hands each stream to one of the
//! `services`, the `shell` reads command lines, and the `commands` reach the `machine`, which holds all state,
//! through a `call`.

mod call;
mod commands;
mod connection;
mod device;
mod fault;
mod io;
mod machine;
mod services;
mod settings;
mod shell;
mod wire;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use device::SimDevice;
pub use fault::{Trouble, UnknownFault};
pub use settings::Settings;

/// A panic in one command must not take the whole phone down with it.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
