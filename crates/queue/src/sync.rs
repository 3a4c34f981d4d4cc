//! Locking that ignores poison.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// A thread that panicked reports that itself, and leaves nothing half done under this crate's locks.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
