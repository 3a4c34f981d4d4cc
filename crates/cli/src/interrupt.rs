//! Ctrl-C. However the program ends, no phone keeps a borrowed keyboard, and emulators end with it.

use std::process;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Result;
use tapwright_pool::Adb;

use crate::note;

pub static STOP: AtomicBool = AtomicBool::new(false);

pub fn is_wanted() -> bool {
    STOP.load(Ordering::Relaxed)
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
