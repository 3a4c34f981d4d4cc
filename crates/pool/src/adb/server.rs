//! The adb server: where it is, and which phones it has.

use std::env;
use std::io::ErrorKind;
use std::net::{Ipv4Addr, SocketAddr, SocketAddrV4, TcpStream, ToSocketAddrs};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex, PoisonError, RwLock, RwLockReadGuard};
use std::time::Duration;

use adb_client::server::ADBServer;

use super::request::{Connection, RequestError};
use crate::dumps::Uiautomator2;
use crate::error::{Error, excerpt};
use crate::threads::within;

const DEFAULT_PORT: u16 = 5037;
/// For requests that the server answers by itself. `connect` takes it 10 s to give up on a phone.
const SERVER_TIMEOUT: Duration = Duration::from_secs(15);

/// One adb server. Clones share it.
#[derive(Clone, Debug)]
pub struct Adb {
    address: SocketAddrV4,
    /// Read-locked by work that must not be cut short.
    exit_lock: Arc<RwLock<()>>,
    starting: Arc<Mutex<()>>,
    uiautomator2: Uiautomator2,
}

/// A line of `adb devices`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DeviceEntry {
    /// The phone's serial.
    pub serial: String,
    /// Why it cannot be used, and what to do, as the rest of a sentence that starts with the serial.
    pub problem: Option<String>,
}

impl Adb {
    /// The server that the `adb` program would use: that of `ADB_SERVER_SOCKET`, or else of `ANDROID_ADB_SERVER_PORT`
    /// and `ANDROID_ADB_SERVER_ADDRESS`. One on this machine is started when it is first needed.
    ///
    /// `TAPWRIGHT_UIAUTOMATOR2` says on which of its phones uiautomator2's server is used.
    pub fn from_env() -> Result<Self, Error> {
        let address = env_var("ADB_SERVER_SOCKET").map_or_else(address_from_env, |it| socket_address(&it))?;
        let uiautomator2 = Uiautomator2::parse(env_var(Uiautomator2::VARIABLE).as_deref())?;
        Ok(Self { address, uiautomator2, ..Self::on_port(address.port()) })
    }

    pub(super) fn on_port(port: u16) -> Self {
        let address = SocketAddrV4::new(Ipv4Addr::LOCALHOST, port);
        Self { address, exit_lock: Arc::default(), starting: Arc::default(), uiautomator2: Uiautomator2::Off }
    }

    /// Where the server listens.
    pub fn address(&self) -> SocketAddrV4 {
        self.address
    }

    pub(crate) fn uiautomator2(&self) -> &Uiautomator2 {
        &self.uiautomator2
    }

    /// Every phone that the server knows, usable or not.
    pub fn phones(&self) -> Result<Vec<DeviceEntry>, Error> {
        // A wireless phone's serial may have spaces, and so has the state `no permissions`.
        let entry = |(serial, state): (&str, &str)| DeviceEntry {
            serial: serial.to_owned(),
            problem: (state != "device").then(|| state_problem(state)),
        };
        Ok(self.request("host:devices")?.lines().filter_map(|line| line.split_once('\t')).map(entry).collect())
    }

    /// The phone that `adb` would pick without `-s`: that of `ANDROID_SERIAL`, or else the only one.
    pub fn default_serial(&self) -> Result<String, Error> {
        if let Some(serial) = env_var("ANDROID_SERIAL") {
            return Ok(serial);
        }
        let serials = self.serials()?;
        match &serials[..] {
            [only] => Ok(only.clone()),
            _ => Err(Error::Choice(format!(
                "there are {} phones; name one as adb:SERIAL or in ANDROID_SERIAL: {}",
                serials.len(),
                excerpt(&serials.join(", "))
            ))),
        }
    }

    /// The serials of all phones, of which there is at least one.
    pub fn serials(&self) -> Result<Vec<String>, Error> {
        let mut serials: Vec<String> = self.phones()?.into_iter().map(|phone| phone.serial).collect();
        serials.sort();
        let advice = "adb has no phone; plug one in with USB debugging on, start an emulator, or `adb connect` one";
        if serials.is_empty() { Err(Error::Choice(advice.to_owned())) } else { Ok(serials) }
    }

    /// `adb connect`, if `serial` is a host and a port.
    pub fn connect(&self, serial: &str) -> Result<(), Error> {
        if serial.rsplit_once(':').is_none_or(|(_, port)| port.parse::<u16>().is_err()) {
            return Ok(());
        }
        match self.request(&format!("host:connect:{serial}"))? {
            answer if answer.starts_with("connected to") || answer.starts_with("already connected to") => Ok(()),
            answer => Err(Error::Server(format!("adb: {}", excerpt(&answer)))),
        }
    }

    /// Waits until no phone has a changed keyboard or a temporary file, and keeps it so. Call it before exiting.
    pub fn wait_for_cleanup(&self) {
        std::mem::forget(self.exit_lock.write());
    }

