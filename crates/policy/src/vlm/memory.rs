//! Refuses a model that the memory cannot hold, before anything large is read.

use std::hint::black_box;

use super::files::config::TextConfig;
use super::network::Precision;
use crate::{Device, Error};

/// For a model whose files of weights have `stored` bytes. A GPU does not tell how much it has free, so for one this
/// checks only what stays on the host.
pub fn check_model(
    text: &TextConfig,
    dtype: Option<&str>,
    stored: u64,
    precision: Precision,
    device: &Device,
) -> Result<(), Error> {
    let parameters = stored / if dtype == Some("float32") { 4 } else { 2 };
    let (bytes_each, advice) = match precision {
        Precision::Int8 => (1, ""),
        Precision::Stored => (if dtype == Some("bfloat16") { 2 } else { 4 }, "; with --int8 it needs about half"),
    };
    // The largest tensor, which is held a second time while it is read. That much is also room for a step's work.
    let embedding = (text.vocab_size as u64 * text.hidden_size as u64).min(parameters);
    check(bytes_each * if *device == Device::flex() { parameters } else { embedding } + 4 * embedding, advice)
}

/// `advice` follows the amount that is free.
pub fn check(needed: u64, advice: &str) -> Result<(), Error> {
    let rest = match free() {
        Some(free) if free < needed => format!("and {:.1} GB are free{advice}", free as f64 / 1e9),
        // A limit on the process's addresses, as WebAssembly and `ulimit -v` set, shows only in trying.
        _ if !usize::try_from(needed).is_ok_and(can_reserve) => {
            format!("which is more than this process may take{advice}")
        }
        _ => return Ok(()),
    };
    Err(Error::Memory { needed, rest })
}

fn can_reserve(bytes: usize) -> bool {
    let mut buffer = Vec::<u8>::new();
    let reserved = buffer.try_reserve_exact(bytes).is_ok();
    black_box(buffer);
    reserved
}

#[cfg(feature = "native")]
fn free() -> Option<u64> {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    // A container's own count of free memory takes cached files for used.
    let in_container = system.cgroup_limits().map_or(u64::MAX, |limits| limits.total_memory.saturating_sub(limits.rss));
    Some(system.available_memory().min(in_container)).filter(|&free| free > 0)
}

#[cfg(not(feature = "native"))]
fn free() -> Option<u64> {
    None
}
