//! A phone that a caller drives action by action, and that answers in text for a language model.
//!
//! ```
//! use tapwright_engine::Hooks;
//! use tapwright_engine::drive::{DriveConfig, Driver, Request};
//!
//! let mut driver = Driver::open(DriveConfig::default(), &Hooks::default())?;
//! let answer = driver.call(&Request::Launch { app: "Settings".into() }, &|| false);
//! assert!(answer.text.contains(r#"<screen app="Settings">"#));
//! driver.close()?;
//! # anyhow::Ok(())
//! ```
//!
//! `entry` words one element, `matching` finds it again on the next screen, `listing` gives it an id that lasts as
//! long, and `target` finds the one that a caller names. A `session` takes steps on a `device` and keeps a
//! `recording` of them. `actions` and `delegate` turn requests into steps, and `driver` words the answers.

mod actions;
mod delegate;
mod device;
mod difference;
mod driver;
mod entry;
mod listing;
mod loading;
mod matching;
mod recording;
mod request;
mod session;
mod target;
#[cfg(test)]
mod tests;

pub use difference::difference;
pub use driver::{DriveConfig, Driver};
pub use loading::{Loaded, is_loading, observe_loaded};
pub use request::{Answer, Key, MarkedScreenshot, Request};
pub use tapwright_agent::{Direction, Distance};
pub use tapwright_screen::Rect;
