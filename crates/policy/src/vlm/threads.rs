//! Gives one piece of work at a time all cores, or the whole GPU.
//!
//! A trainer calls a model from many threads, which suits a small one. A large one would hold the activations of all
//! those calls together, and can keep every core busy with a single one.

use std::sync::{LazyLock, Mutex, PoisonError};
use std::{panic, thread};

use rayon::{ThreadPool, ThreadPoolBuilder};

/// Not the global pool, whose threads may all be waiting for the lock.
static POOL: LazyLock<ThreadPool> = LazyLock::new(|| ThreadPoolBuilder::new().build().expect("threads can be started"));
static LOCK: Mutex<()> = Mutex::new(());

pub fn run_exclusively<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    if POOL.current_thread_index().is_some() {
        return work();
    }
    let _guard = LOCK.lock().unwrap_or_else(PoisonError::into_inner);
    // A thread of rayon's would take up other work while it waits, and that may want the lock which it holds.
    thread::scope(|scope| scope.spawn(|| POOL.install(work)).join()).unwrap_or_else(|cause| panic::resume_unwind(cause))
}

pub async fn on_all_cores<T: Send>(work: impl AsyncFnOnce() -> T + Send) -> T {
    run_exclusively(|| pollster::block_on(work()))
}
