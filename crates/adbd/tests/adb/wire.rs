//! Packets that the real adb never sends, and limits that it never reaches.

use std::io::{ErrorKind, Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use tapwright_adbd::{Settings, SimDevice, Trouble};

use crate::rig::eventually;

struct Host(TcpStream);

type Packet = ([u8; 4], [u32; 2], Vec<u8>);

fn header(command: &[u8; 4], [first, second]: [u32; 2], length: u32) -> Vec<u8> {
    let command = u32::from_le_bytes(*command);
    [command, first, second, length, 0, !command].map(u32::to_le_bytes).concat()
}

impl Host {
    /// One of the first version, which checks sums and takes 4 KiB at a time.
    fn greet(device: &SimDevice) -> Self {
        let mut host = Self(TcpStream::connect(("127.0.0.1", device.port())).unwrap());
        host.0.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        host.0.set_nodelay(true).unwrap();
        host.send(b"CNXN", [0x0100_0000, 4096], b"host::");
        host
    }

    fn connect(device: &SimDevice) -> Self {
        let mut host = Self::greet(device);
        assert_eq!(host.receive().1, [0x0100_0000, 4096]);
        host
    }

    fn send(&mut self, command: &[u8; 4], ids: [u32; 2], payload: &[u8]) {
        self.0.write_all(&[&header(command, ids, payload.len() as u32), payload].concat()).unwrap();
    }

    fn receive(&mut self) -> Packet {
        let mut header = [[0; 4]; 6];
        self.0.read_exact(header.as_flattened_mut()).unwrap();
        let [_, first, second, length, checksum, _] = header.map(u32::from_le_bytes);
        let mut payload = vec![0; length as usize];
        self.0.read_exact(&mut payload).unwrap();
        assert_eq!(checksum, payload.iter().map(|&byte| u32::from(byte)).sum::<u32>());
        (header[0], [first, second], payload)
    }

    /// The phone's id of the stream, unless it is refused.
    fn open(&mut self, id: u32, service: &str) -> Option<u32> {
        self.send(b"OPEN", [id, 0], service.as_bytes());
        let (command, [own_id, _], _) = self.receive();
        (&command == b"OKAY").then_some(own_id)
    }

    fn is_dropped(&mut self) -> bool {
        self.0.read_to_end(&mut Vec::new()).err().is_none_or(|error| error.kind() == ErrorKind::ConnectionReset)
    }
}

fn device() -> SimDevice {
    SimDevice::serve(0, Settings::default()).unwrap()
}

#[test]
fn an_old_host_gets_small_packets_with_checksums() {
    let device = device();
    let (mut host, mut output) = (Host::connect(&device), Vec::new());
    assert_eq!(host.open(1, "jdwp:1"), None);
    let id = host.open(2, "shell:uiautomator dump /dev/tty\0").unwrap();
    while let (command, _, payload) = host.receive()
        && &command == b"WRTE"
    {
        assert!(payload.len() <= 4096);
        output.extend(payload);
        host.send(b"OKAY", [2, id], &[]);
    }
    assert!(output.len() > 4096 && output.ends_with(b"</hierarchy>UI hierchary dumped to: /dev/tty\n"));
}

#[test]
fn a_malformed_packet_ends_its_connection_and_no_other() {
    let device = device();
    let mut bystander = Host::connect(&device);
    let wrong_magic = [&header(b"OKAY", [1, 1], 0)[..20], &[0; 4]].concat();
    for bytes in [
        b"GET / HTTP/1.1\r\nHost: phone\r\n\r\n".to_vec(),
        wrong_magic,
        header(b"WRTE", [1, 1], u32::MAX),
        header(b"OPEN", [0, 0], 0),
        header(b"CNXN", [0x0100_0001, 0], 0),
    ] {
        let mut host = Host::connect(&device);
        host.0.write_all(&bytes).unwrap();
        assert!(host.is_dropped(), "{bytes:?}");
    }
    assert!(bystander.open(1, "exec:true").is_some());
}

#[test]
fn a_host_cannot_pile_up_input() {
    let device = device();
    device.inject(Trouble::Hang);
    let mut host = Host::connect(&device);
    let id = host.open(1, "exec:true").unwrap();
    host.send(b"WRTE", [1, id], &vec![0; 1 << 20]);
    host.send(b"WRTE", [1, id], b"without a receipt");
    assert!(host.is_dropped());

    let mut host = Host::connect(&device);
    let id = host.open(1, "sync:").unwrap();
    host.send(b"WRTE", [1, id], b"RECV\xff\xff\xff\xff");
    assert!([host.receive().0, host.receive().0].contains(b"CLSE"));
}

#[test]
fn closing_a_stream_ends_its_hung_command_and_frees_its_place() {
    let device = device();
    device.inject(Trouble::Hang);
    let mut host = Host::connect(&device);
    let ids: Vec<u32> = (1..1000).map_while(|id| host.open(id, "exec:true")).collect();
    assert_eq!(ids.len(), 64);
    host.send(b"CLSE", [1, ids[0]], &[]);
    assert_eq!(host.receive(), (*b"CLSE", [ids[0], 1], Vec::new()));
    eventually("there is room", || host.open(100, "exec:true").is_some());
    drop(device);
    assert!(host.is_dropped());
}

#[test]
fn an_offline_phone_keeps_a_new_host_waiting() {
    let device = device();
    let mut dropped = Host::connect(&device);
    device.inject(Trouble::Offline);
    assert!(dropped.is_dropped());

    let mut waiting = Host::greet(&device);
    waiting.send(b"OPEN", [1, 0], b"exec:true");
    waiting.0.set_read_timeout(Some(Duration::from_millis(500))).unwrap();
    assert!(waiting.0.read(&mut [0]).is_err_and(|it| matches!(it.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut)));
    waiting.0.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
    device.mend();
    assert_eq!(&waiting.receive().0, b"CNXN");
}
