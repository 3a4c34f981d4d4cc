//! The adb server: where it is, and which phones it has.

use std::env;
use std::io::Write;
use std::net::{Ipv4Addr, SocketAddr, SocketAddrV4, TcpStream, ToSocketAddrs};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex, PoisonError, RwLock, RwLockReadGuard};
use std::time::Duration;

use adb_client::RustADBError;
use adb_client::server::{ADBServer, DeviceState};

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
    /// The server that the `adb` program would use, by `ANDROID_ADB_SERVER_PORT` and `ANDROID_ADB_SERVER_ADDRESS`.
    /// One on this machine is started when it is first needed.
    pub fn from_env() -> Result<Self, Error> {
        let port = match env_var("ANDROID_ADB_SERVER_PORT") {
            Some(text) => text.parse().ok().filter(|&port| port > 0).ok_or_else(|| {
                Error::Server(format!("ANDROID_ADB_SERVER_PORT is {text:?}; it must be a port from 1 to 65535"))
            })?,
            None => DEFAULT_PORT,
        };
        let Some(host) = env_var("ANDROID_ADB_SERVER_ADDRESS") else { return Ok(Self::on_port(port)) };
        let address = ipv4((host.as_str(), port)).ok_or_else(|| {
            Error::Server(format!("ANDROID_ADB_SERVER_ADDRESS is {host:?}, which has no IPv4 address"))
        })?;
        Ok(Self { address, ..Self::on_port(port) })
    }

    pub(super) fn on_port(port: u16) -> Self {
        let address = SocketAddrV4::new(Ipv4Addr::LOCALHOST, port);
        Self { address, exit_lock: Arc::default(), starting: Arc::default() }
    }

    /// Where the server listens.
    pub fn address(&self) -> SocketAddrV4 {
        self.address
    }

    /// Every phone that the server knows, usable or not.
    pub fn phones(&self) -> Result<Vec<DeviceEntry>, Error> {
        let entry = |device: adb_client::server::DeviceShort| DeviceEntry {
            serial: device.identifier,
            problem: (device.state != DeviceState::Device).then(|| state_problem(&device.state.to_string())),
        };
        Ok(self.request(ADBServer::devices)?.into_iter().map(entry).collect())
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
        let Ok(address) = serial.parse() else { return Ok(()) };
        self.request(move |server| server.connect_device(address))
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
        let request = format!("host:emulator:{adb_port}");
        // The request has no answer, and the wait for the phone reports any failure.
        let _ = TcpStream::connect_timeout(&self.address.into(), SERVER_TIMEOUT)
            .and_then(|mut server| server.write_all(format!("{:04x}{request}", request.len()).as_bytes()));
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

    fn request<T: Send + 'static>(
        &self,
        request: impl FnOnce(&mut ADBServer) -> Result<T, RustADBError> + Send + 'static,
    ) -> Result<T, Error> {
        self.ensure_server()?;
        let mut server = ADBServer::new(self.address);
        match within(SERVER_TIMEOUT, move || request(&mut server)) {
            Some(Ok(answer)) => Ok(answer),
            Some(Err(RustADBError::ADBRequestFailed(reason))) => {
                Err(Error::Server(format!("adb: {}", excerpt(&reason))))
            }
            // The only state of several words, which the client crate cannot read.
            Some(Err(RustADBError::RegexParsingError)) => {
                Err(Error::Choice(format!("a phone {}", state_problem("no permissions"))))
            }
            Some(Err(error)) => Err(self.failure(error)),
            None => Err(self.failure("it does not answer")),
        }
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

fn env_var(name: &str) -> Option<String> {
    env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}

fn ipv4(address: impl ToSocketAddrs) -> Option<SocketAddrV4> {
    address.to_socket_addrs().ok()?.find_map(|it| if let SocketAddr::V4(address) = it { Some(address) } else { None })
}
