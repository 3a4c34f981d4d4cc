//! Reads one host's packets: the greeting, and then the streams that it opens.

use std::collections::HashMap;
use std::io::{self, BufReader};
use std::sync::{Arc, LazyLock, Weak};

use tokio::runtime::{Builder, Runtime};

use crate::Trouble;
use crate::machine::Machine;
use crate::services::Service;
use crate::wire::{Kind, Link, Packet, Stream, malformed};

/// Each has a thread.
const MOST_STREAMS: usize = 64;
const AUTH_TOKEN: u32 = 1;
const AUTH_SIGNATURE: u32 = 2;

/// The streams' threads are kept for reuse, since starting one costs as much as most commands.
static THREADS: LazyLock<Runtime> = LazyLock::new(|| {
    let mut threads = Builder::new_current_thread();
    threads.thread_name("adbd stream").max_blocking_threads(1 << 16).build().expect("it has no drivers that could fail")
});

struct Connection {
    link: Arc<Link>,
    machine: Arc<Machine>,
    /// By the phone's id of them. A stream lives for as long as its service runs.
    streams: HashMap<u32, Weak<Stream>>,
    last_id: u32,
}

/// Returns when the host has gone or has broken the protocol, or when the link is cut.
pub fn serve(link: Arc<Link>, machine: Arc<Machine>) {
    let mut connection = Connection { link: Arc::clone(&link), machine, streams: HashMap::new(), last_id: 0 };
    let mut socket = BufReader::new(link.socket());
    while Packet::read(&mut socket).and_then(|packet| connection.handle(&packet)).is_ok() {}
}

impl Connection {
    fn handle(&mut self, packet: &Packet) -> io::Result<()> {
        let [first, second] = packet.arguments;
        match (packet.kind, self.streams.get(&second).and_then(Weak::upgrade)) {
            (Kind::Connect, _) => self.greet(first, second)?,
            // Once its signatures are used up, a host offers its public key and waits for the owner to accept it.
            (Kind::Auth, _) if first == AUTH_SIGNATURE && !self.link.is_online() => self.challenge()?,
            (Kind::Open, _) if self.link.is_online() => self.open(first, &packet.payload)?,
            (Kind::Write, Some(stream)) => stream.on_data(&packet.payload)?,
            (Kind::Okay, Some(stream)) => stream.on_ack(),
            (Kind::Close, Some(stream)) => stream.on_close(),
            // A packet may cross the closing of its stream.
            _ => {}
        }
        Ok(())
    }

    fn greet(&mut self, version: u32, longest_payload: u32) -> io::Result<()> {
        self.end_streams();
        self.link.meet(version, longest_payload)?;
        if self.machine.triggers(Trouble::Offline) {
            Ok(())
        } else if self.machine.triggers(Trouble::Unauthorised) {
            self.challenge()
        } else {
            self.link.go_online()
        }
    }

    /// No signature is ever accepted, so the token need not be random.
    fn challenge(&self) -> io::Result<()> {
        self.link.send(Kind::Auth, [AUTH_TOKEN, 0], &[0; 20])
    }

    fn open(&mut self, host_id: u32, request: &[u8]) -> io::Result<()> {
        if host_id == 0 {
            return Err(malformed("a stream needs an id"));
        }
        self.streams.retain(|_, stream| stream.strong_count() > 0);
        let service = Service::named(String::from_utf8_lossy(request).trim_end_matches('\0'), &self.machine);
        let Some(service) = service.filter(|_| self.streams.len() < MOST_STREAMS) else {
            return self.link.send(Kind::Close, [0, host_id], &[]);
        };
        self.last_id = self.last_id.checked_add(1).unwrap_or(1);
        let ids = [self.last_id, host_id];
        let stream = Arc::new(Stream::new(Arc::clone(&self.link), ids));
        self.streams.insert(self.last_id, Arc::downgrade(&stream));
        self.link.send(Kind::Okay, ids, &[])?;

        let (stream, machine) = (Closing(stream), Arc::clone(&self.machine));
        THREADS.spawn_blocking(move || stream.after(service, &machine));
        Ok(())
    }

    fn end_streams(&mut self) {
        self.streams.drain().filter_map(|(_, stream)| stream.upgrade()).for_each(|stream| stream.on_close());
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.link.cut();
        self.end_streams();
    }
}

/// Closes a stream however its service ends, so that the host never waits for one that has panicked.
struct Closing(Arc<Stream>);

impl Closing {
    fn after(self, service: Service, machine: &Machine) {
        // It fails only if the host has gone or has broken the protocol.
        _ = service.run(&self.0, machine);
    }
}

impl Drop for Closing {
    fn drop(&mut self) {
        self.0.close();
    }
}
