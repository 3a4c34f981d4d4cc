//! An adb server, simulated phones connected to it, and a folder to work in.

use std::fs;
use std::net::SocketAddrV4;
use std::path::PathBuf;
use std::process::{Child, Command};
use std::thread::sleep;
use std::time::{Duration, Instant};

use serde_json::Value;
use tapwright_adbd::{Settings, SimDevice};
use tapwright_pool::PrivateServer;
use tempfile::TempDir;

use crate::support::{Run, command, finish};

pub struct Lab {
    pub phones: Vec<SimDevice>,
    server: PrivateServer,
    folder: TempDir,
}

impl Lab {
    pub fn new(phones: usize) -> Self {
        let mut lab =
            Self { phones: Vec::new(), server: PrivateServer::start().unwrap(), folder: TempDir::new().unwrap() };
        (0..phones).for_each(|_| lab.add_phone(|_| {}));
        lab
    }

    pub fn add_phone(&mut self, change: impl FnOnce(&mut Settings)) {
        let mut settings = Settings::default();
        change(&mut settings);
        self.phones.push(SimDevice::serve(0, settings).unwrap());
        self.adb(&["connect", &self.serial(self.phones.len() - 1)]);
    }

    pub fn serial(&self, phone: usize) -> String {
        format!("127.0.0.1:{}", self.phones[phone].port())
    }

    pub fn adb_address(&self) -> SocketAddrV4 {
        self.server.adb().address()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    /// Points `command` at this lab alone.
    pub fn inside<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        let port = self.adb_address().port().to_string();
        command.env("ANDROID_ADB_SERVER_PORT", port).env("HOME", self.folder.path());
        // Or the results would depend on what this machine's Python has.
        command.env("TAPWRIGHT_UIAUTOMATOR2", "off");
        [
            "ANDROID_SERIAL",
            "ANDROID_ADB_SERVER_ADDRESS",
            "ADB_SERVER_SOCKET",
            "OPENAI_API_KEY",
            "ANDROID_AVD_HOME",
            "ANDROID_USER_HOME",
        ]
        .into_iter()
        .fold(command, Command::env_remove)
    }

    /// What the stock program prints.
    pub fn adb(&self, args: &[&str]) -> String {
        let output = self.inside(Command::new("adb").args(args)).output().unwrap();
        String::from_utf8(output.stdout).unwrap().trim().to_owned()
    }

    /// On the first phone.
    pub fn shell(&self, line: &str) -> String {
        self.adb(&["-s", &self.serial(0), "shell", line])
    }

    /// `line` is split as a shell would.
    pub fn command(&self, line: &str) -> Command {
        let mut command = command(self.folder.path(), &[]);
        self.inside(command.args(shlex::split(&line.replace('#', "\\#")).unwrap()));
        command
    }

    pub fn run(&self, line: &str) -> Run {
        self.answering(line, "")
    }

    pub fn answering(&self, line: &str, input: &str) -> Run {
        finish(self.command(line).spawn().unwrap(), input.as_bytes())
    }
}

impl Run {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

#[track_caller]
pub fn wait_until(mut is_so: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !is_so() {
        assert!(Instant::now() < deadline, "it never came true");
        sleep(Duration::from_millis(20));
    }
}

pub fn signal(name: &str, process: impl ToString) -> bool {
    Command::new("sh")
        .args(["-c", &format!("kill -{name} {} 2>/dev/null", process.to_string())])
        .status()
        .unwrap()
        .success()
}

pub fn interrupt(child: Child) -> Run {
    assert!(signal("INT", child.id()));
    finish(child, b"")
}
