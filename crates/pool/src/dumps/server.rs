//! Keeps uiautomator2's server running on one phone, or knows why it cannot.

use std::io::{self, Read};
use std::net::{Shutdown, TcpStream};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use super::choice::Uiautomator2;
use super::client;
use crate::adb::Shell;
use crate::error::{Error, excerpt};

/// Where uiautomator2's own client leaves its jar.
const USERS_JAR: &str = "/data/local/tmp/u2.jar";
const PUSHED_JAR: &str = "/data/local/tmp/tapwright-u2.jar";
/// No other machine reaches these: the emulator's two boards, and the simulator.
const PRIVATE_HARDWARE: [&str; 3] = ["ranchu", "goldfish", "tapwright"];
const NO_JAR: &str = "its jar was not found; `pip install uiautomator2`";
const POLL_INTERVAL: Duration = Duration::from_millis(50);
const STOP_TIMEOUT: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct Server {
    /// `None` also while a server of the user's is in use.
    process: Option<ServerProcess>,
    is_listening: bool,
    /// Why none is started.
    obstacle: Option<String>,
    warning: Option<String>,
}

impl Server {
    /// `None` if there is no server to be had. One that has died is started once more.
    pub fn dump(&mut self, shell: &Shell) -> Result<Option<String>, Error> {
        let mut failure = String::new();
        for _ in 0..2 {
            if !self.ensure_listening(shell)? {
                return Ok(None);
            }
            match client::dump(shell) {
                Ok(xml) => return Ok(Some(xml)),
                Err(cause) => failure = cause,
            }
            self.stop(shell);
            // A phone that is gone or hung is not the server's fault.
            shell.read("true")?;
        }
        self.give_up(&failure);
        Ok(None)
    }

    /// Returns when the server is gone, since `uiautomator dump` cannot run beside it.
    pub fn stop(&mut self, shell: &Shell) {
        self.is_listening = false;
        if self.process.take().is_some() {
            let deadline = Instant::now() + STOP_TIMEOUT;
            while client::is_listening(shell) && Instant::now() < deadline {
                thread::sleep(POLL_INTERVAL);
            }
        }
    }

    pub fn why_unused(&self) -> Option<&str> {
        (!self.is_listening).then(|| self.obstacle.as_deref().unwrap_or("it has not been needed yet"))
    }

    pub fn take_warning(&mut self) -> Option<String> {
        self.warning.take()
    }

    fn ensure_listening(&mut self, shell: &Shell) -> Result<bool, Error> {
        if *shell.adb.uiautomator2() == Uiautomator2::Off {
            self.obstacle = Some(format!("{} is off", Uiautomator2::VARIABLE));
            return Ok(false);
        }
        // The user may start one at any time, and then it is the only way to a dump.
        self.is_listening = self.is_listening || client::is_listening(shell);
        if !self.is_listening && self.obstacle.is_none() {
            self.start(shell)?;
        }
        Ok(self.is_listening)
    }

    fn start(&mut self, shell: &Shell) -> Result<(), Error> {
        let choice = shell.adb.uiautomator2();
        if *choice == Uiautomator2::Auto && !PRIVATE_HARDWARE.contains(&&*shell.read("getprop ro.hardware")?) {
            self.obstacle = Some(format!(
                "its server opens the phone's shell to the phone's network; on a network that you trust, \
                 `pip install uiautomator2` and set {}=on",
                Uiautomator2::VARIABLE
            ));
            return Ok(());
        }
        let started = match choice.jar() {
            Some(jar) => {
                let _until_the_file_is_gone = shell.adb.defer_exit();
                let started = shell.push(jar, PUSHED_JAR).and_then(|()| ServerProcess::start(shell, PUSHED_JAR));
                // The running server has it open.
                shell.run(&format!("rm -f {PUSHED_JAR}"))?;
                started
            }
            None if shell.run(&format!("test -f {USERS_JAR}"))?.code == 0 => ServerProcess::start(shell, USERS_JAR),
            None if *choice == Uiautomator2::Auto => {
                self.obstacle = Some(NO_JAR.to_owned());
                return Ok(());
            }
            None => Err(NO_JAR.to_owned()),
        };
        match started {
            Ok(process) => (self.process, self.is_listening) = (Some(process), true),
            Err(cause) => self.give_up(&cause),
        }
        Ok(())
    }

    fn give_up(&mut self, cause: &str) {
        if self.obstacle.replace(format!("its server failed: {cause}")).is_none() {
            self.warning = Some(format!("uiautomator2's server failed ({cause}); going on with `uiautomator dump`"));
        }
    }
}

/// The server's shell session. The phone ends the server when that closes, so also if this program is killed.
struct ServerProcess(TcpStream);

impl ServerProcess {
    fn start(shell: &Shell, jar: &str) -> Result<Self, String> {
        let command = format!("shell:CLASSPATH={jar} app_process / com.wetest.uia2.Main");
        let session = shell.adb.service(&shell.serial, &command, shell.timeout).map_err(|error| error.to_string())?;
        let (last_words, process) = (drain(&session).map_err(|error| error.to_string())?, Self(session));
        let deadline = Instant::now() + shell.timeout;
        while !client::is_listening(shell) {
            if let Ok(output) = last_words.recv_timeout(POLL_INTERVAL) {
                return Err(format!("it ended as it started: {}", excerpt(cause_in(&output))));
            } else if Instant::now() > deadline {
                return Err(format!("it did not start in {} s", shell.timeout.as_secs_f32()));
            }
        }
        Ok(process)
    }
}

impl Drop for ServerProcess {
    fn drop(&mut self) {
        // It fails only if the session has ended already.
        let _ = self.0.shutdown(Shutdown::Both);
    }
}

/// Reads all that the server prints, which would otherwise block it, and sends the start of that when it ends.
fn drain(session: &TcpStream) -> io::Result<Receiver<String>> {
    let (mut output, (sender, receiver)) = (session.try_clone()?, mpsc::channel());
    output.set_read_timeout(None)?;
    thread::Builder::new().name("uiautomator2's output".into()).spawn(move || {
        let mut start = Vec::new();
        let _ = (&output).take(1 << 16).read_to_end(&mut start);
        let _ = io::copy(&mut output, &mut io::sink());
        sender.send(String::from_utf8_lossy(&start).into_owned())
    })?;
    Ok(receiver)
}

/// Java's exception, without the log before it and the stack after it.
fn cause_in(output: &str) -> &str {
    output.lines().find(|line| line.contains("Exception")).unwrap_or(output)
}
