//! Ctrl-C. However the program ends, no phone keeps a borrowed keyboard, and emulators end with it.

use std::process;
use std::sync::{Once, OnceLock};

use tapwright_engine::{CancelToken, Cancelled, Event};
use tapwright_pool::Adb;

use crate::console::note;

static ADB: OnceLock<Adb> = OnceLock::new();
/// What cancelling does, once there is work that it would keep.
static EFFECT: OnceLock<&str> = OnceLock::new();

/// Until one of these events comes, Ctrl-C ends the program as it ends any other.
pub fn follow(event: Event, cancel: &CancelToken) {
    static HANDLER: Once = Once::new();
    match event {
        Event::UsingAdb(adb) => _ = ADB.set(adb.clone()),
        Event::Cancellable(effect) => _ = EFFECT.set(effect),
        _ => return,
    }
    let cancel = cancel.clone();
    HANDLER.call_once(|| ctrlc::set_handler(move || on_signal(&cancel)).expect("no other handler is set"));
}

/// An error's message. In this program, only Ctrl-C cancels work.
pub fn describe(error: &anyhow::Error) -> String {
    match error.downcast_ref() {
        Some(Cancelled::Stopped) => "stopped by Ctrl-C".to_owned(),
        Some(Cancelled::EpisodesLeft(left)) => {
            format!("stopped by Ctrl-C; {left} episode(s) are left, which --resume plays where --out was given")
        }
        Some(Cancelled::Saved) => "stopped and saved; go on with the same command and --resume".to_owned(),
        Some(Cancelled::AfterCheckpoint) => {
            "stopped; the same command and --resume goes on from the last checkpoint".to_owned()
        }
        _ => format!("{error:#}"),
    }
}

fn on_signal(cancel: &CancelToken) {
    match EFFECT.get().filter(|_| !cancel.is_cancelled()) {
        Some(effect) => {
            cancel.cancel();
            note(format_args!("\n{effect} Press Ctrl-C again to stop at once."));
        }
        None => {
            ADB.get().inspect(|adb| adb.wait_for_cleanup());
            process::exit(1)
        }
    }
}
