//! The program's allocator: mimalloc, with a meter that benchmarks can switch on.
//!
//! mimalloc keeps freed memory, which tensors and small strings both gain from.

#![allow(unsafe_code, reason = "an allocator cannot be written without it")]

use std::alloc::{GlobalAlloc, Layout};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicIsize};

use mimalloc::MiMalloc;

#[global_allocator]
static ALLOCATOR: Metered = Metered;

static IS_METERING: AtomicBool = AtomicBool::new(false);
static LIVE: AtomicIsize = AtomicIsize::new(0);
static PEAK: AtomicIsize = AtomicIsize::new(0);

/// The most bytes that the heap grew by while `work` ran, on all threads together.
pub fn peak_during(work: impl FnOnce()) -> usize {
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

// SAFETY: every call goes to mimalloc unchanged, and `record` neither allocates nor unwinds.
unsafe impl GlobalAlloc for Metered {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        record(0, layout.size());
        unsafe { MiMalloc.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        record(0, layout.size());
        unsafe { MiMalloc.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        record(layout.size(), new_size);
        unsafe { MiMalloc.realloc(block, layout, new_size) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        record(layout.size(), 0);
        unsafe { MiMalloc.dealloc(block, layout) }
    }
}
