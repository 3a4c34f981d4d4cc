//! The program's allocator: mimalloc, with a meter that benchmarks can switch on.
//!
//! mimalloc keeps freed memory, which tensors and small strings both gain from. But it keeps megabytes for each
//! thread, and a pool of phones has thousands that mostly wait. Those use the system's allocator.

#![allow(unsafe_code, reason = "an allocator cannot be written without it")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicIsize};

use mimalloc::MiMalloc;

#[global_allocator]
static ALLOCATOR: Metered = Metered;

static IS_METERING: AtomicBool = AtomicBool::new(false);
static LIVE: AtomicIsize = AtomicIsize::new(0);
static PEAK: AtomicIsize = AtomicIsize::new(0);
static EXPECTS_MANY_THREADS: AtomicBool = AtomicBool::new(false);

thread_local! {
    static COMPUTES: Cell<bool> = const { Cell::new(false) };
}

/// From now on mimalloc is only for this thread and rayon's.
pub fn expect_many_threads() {
    COMPUTES.set(true);
    rayon::broadcast(|_| COMPUTES.set(true));
    EXPECTS_MANY_THREADS.store(true, Relaxed);
}

/// A trainer frees a chunk of steps and then fills the next. Were that memory given back in between, the kernel would
/// spend a tenth of the run on clearing it.
pub fn keep_freed_memory() {
    /// `mi_option_purge_delay`, for which the bindings have no name.
    const PURGE_DELAY: libmimalloc_sys::mi_option_t = 15;
    const MILLISECONDS: std::ffi::c_long = 20_000;
    // SAFETY: it stores a number, and no other thread sets options.
    unsafe { libmimalloc_sys::mi_option_set(PURGE_DELAY, MILLISECONDS) };
}

/// The most bytes that the heap grew by while `work` ran, on all threads together.
pub fn peak_during(work: &mut dyn FnMut()) -> usize {
    LIVE.store(0, Relaxed);
    PEAK.store(0, Relaxed);
    IS_METERING.store(true, Relaxed);
    work();
    IS_METERING.store(false, Relaxed);
    PEAK.load(Relaxed).unsigned_abs()
}

struct Metered;

#[inline]
fn record(freed: usize, taken: usize) {
    if IS_METERING.load(Relaxed) {
        let change = taken.cast_signed() - freed.cast_signed();
        PEAK.fetch_max(LIVE.fetch_add(change, Relaxed) + change, Relaxed);
    }
}

#[inline]
fn uses_system() -> bool {
    EXPECTS_MANY_THREADS.load(Relaxed) && !COMPUTES.get()
}

/// Whoever holds a block of the system's has seen the flag set, as the thread that allocated it had.
#[inline]
fn is_the_systems(block: *mut u8) -> bool {
    // SAFETY: it takes any pointer, and reads nothing through it.
    EXPECTS_MANY_THREADS.load(Relaxed) && !unsafe { libmimalloc_sys::mi_is_in_heap_region(block.cast()) }
}

// SAFETY: every call goes unchanged to one of two allocators, and a block goes back to the one that it came from.
// Nothing else here allocates or unwinds.
unsafe impl GlobalAlloc for Metered {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        record(0, layout.size());
        unsafe { if uses_system() { System.alloc(layout) } else { MiMalloc.alloc(layout) } }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        record(0, layout.size());
        unsafe { if uses_system() { System.alloc_zeroed(layout) } else { MiMalloc.alloc_zeroed(layout) } }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        record(layout.size(), size);
        unsafe {
            if is_the_systems(block) {
                System.realloc(block, layout, size)
            } else {
                MiMalloc.realloc(block, layout, size)
            }
        }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        record(layout.size(), 0);
        unsafe { if is_the_systems(block) { System.dealloc(block, layout) } else { MiMalloc.dealloc(block, layout) } }
    }
}
