//! Time limits for work that has none of its own.

use std::sync::LazyLock;
use std::sync::mpsc;
use std::time::Duration;

use tokio::runtime::{Builder, Runtime};

/// Kept for reuse, since starting one costs as much as a command.
static THREADS: LazyLock<Runtime> = LazyLock::new(|| {
    Builder::new_current_thread().max_blocking_threads(1 << 16).build().expect("a runtime without drivers cannot fail")
});

/// The result of `work`, if it comes in time. The adb client's sockets have no time limit, so late work is left to
/// end with its connection.
pub fn within<T: Send + 'static>(limit: Duration, work: impl FnOnce() -> T + Send + 'static) -> Option<T> {
    let (sender, receiver) = mpsc::sync_channel(1);
    THREADS.spawn_blocking(move || drop(sender.send(work())));
    receiver.recv_timeout(limit).ok()
}
