//! A job queue on the streams of a Redis or Valkey server. `docs/queue.md` describes the protocol.
//!
//! A [`Dispatcher`] enqueues jobs and accepts exactly one result for each. [`run_worker`] makes a process a worker,
//! which runs jobs with a [`JobHandler`]. The server decides which worker gets a job, and tracks the unacknowledged
//! ones. It may lose all of that at any time, because the dispatcher knows which jobs are still pending.
//!
//! Jobs, results and the [`Files`] that go with them, such as a policy's weights, are opaque to this crate.

mod address;
mod connection;
mod dispatcher;
mod error;
mod files;
mod local_redis;
mod records;
mod status;
mod sync;
mod wire;
mod worker;

pub use address::Certificates;
pub use connection::Queue;
pub use dispatcher::{DispatchConfig, Dispatcher, Job, JobResult};
pub use error::Error;
pub use files::{Files, checksum};
pub use local_redis::LocalRedis;
pub use records::{Capabilities, RunStats, WorkerStats};
pub use status::{DeadLetter, RunStatus, Status, WorkerStatus};
pub use worker::{JobHandler, JobOutput, Reservation, SlotGuard, run_worker};
