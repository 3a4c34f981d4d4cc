//! The adb server, and the shells of its phones.

mod private;
mod request;
mod server;
mod shell;

pub use private::PrivateServer;
pub(crate) use server::sdk_program;
pub use server::{Adb, DeviceEntry};
pub(crate) use shell::Shell;
pub(crate) use tapwright_adb::{Output, quoted};
