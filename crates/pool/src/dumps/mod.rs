//! Where a phone's dumps come from: `uiautomator dump`, uiautomator2's server, or a task suite.

mod choice;
mod client;
mod server;

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub(crate) use choice::Uiautomator2;
use server::Server;

use crate::adb::Shell;
use crate::error::Error;

/// How a phone's screen was last read.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DumpMethod {
    /// uiautomator2's server, which gives all windows at once.
    Uiautomator2,
    /// `uiautomator dump`, which takes seconds and gives the active window.
    Plain {
        /// Why the server is not used, and how to change that.
        why: String,
    },
    /// The source of [`AdbPhone::read_dumps_from`](crate::AdbPhone::read_dumps_from).
    External,
}

type External = dyn Fn() -> Result<String, Error> + Send + Sync;

/// Clones share it.
#[derive(Clone, Default)]
pub(crate) struct DumpSource(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    external: Option<Box<External>>,
    server: Server,
}

impl DumpSource {
    /// `None` if only `uiautomator dump` is left.
    pub fn read(&self, shell: &Shell) -> Result<Option<String>, Error> {
        let State { external, server } = &mut *self.state();
        external.as_ref().map_or_else(|| server.dump(shell), |source| source().map(Some))
    }

    pub fn replace(&self, shell: &Shell, source: Box<External>) {
        self.stop_server(shell);
        self.state().external = Some(source);
    }

    /// Stops a server that was started here. The next dump starts it again.
    pub fn stop_server(&self, shell: &Shell) {
        self.state().server.stop(shell);
    }

    pub fn method(&self) -> DumpMethod {
        let state = self.state();
        match (&state.external, state.server.why_unused()) {
            (Some(_), _) => DumpMethod::External,
            (None, Some(why)) => DumpMethod::Plain { why: why.to_owned() },
            (None, None) => DumpMethod::Uiautomator2,
        }
    }

    /// Tells once that the server has failed.
    pub fn take_warning(&self) -> Option<String> {
        self.state().server.take_warning()
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for DumpSource {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("DumpSource")
    }
}
