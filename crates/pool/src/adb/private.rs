//! An adb server of its own, for measurements and tests.

use super::server::{Adb, sdk_program};
use crate::error::{Error, excerpt};
use crate::process::{Process, free_port};

/// No USB, no search of the network, and no scan of emulators' ports.
const NO_DISCOVERY: [(&str, &str); 5] = [
    ("ADB_USB", "0"),
    ("ADB_EMU", "0"),
    ("ADB_MDNS", "0"),
    ("ADB_MDNS_AUTO_CONNECT", "0"),
    ("ADB_LOCAL_TRANSPORT_MAX_PORT", "5553"),
];

/// A server on a free port, beside any that the user has. It ends when this is dropped.
pub struct PrivateServer {
    adb: Adb,
    _process: Process,
}

impl PrivateServer {
    /// Returns once it listens.
    pub fn start() -> Result<Self, Error> {
        let failure = |cause: String| {
            Error::Server(format!("cannot start adb: {}; `tapwright doctor` says more", excerpt(&cause)))
        };
        let port = free_port().map_err(failure)?;
        let (adb, flags) = (Adb::on_port(port), ["-P", &port.to_string(), "server", "nodaemon"]);
        let process = Process::listening(&sdk_program("platform-tools", "adb"), &flags, &NO_DISCOVERY, port);
        Ok(Self { adb, _process: process.map_err(failure)? })
    }

    /// A client of this server.
    pub fn adb(&self) -> &Adb {
        &self.adb
    }
}
