//! Ctrl-C. However the program ends, no phone keeps a borrowed keyboard, and emulators end with it.

use std::process;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use anyhow::Result;
use tapwright_agent::Fault;
use tapwright_pool::Adb;

use crate::note;

pub static STOP: AtomicBool = AtomicBool::new(false);

pub const STOPPED: &str = "stopped by Ctrl-C";

pub fn is_wanted() -> bool {
    STOP.load(Ordering::Relaxed)
}

/// The result of `work`, which is left behind if [`STOP`] is set first.
pub fn unless_stopped<T: Send + 'static>(work: impl FnOnce() -> Result<T, Fault> + Send + 'static) -> Result<T, Fault> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || sender.send(work()).ok());
    loop {
        match receiver.recv_timeout(Duration::from_millis(100)) {
            Err(RecvTimeoutError::Timeout) if is_wanted() => return Err(Fault::Policy(STOPPED.to_owned())),
            Err(RecvTimeoutError::Timeout) => {}
            result => return result.expect("the work does not panic"),
        }
    }
}

/// The first Ctrl-C sets [`STOP`] and says `what_follows`. The second ends the program.
pub fn stop_first(adb: Option<Adb>, what_follows: &'static str) -> Result<()> {
    Ok(ctrlc::set_handler(move || match STOP.swap(true, Ordering::Relaxed) {
        false => note(format_args!("\n{what_follows} Press Ctrl-C again to stop at once.")),
        true => exit(adb.as_ref()),
    })?)
}

pub fn exit_at_once(adb: Adb) -> Result<()> {
    Ok(ctrlc::set_handler(move || exit(Some(&adb)))?)
}

fn exit(adb: Option<&Adb>) {
    adb.inspect(|adb| adb.leave_phones_tidy());
    process::exit(1)
}
