//! Reads input of unknown size, which may be huge or have no end.

use std::io::{self, Read};

/// All of `reader`, or `None` if it has more than `limit` bytes. At most one byte past the limit is read.
///
/// ```
/// assert_eq!(tapwright_data::read_limited(&b"abc"[..], 3)?, Some(b"abc".to_vec()));
/// assert_eq!(tapwright_data::read_limited(std::io::repeat(0), 3)?, None);
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn read_limited(reader: impl Read, limit: usize) -> io::Result<Option<Vec<u8>>> {
    read_expecting(reader, limit, 0)
}

/// Room for `expected` bytes is set aside at once, which saves copying a large file.
pub(crate) fn read_expecting(reader: impl Read, limit: usize, expected: usize) -> io::Result<Option<Vec<u8>>> {
    let mut bytes = Vec::with_capacity(expected);
    let length = reader.take((limit as u64).saturating_add(1)).read_to_end(&mut bytes)?;
    Ok((length <= limit).then_some(bytes))
}