    /// [`Adb::wait_for_cleanup`] waits for this guard.
    pub(crate) fn defer_exit(&self) -> RwLockReadGuard<'_, ()> {
        self.exit_lock.read().unwrap_or_else(PoisonError::into_inner)
    }

    /// Tells the server of an emulator, as emulators do when they start. By itself it finds only the first 16.
    pub(crate) fn announce_emulator(&self, adb_port: u16) {
        // The request has no answer, and the wait for the phone reports any failure.
        let _ = Connection::open(self.address, SERVER_TIMEOUT)
            .and_then(|mut server| server.send(&format!("host:emulator:{adb_port}")));
    }

    /// A stream to one of a phone's services. `timeout` is for each read and write.
    pub(crate) fn service(&self, serial: &str, service: &str, timeout: Duration) -> Result<TcpStream, RequestError> {
        Connection::open(self.address, timeout)?.into_service(serial, service)
    }

    /// Starts a local server that is not running. The client crate would too, but on the default port.
    pub(crate) fn ensure_server(&self) -> Result<(), Error> {
        let _only_one = self.starting.lock();
        if !ADBServer::new(self.address).should_start_server() {
            return Ok(());
        }
        let mut start = Command::new(sdk_program("platform-tools", "adb"));
        start.args(["-P", &self.address.port().to_string(), "start-server"]).stdin(Stdio::null());
        match within(SERVER_TIMEOUT, move || start.output()) {
            Some(Ok(output)) if output.status.success() => Ok(()),
            Some(Ok(output)) => Err(self.failure(excerpt(&String::from_utf8_lossy(&output.stderr)))),
            Some(Err(error)) => Err(Error::Server(format!(
                "cannot run adb ({error}); install Android's platform tools, and put them on PATH or set ANDROID_HOME"
            ))),
            None => Err(self.failure("it does not start")),
        }
    }

    fn request(&self, request: &str) -> Result<String, Error> {
        self.ensure_server()?;
        let server = Connection::open(self.address, SERVER_TIMEOUT).map_err(|error| self.failure(error))?;
        server.ask(request).map_err(|error| match error {
            RequestError::Refused(reason) => Error::Server(format!("adb: {}", excerpt(&reason))),
            RequestError::Io(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) => {
                self.failure("it does not answer")
            }
            RequestError::Io(error) => self.failure(error),
        })
    }

    pub(super) fn failure(&self, cause: impl std::fmt::Display) -> Error {
        let address = self.address;
        Error::Server(format!("the adb server at {address} failed: {cause}; check the port, or run `adb kill-server`"))
    }
}

/// What to say of a phone, given its state or the server's reason for refusing it.
pub(super) fn state_problem(state: &str) -> String {
    let advice = [
        ("unauthorized", "is unauthorised; unlock it and accept the \"Allow USB debugging?\" dialog"),
        ("authorizing", "is unauthorised so far; unlock it and accept the \"Allow USB debugging?\" dialog"),
        ("offline", "is offline; plug it in again or run `adb reconnect offline`"),
        ("connecting", "is offline, and adb is trying to reach it; check that it is on"),
        ("not found", "is not connected; `adb devices` lists the phones that are"),
        ("permissions", "may not be opened by this user; add a udev rule for it and join the group plugdev"),
    ];
    let known = advice.into_iter().find(|(word, _)| state.contains(word));
    known.map_or_else(|| format!("is not ready: {}", excerpt(state)), |(_, advice)| advice.to_owned())
}

/// A program of the Android SDK: the one on `PATH`, or else the one in the SDK's `folder`.
pub(crate) fn sdk_program(folder: &str, name: &str) -> PathBuf {
    let on_path = env::var_os("PATH").into_iter().flat_map(|path| env::split_paths(&path).collect::<Vec<_>>());
    let sdks = ["ANDROID_HOME", "ANDROID_SDK_ROOT"].into_iter().filter_map(env_var);
    let folders = on_path.chain(sdks.map(|sdk| PathBuf::from(sdk).join(folder)));
    folders.map(|folder| folder.join(name)).find(|path| path.is_file()).unwrap_or_else(|| name.into())
}

/// `spec` is `tcp:PORT` or `tcp:HOST:PORT`.
fn socket_address(spec: &str) -> Result<SocketAddrV4, Error> {
    let address = spec.strip_prefix("tcp:").and_then(|rest| {
        let (host, port) = rest.rsplit_once(':').unwrap_or(("", rest));
        ipv4((if host.is_empty() { "127.0.0.1" } else { host }, parse_port(port)?))
    });
    address.ok_or_else(|| {
        Error::Server(format!("ADB_SERVER_SOCKET is {spec:?}; it must be tcp:PORT or tcp:HOST:PORT, with an IPv4 host"))
    })
}

fn address_from_env() -> Result<SocketAddrV4, Error> {
    let port = match env_var("ANDROID_ADB_SERVER_PORT") {
        Some(text) => parse_port(&text).ok_or_else(|| {
            Error::Server(format!("ANDROID_ADB_SERVER_PORT is {text:?}; it must be a port from 1 to 65535"))
        })?,
        None => DEFAULT_PORT,
    };
    let host = env_var("ANDROID_ADB_SERVER_ADDRESS").unwrap_or_else(|| Ipv4Addr::LOCALHOST.to_string());
    ipv4((host.as_str(), port))
        .ok_or_else(|| Error::Server(format!("ANDROID_ADB_SERVER_ADDRESS is {host:?}, which has no IPv4 address")))
}

fn parse_port(text: &str) -> Option<u16> {
    text.parse().ok().filter(|&port| port > 0)
}

fn env_var(name: &str) -> Option<String> {
    env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}

fn ipv4(address: impl ToSocketAddrs) -> Option<SocketAddrV4> {
    address.to_socket_addrs().ok()?.find_map(|it| if let SocketAddr::V4(address) = it { Some(address) } else { None })
}
