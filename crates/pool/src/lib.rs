//! Android phones over adb, and pools of them.
//!
//! From the bottom up: [`Adb`] runs commands on a phone through the adb server, each within a time limit.
//! [`AdbPhone`] makes a [`Phone`](tapwright_agent::Phone) of those commands. A [`Pool`] keeps phones or emulators
//! healthy and lends them out, and [`Tasks`] turn a lent one into an [`Environment`](tapwright_agent::Environment).
//! The hidden module `queue` carries work to the pools of other machines.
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
//!     let pool = Pool::start(&Adb::from_env()?, &source, PhoneSettings::default(), |news| eprintln!("{news}"))?;
//!     let mut phone = pool.phone(tasks);
//!     phone.reset(&Task::new("wifi.off", 0)).await?;
//!     Ok(phone.score().await?)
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
mod emulator;
mod error;
mod phone;
mod pool;
mod process;
#[doc(hidden)]
pub mod queue;
mod tasks;
mod threads;

#[doc(hidden)]
pub use adb::PrivateServer;
pub use adb::{Adb, Listed};
pub use emulator::Avd;
pub use error::Error;
pub use phone::{AdbPhone, PhoneSettings};
#[doc(hidden)]
pub use pool::Likeness;
pub use pool::{Pool, PoolPhone, Source};
pub use tasks::{AndroidWorld, Judge, TaskFile, Tasks};
