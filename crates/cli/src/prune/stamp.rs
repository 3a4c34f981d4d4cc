//! Tells a result that `--out` wrote from any other file, and from one that was edited since.
//!
//! Programs read every file of the folder and every byte of a result, so neither can hold a record. Instead, the
//! digits of a result's modification time below a hundredth of a second are a checksum of its content and of its
//! input's path.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

/// Linux's own file times staleness by up to this many nanoseconds, so a stamp misleads no build tool.
const SPAN: u32 = 10_000_000;
/// NTFS keeps no finer time.
const TICK: u32 = 100;

/// Stamps a file that holds `text`, the result of `input`.
pub fn apply(path: &Path, input: &Path, text: &str) -> io::Result<()> {
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
    let mut checksum = checksum_of(input);
    checksum.update(text.as_bytes());
    let stamp = stamp(checksum.finalize());
    let back = (now.subsec_nanos() + SPAN - stamp) % SPAN;
    let time = UNIX_EPOCH + now.saturating_sub(Duration::from_nanos(back.into()));
    File::options().write(true).open(path)?.set_modified(time)
}

pub fn is_intact(path: &Path, input: &Path) -> io::Result<bool> {
    let file = File::open(path)?;
    let modified = file.metadata()?.modified()?.duration_since(UNIX_EPOCH).unwrap_or_default();
    let (mut reader, mut checksum) = (BufReader::new(file), checksum_of(input));
    while !reader.fill_buf()?.is_empty() {
        checksum.update(reader.buffer());
        reader.consume(reader.buffer().len());
    }
    Ok(modified.subsec_nanos() % SPAN == stamp(checksum.finalize()))
}

fn checksum_of(input: &Path) -> crc32fast::Hasher {
    let mut checksum = crc32fast::Hasher::new();
    checksum.update(input.canonicalize().as_deref().unwrap_or(input).as_os_str().as_encoded_bytes());
    checksum
}

/// Never 0, which every file has where times are coarse.
fn stamp(checksum: u32) -> u32 {
    (1 + checksum % (SPAN / TICK - 1)) * TICK
}
