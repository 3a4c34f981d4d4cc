//! A simulated phone, connected to an adb server of its own.

use std::io::Write;
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::{Child, Command, Output, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use pollster::block_on;
use tapwright_adbd::{Settings, SimDevice};
use tapwright_agent::{Action, Environment, Phone, Task};
use tapwright_sim::SimPhone;
use tempfile::TempDir;

pub const ADB_KEYBOARD: &str = "com.android.adbkeyboard/.AdbIME";
pub const STOCK_KEYBOARD: &str = "com.android.inputmethod.latin/.LatinIME";
const DUMP: &str = "F=/data/local/tmp/test.xml; rm -f $F; uiautomator dump $F >/dev/null; cat $F; rm -f $F";

pub struct Rig {
    /// `None` once it has died.
    pub device: Option<SimDevice>,
    pub serial: String,
    pub home: TempDir,
    port: u16,
    server: Child,
}

/// Standard output, standard error and the exit code.
pub type Reply = (String, String, i32);

pub fn reply(output: Output) -> Reply {
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (text(output.stdout), text(output.stderr), output.status.code().unwrap())
}

pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(60), "waited in vain until {what}");
        sleep(Duration::from_millis(20));
    }
}

pub fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}

pub fn act(phone: &mut SimPhone, action: Action) {
    block_on(phone.act(&action)).unwrap();
}

/// An `adb` that looks for no emulators, no USB devices and nothing on the network.
fn adb(home: &Path, port: u16) -> Command {
    let mut adb = Command::new("adb");
    adb.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).env("HOME", home).env("TMPDIR", home);
    adb.envs(["ADB_EMU", "ADB_USB", "ADB_MDNS", "ADB_LOCAL_TRANSPORT_MAX_PORT"].map(|name| (name, "0")));
    adb.env("ANDROID_ADB_SERVER_PORT", port.to_string()).current_dir(home).stdin(Stdio::null());
    adb
}

impl Rig {
    pub fn new() -> Self {
        Self::with(|_| {})
    }

    pub fn with(change: impl FnOnce(&mut Settings)) -> Self {
        let mut settings = Settings::default();
        change(&mut settings);
        let (device, home) = (SimDevice::serve(0, settings).unwrap(), tempfile::tempdir().unwrap());
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let server = adb(home.path(), port).args(["nodaemon", "server"]).stderr(Stdio::null()).spawn();
        let server = server.expect("these tests need the `adb` program");
        let rig = Self { serial: format!("127.0.0.1:{}", device.port()), device: Some(device), home, port, server };
        eventually("the adb server listens", || TcpStream::connect(("127.0.0.1", port)).is_ok());
        assert_eq!(rig.run(&["connect", &rig.serial]).0, format!("connected to {}\n", rig.serial));
        rig
    }

    pub fn device(&self) -> &SimDevice {
        self.device.as_ref().unwrap()
    }

    pub fn adb(&self, arguments: &[&str]) -> Command {
        let mut adb = adb(self.home.path(), self.port);
        adb.env("ANDROID_SERIAL", &self.serial).args(arguments).stdout(Stdio::piped()).stderr(Stdio::piped());
        adb
    }

    pub fn run(&self, arguments: &[&str]) -> Reply {
        reply(self.adb(arguments).output().unwrap())
    }

    pub fn run_with_input(&self, arguments: &[&str], input: &[u8]) -> Reply {
        let mut child = self.adb(arguments).stdin(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input).unwrap();
        reply(child.wait_with_output().unwrap())
    }

    pub fn shell(&self, line: &str) -> Reply {
        self.run(&["shell", line])
    }

    /// The output of a line that must succeed without a complaint.
    #[track_caller]
    pub fn ok(&self, line: &str) -> String {
        let (output, errors, status) = self.shell(line);
        assert_eq!((errors.as_str(), status), ("", 0), "{line}: {output}");
        output
    }

    pub fn exec_out(&self, line: &str) -> Vec<u8> {
        self.adb(&["exec-out", line]).output().unwrap().stdout
    }

    pub fn dump(&self) -> String {
        String::from_utf8(self.exec_out(DUMP)).unwrap()
    }

    /// Resets the phone, and gives another in the same state.
    pub fn reset(&self, task: &Task) -> SimPhone {
        let mut reference = SimPhone::new(0);
        let instruction = block_on(reference.reset(task)).unwrap();
        assert_eq!(self.ok(&format!("sim reset {} {}", task.template, task.seed)), instruction + "\n");
        reference
    }

    pub fn wait_for_state(&self, state: &str) {
        let line = format!("{}\t{state}\n", self.serial);
        eventually(&line, || self.run(&["devices"]).0.contains(&line));
    }
}

impl Drop for Rig {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}
