//! Work for other machines, over the streams of a Redis or Valkey server. `docs/queue.md` has the protocol.
//!
//! A [`Dispatcher`] hands out jobs and takes one answer for each. [`serve`] makes a process a worker. The server
//! decides who gets a job, and remembers which are unanswered; it may lose all of that at any time, since the
//! dispatcher knows what is still open. Neither side looks into a job, an answer or a file.

mod address;
mod dispatcher;
mod files;
mod keeper;
mod kits;
mod link;
mod private;
mod records;
mod seats;
mod status;
mod wire;
mod worker;

pub use address::{Certificates, Queue};
pub use dispatcher::{Dispatcher, Done, Job, Terms};
pub use files::{Files, checksum};
pub use private::PrivateQueue;
pub use records::{Counts, Outfit, Tally};
pub use seats::{Seated, Shift};
pub use status::{RunStatus, SetAside, Status, WorkerStatus};
pub use worker::{Played, Work, serve};

/// Gets a line for whatever a user would want to know of.
type OnNews = std::sync::Arc<dyn Fn(&str) + Send + Sync>;

/// A thread that panicked is reported by itself, and leaves nothing half done under these locks.
fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
