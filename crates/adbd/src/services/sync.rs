//! The service behind `adb pull`, `push` and `ls`. Each message is four letters, a number, and then that many bytes.

use std::io::{self, Read};

use crate::machine::{Entry, FileError, LARGEST_FILE, Machine};
use crate::wire::{Stream, malformed};

const LONGEST_PATH: usize = 1024;
const LONGEST_CHUNK: usize = 64 << 10;

pub fn run(stream: &Stream, machine: &Machine) -> io::Result<()> {
    loop {
        let (id, length) = read_header(stream)?;
        let path = String::from_utf8_lossy(&read_bytes(stream, length, LONGEST_PATH)?).into_owned();
        let reply = match &id {
            b"STAT" => Ok(message(b"STAT", &machine.files().entry(&path).map_or([0; 3], status), &[])),
            b"LIST" => Ok(list(machine, &path)),
            b"RECV" => download(machine, &path),
            b"SEND" => upload(stream, machine, &path)?,
            b"QUIT" => return Ok(()),
            _ => return stream.send(&with_length(b"FAIL", b"unknown command")),
        };
        match reply {
            Ok(reply) => stream.send(&reply)?,
            Err(error) => return stream.send(&with_length(b"FAIL", format!("open failed: {error}").as_bytes())),
        }
    }
}

/// The mode, the size and the time of the last change.
fn status(entry: Entry) -> [u32; 3] {
    match entry {
        Entry::Folder => [0o040_771, 4096, 0],
        Entry::File { size } => [0o100_660, size as u32, 0],
    }
}

fn list(machine: &Machine, path: &str) -> Vec<u8> {
    let entries = machine.files().list(path).into_iter().flat_map(|(name, entry)| {
        let [mode, size, time] = status(entry);
        message(b"DENT", &[mode, size, time, name.len() as u32], name.as_bytes())
    });
    entries.chain(message(b"DONE", &[0; 4], &[])).collect()
}

fn download(machine: &Machine, path: &str) -> Result<Vec<u8>, FileError> {
    let content = machine.files().read(path)?;
    let chunks = content.chunks(LONGEST_CHUNK).map(|chunk| with_length(b"DATA", chunk));
    Ok(chunks.chain([with_length(b"DONE", &[])]).collect::<Vec<_>>().concat())
}

fn upload(stream: &Stream, machine: &Machine, path_and_mode: &str) -> io::Result<Result<Vec<u8>, FileError>> {
    let path = path_and_mode.rsplit_once(',').map_or(path_and_mode, |(path, _)| path);
    let mut content = Vec::new();
    loop {
        let chunk = match read_header(stream)? {
            (id, length) if &id == b"DATA" => read_bytes(stream, length, LONGEST_CHUNK)?,
            (id, _time) if &id == b"DONE" => break,
            _ => return Err(malformed("neither data nor its end")),
        };
        // A host reads no refusal until it has sent everything, so the excess is read and dropped.
        if content.len() <= LARGEST_FILE {
            content.extend(chunk);
        }
    }
    Ok(machine.files().write(path, content).map(|()| with_length(b"OKAY", &[])))
}

fn read_header(mut stream: &Stream) -> io::Result<([u8; 4], usize)> {
    let mut header = [[0; 4]; 2];
    stream.read_exact(header.as_flattened_mut())?;
    Ok((header[0], u32::from_le_bytes(header[1]) as usize))
}

fn read_bytes(mut stream: &Stream, length: usize, most: usize) -> io::Result<Vec<u8>> {
    if length > most {
        return Err(malformed("the message is too long"));
    }
    let mut bytes = vec![0; length];
    stream.read_exact(&mut bytes)?;
    Ok(bytes)
}

fn message(id: &[u8; 4], numbers: &[u32], bytes: &[u8]) -> Vec<u8> {
    let numbers: Vec<u8> = numbers.iter().flat_map(|number| number.to_le_bytes()).collect();
    [id, &numbers[..], bytes].concat()
}

fn with_length(id: &[u8; 4], bytes: &[u8]) -> Vec<u8> {
    message(id, &[bytes.len() as u32], bytes)
}
