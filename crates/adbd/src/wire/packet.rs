//! A packet: six little-endian words, then a payload.

use std::io::{self, Read};

/// The most that adb puts into one packet.
pub const LONGEST_PAYLOAD: usize = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Kind {
    Connect = u32::from_le_bytes(*b"CNXN"),
    Auth = u32::from_le_bytes(*b"AUTH"),
    Open = u32::from_le_bytes(*b"OPEN"),
    Okay = u32::from_le_bytes(*b"OKAY"),
    Write = u32::from_le_bytes(*b"WRTE"),
    Close = u32::from_le_bytes(*b"CLSE"),
}

impl Kind {
    const ALL: [Self; 6] = [Self::Connect, Self::Auth, Self::Open, Self::Okay, Self::Write, Self::Close];

    /// The bytes of a whole packet. Recent hosts ignore the checksum, which is then not worth a pass over an image.
    pub fn encode(self, [first, second]: [u32; 2], payload: &[u8], with_checksum: bool) -> Vec<u8> {
        let checksum = if with_checksum { payload.iter().map(|&byte| u32::from(byte)).sum() } else { 0 };
        let header = [self as u32, first, second, payload.len() as u32, checksum, !(self as u32)];
        [header.map(u32::to_le_bytes).as_flattened(), payload].concat()
    }
}

#[derive(Debug, PartialEq, Eq)]
pub struct Packet {
    pub kind: Kind,
    /// For a stream, the sender's id of it and then the receiver's.
    pub arguments: [u32; 2],
    pub payload: Vec<u8>,
}

impl Packet {
    pub fn read(from: &mut impl Read) -> io::Result<Self> {
        let mut header = [[0; 4]; 6];
        from.read_exact(header.as_flattened_mut())?;
        let [command, first, second, length, _checksum, magic] = header.map(u32::from_le_bytes);
        let kind = Kind::ALL.into_iter().find(|&kind| kind as u32 == command && magic == !command);
        let kind = kind.ok_or_else(|| malformed("not an adb packet"))?;
        if length as usize > LONGEST_PAYLOAD {
            return Err(malformed("the payload is too long"));
        }
        let mut payload = vec![0; length as usize];
        from.read_exact(&mut payload)?;
        Ok(Self { kind, arguments: [first, second], payload })
    }
}

/// The host has broken the protocol.
pub fn malformed(what: &'static str) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, what)
}
