//! What every app shares: its saved data, the back stack, input, and the perturbations of a real phone.
//!
//! A [`System`] is the whole state. `ui` turns it into a screen, and `input` applies an action to it.

mod app;
mod config;
mod context;
pub mod dates;
mod entry;
mod input;
mod people;
mod perturbations;
mod records;
mod system;
mod world;

pub use app::{App, AppInfo, CodedApp};
pub use config::DeviceConfig;
pub use context::Context;
pub use entry::Entry;
pub use input::Device;
pub use people::{Person, phone_number};
pub use perturbations::Perturbation;
pub use records::{Change, Id, Records};
pub use system::{PageState, System};
pub use world::{AnyPage, Process, World};
