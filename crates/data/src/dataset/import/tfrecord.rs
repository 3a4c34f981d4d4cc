//! TFRecord files, one record at a time.
//!
//! A record is its length (8 bytes), the checksum of that (4), its data, and the checksum of that (4), all little-endian.

use std::io::{self, BufRead, Read};

/// Hundreds of screenshots. It bounds the memory that one record can take.
const LONGEST_RECORD: u64 = 1 << 30;

/// Gives each record with the place of its first byte. After damage it goes on with the next whole record.
pub struct Records<R> {
    reader: R,
    offset: u64,
    /// Found while damage was skipped.
    next_header: Option<[u8; 12]>,
    has_ended: bool,
}

impl<R: BufRead> Records<R> {
    pub fn new(reader: R) -> Self {
        Self { reader, offset: 0, next_header: None, has_ended: false }
    }

    /// The outer error is the reader's, after which nothing more can be had.
    fn record(&mut self) -> io::Result<Result<Vec<u8>, String>> {
        let header = self.next_header.take().map_or_else(|| self.array(), Ok)?;
        let Some(length) = length(&header) else { return self.skip_damage(header).map(Err) };
        if length > LONGEST_RECORD {
            self.offset += io::copy(&mut self.reader.by_ref().take(length.saturating_add(4)), &mut io::sink())?;
            return Ok(Err(format!("it is longer than {} MB", LONGEST_RECORD >> 20)));
        }
        let mut data = Vec::new();
        self.offset += self.reader.by_ref().take(length).read_to_end(&mut data)? as u64;
        let is_intact = self.array()? == checksum(&data);
        Ok(if is_intact { Ok(data) } else { Err("its checksum is wrong".to_owned()) })
    }

    /// Looks for the next 12 bytes that are a header. One in 4 billion is by chance.
    fn skip_damage(&mut self, mut window: [u8; 12]) -> io::Result<String> {
        let start = self.offset;
        while length(&window).is_none() {
            if self.reader.fill_buf()?.is_empty() {
                let cause = if start == 12 {
                    "this is no TFRecord file"
                } else {
                    "its length is damaged, and no record follows"
                };
                return Ok(cause.to_owned());
            }
            window.rotate_left(1);
            [window[11]] = self.array()?;
        }
        self.next_header = Some(window);
        Ok(format!("its length is damaged; the next record is {} bytes further on", self.offset - start))
    }

    fn array<const N: usize>(&mut self) -> io::Result<[u8; N]> {
        let mut bytes = [0; N];
        self.reader.read_exact(&mut bytes)?;
        self.offset += N as u64;
        Ok(bytes)
    }
}

impl<R: BufRead> Iterator for Records<R> {
    type Item = (u64, Result<Vec<u8>, String>);

    fn next(&mut self) -> Option<Self::Item> {
        let start = self.offset - if self.next_header.is_some() { 12 } else { 0 };
        if self.has_ended {
            return None;
        }
        let record = match self.reader.fill_buf() {
            Ok([]) if self.next_header.is_none() => return None,
            Ok(_) => self.record(),
            Err(error) => Err(error),
        };
        self.has_ended = record.is_err();
        let ending = |error: io::Error| match error.kind() {
            io::ErrorKind::UnexpectedEof => Err("the file is cut off here".to_owned()),
            _ => Err(format!("the file cannot be read from here on: {error}")),
        };
        Some((start, record.unwrap_or_else(ending)))
    }
}

fn length(header: &[u8; 12]) -> Option<u64> {
    let (length, sum) = header.split_first_chunk::<8>()?;
    (checksum(length) == sum).then(|| u64::from_le_bytes(*length))
}

fn checksum(bytes: &[u8]) -> [u8; 4] {
    crc32c::crc32c(bytes).rotate_right(15).wrapping_add(0xa282_ead8).to_le_bytes()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn framed(data: &[u8]) -> Vec<u8> {
        let length = (data.len() as u64).to_le_bytes();
        [&length[..], &checksum(&length), data, &checksum(data)].concat()
    }

    #[test]
    fn one_changed_byte_costs_one_record_and_a_cut_costs_the_rest() {
        let records = [&b"first"[..], b"", b"the third"];
        let (file, starts) = (records.map(framed).concat(), [0, 21, 37]);
        for at in 0..file.len() {
            let hit = starts.iter().rposition(|&start| start <= at as u64).unwrap();
            let mut changed = file.clone();
            changed[at] ^= 1;
            let read: Vec<_> = Records::new(&changed[..]).map(|(start, data)| (start, data.ok())).collect();
            let expected: Vec<_> = (0..3).map(|it| (starts[it], (it != hit).then(|| records[it].to_vec()))).collect();
            assert_eq!(read, expected, "byte {at}");

            let cut: Vec<_> = Records::new(&file[..at]).map(|(_, data)| data).collect();
            let bad_record = (starts[hit] < at as u64).then(|| Err("the file is cut off here".to_owned()));
            assert_eq!(cut, Vec::from_iter(records[..hit].iter().map(|it| Ok(it.to_vec())).chain(bad_record)));
        }
    }

    #[test]
    fn a_huge_length_takes_no_memory_and_other_files_are_named() {
        let length = u64::MAX.to_le_bytes();
        let causes = |file: &[u8]| Records::new(file).map(|it| it.1.unwrap_err()).collect::<Vec<_>>();
        assert_eq!(causes(&[&length[..], &checksum(&length), b"rest"].concat()), ["it is longer than 1024 MB"]);
        assert_eq!(causes(b"<html>Access denied</html>"), ["this is no TFRecord file"]);
    }
}
