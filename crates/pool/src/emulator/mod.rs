//! Emulators started from one AVD.
//!
//! They can share it only with `-read-only`, and then their consoles refuse to load a snapshot. So an emulator goes
//! back to the snapshot by starting again from it.

mod avd;
mod boot_limiter;
mod instance;

pub use avd::Avd;
pub(crate) use instance::{Emulator, load_snapshot};
