//! Gives one piece of work at a time all cores, or the whole GPU.
//!
//! A trainer calls a model from many threads, which suits a small one. A large one would hold the activations of all
//! those calls together, and can keep every core busy with a single one.

use std::sync::{LazyLock, Mutex, PoisonError};
use std::{panic, thread};

use rayon::{ThreadPool, ThreadPoolBuilder};

/// Not the global pool, whose threads may all be waiting for their turn.
static CORES: LazyLock<ThreadPool> =
    LazyLock::new(|| ThreadPoolBuilder::new().build().expect("threads can be started"));
static TURN: Mutex<()> = Mutex::new(());

pub fn in_turn<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    if CORES.current_thread_index().is_some() {
        return work();
    }
    let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    // A thread of rayon's would take up other work while it waits, and that may want the turn which it holds.
    thread::scope(|scope| scope.spawn(|| CORES.install(work)).join())
        .unwrap_or_else(|cause| panic::resume_unwind(cause))
}

pub async fn on_all_cores<T: Send>(work: impl AsyncFnOnce() -> T + Send) -> T {
    in_turn(|| pollster::block_on(work()))
}
