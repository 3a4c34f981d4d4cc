//! Child processes that cannot outlive this one, even if this one is killed.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

/// Becomes the program, beside a watcher in the same process group. The watcher's input ends when our end of it is
/// closed, for whatever reason. It then asks the group to stop, gives the program 5 s, and kills all that is left.
const WATCHDOG_SCRIPT: &str = r#"
exec 3<&0
(
    trap '' TERM
    read -r _ <&3
    kill -TERM 0
    tenths=0
    while [ $tenths -lt 50 ] && kill -0 $$; do sleep 0.1; tenths=$((tenths + 1)); done
    kill -KILL 0
) 2>/dev/null &
exec "$@" </dev/null 3<&- >&2
"#;
const LOG_TAIL_BYTES: i64 = 4096;
const LISTEN_TIMEOUT: Duration = Duration::from_secs(20);

/// A loopback port that nothing listens on just now.
pub fn free_port() -> Result<u16, String> {
    let address = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).and_then(|listener| listener.local_addr());
    address.map(|address| address.port()).map_err(|error| error.to_string())
}

/// A child process. Dropping it ends its whole process group.
pub struct Process {
    child: Child,
    log: File,
}

impl Process {
    /// Starts `program` with `flags`, and with `variables` added to its environment.
    pub fn start(program: &Path, flags: &[&str], variables: &[(&str, &str)]) -> io::Result<Self> {
        let log = tempfile::tempfile()?;
        let mut command = Command::new("sh");
        command.args(["-c", WATCHDOG_SCRIPT, "sh"]).arg(program).args(flags).envs(variables.iter().copied());
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(log.try_clone()?).spawn()?;
        Ok(Self { child, log })
    }

    /// Starts a server, and returns once it listens on `port` of loopback. An error is what it printed.
    pub fn listening(program: &Path, flags: &[&str], variables: &[(&str, &str)], port: u16) -> Result<Self, String> {
        let (mut process, begun) =
            (Self::start(program, flags, variables).map_err(|it| it.to_string())?, Instant::now());
        while TcpStream::connect((Ipv4Addr::LOCALHOST, port)).is_err() {
            let is_late = begun.elapsed() > LISTEN_TIMEOUT;
            if let Some(cause) = process.exit_message().or(is_late.then(|| "it does not listen".to_owned())) {
                return Err(cause);
            }
            thread::sleep(Duration::from_millis(10));
        }
        Ok(process)
    }

    /// If it has ended: the errors that it printed, or else its last line, or else its exit status.
    pub fn exit_message(&mut self) -> Option<String> {
        let status = self.child.try_wait().ok()??;
        let mut bytes = Vec::new();
        let _ = self.log.seek(SeekFrom::End(-LOG_TAIL_BYTES)).or_else(|_| self.log.seek(SeekFrom::Start(0)));
        let _ = self.log.read_to_end(&mut bytes);
        let log = String::from_utf8_lossy(&bytes);
        let first_error = ["ERROR", "FATAL", "PANIC"].iter().filter_map(|word| log.find(word)).min();
        let words = first_error.map(|start| &log[start..]).or(log.trim().lines().last());
        Some(words.map_or_else(|| status.to_string(), str::to_owned))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // `wait` closes the input first. Only the watcher holds the output, which so ends when the whole group has.
        let _ = self.child.wait();
        let _ = self.child.stdout.take().map(|mut output| io::copy(&mut output, &mut io::sink()));
    }
}
