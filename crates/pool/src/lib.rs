//! Android phones over adb, and pools of them.
//!
//! From the bottom up: [`Adb`] runs commands on a phone through the adb server, each within a time limit.
//! [`AdbPhone`] makes a [`Phone`](tapwright_agent::Phone) of those commands. A [`Pool`] keeps phones or emulators
//! healthy and leases them, and [`Tasks`] turn a leased one into an [`Environment`](tapwright_agent::Environment).
//! A new source of tasks implements [`TaskSuite`].
//!
//! All of it needs sockets, threads and processes, so none of it builds for a browser.
//!
//! ```
//! use tapwright_agent::{Environment, Task};
//! use tapwright_pool::{Adb, PhoneSettings, Pool, Source, TaskFile, Tasks};
//!
//! /// Needs the emulator, so it is not called here.
//! async fn is_solved_by_doing_nothing(tasks: &Tasks) -> Result<bool, Box<dyn std::error::Error>> {
//!     let source = Source::Attached { serials: vec!["emulator-5554".into()], snapshot: None };
//!     let pool = Pool::start(&Adb::from_env()?, &source, PhoneSettings::default(), |line| eprintln!("{line}"))?;
//!     let mut phone = pool.phone(tasks);
//!     phone.reset(&Task::new("wifi.off", 0)).await?;
//!     Ok(phone.score().await? >= 1.0)
//! }
//!
//! let file = TaskFile::parse(
//!     r#"[[task]]
//!        name = "wifi.off"
//!        instruction = "Turn Wi-Fi off"
//!        check = { shell = "settings get global wifi_on", prints = "0" }"#,
//! )?;
//! assert_eq!(file.names().next(), Some(("wifi.off", false)));
//! # Ok::<(), tapwright_pool::Error>(())
//! ```

mod adb;
mod dumps;
mod emulator;
mod error;
mod phone;
mod pool;
pub mod process;
mod tasks;
mod threads;

pub use adb::{Adb, DeviceEntry, PrivateServer};
pub use dumps::DumpMethod;
pub use emulator::Avd;
pub use error::Error;
pub use phone::{AdbPhone, PhoneSettings};
pub use pool::{DeviceFingerprint, Pool, PoolPhone, Source};
pub use tasks::{Judge, SuiteInfo, TaskFile, TaskList, TaskSuite, Tasks};
