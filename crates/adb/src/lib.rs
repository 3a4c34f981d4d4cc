//! An Android phone as a [`Phone`](tapwright_agent::Phone), driven through any asynchronous [`Shell`].
//!
//! [`AdbPhone`] holds the rules for dumps, screenshots, typing and launching apps. It uses no socket, thread or clock:
//! even its pauses are `sleep` commands on the phone. So the same code runs over the adb server's socket in
//! `tapwright-pool`, and over WebUSB in the page.

mod apps;
mod change;
mod error;
mod keyboard;
mod keys;
mod phone;
mod screen;
mod screen_state;
mod shell;
#[cfg(test)]
mod tests;

pub use change::screen_changed;
pub use error::PhoneError;
pub use phone::{AdbPhone, PhoneSettings};
pub use screen::Capture;
pub use shell::{MAX_OUTPUT_BYTES, Output, Runner, SavedKeyboard, Shell, quoted};
