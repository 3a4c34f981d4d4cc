//! An adb server of its own, for measurements and tests.

use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::thread;
use std::time::{Duration, Instant};

use super::{Adb, SERVER_TIME, sdk_program};
use crate::Error;
use crate::error::excerpt;
use crate::process::Process;

/// No USB, no search of the network, and no scan of emulators' ports.
const SEEKING_NOTHING: [(&str, &str); 5] = [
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
        let free = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).and_then(|listener| listener.local_addr());
        let adb = Adb::on_port(free.map_err(|error| failure(error.to_string()))?.port());
        let flags = ["-P", &adb.address.port().to_string(), "server", "nodaemon"];
        let process = Process::start(&sdk_program("platform-tools", "adb"), &flags, &SEEKING_NOTHING);
        let (mut process, deadline) =
            (process.map_err(|error| failure(error.to_string()))?, Instant::now() + SERVER_TIME);
        while TcpStream::connect(adb.address).is_err() {
            if let Some(cause) =
                process.ending().or((Instant::now() > deadline).then(|| "it does not listen".to_owned()))
            {
                return Err(failure(cause));
            }
            thread::sleep(Duration::from_millis(10));
        }
        Ok(Self { adb, _process: process })
    }

    /// The way to it.
    pub fn adb(&self) -> &Adb {
        &self.adb
    }
}
