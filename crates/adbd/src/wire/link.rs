//! The connections to hosts, and the sending of packets on them.

use std::io::{self, Write};
use std::net::{Shutdown, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock, Weak};

use super::packet::{Kind, LONGEST_PAYLOAD, malformed};
use crate::lock;

/// The first version of the protocol without checksums.
const VERSION: u32 = 0x0100_0001;
const BANNER: &[u8] = b"device::ro.product.name=tapwright;ro.product.model=Tapwright Sim;\
    ro.product.device=tapwright;features=shell_v2,cmd";
/// Each host needs one, and each has a thread.
const MOST_LINKS: usize = 32;

/// What a host has said of itself.
struct Host {
    version: u32,
    longest_payload: usize,
}

pub struct Link {
    socket: TcpStream,
    /// Held while a packet goes out, so that those of two streams never mix.
    sending: Mutex<()>,
    host: OnceLock<Host>,
    is_online: AtomicBool,
}

impl Link {
    pub fn socket(&self) -> &TcpStream {
        &self.socket
    }

    /// Takes note of the host's greeting.
    pub fn meet(&self, version: u32, longest_payload: u32) -> io::Result<()> {
        if longest_payload == 0 {
            return Err(malformed("the host takes no payload"));
        }
        self.is_online.store(false, Ordering::SeqCst);
        self.host.get_or_init(|| Host { version, longest_payload: LONGEST_PAYLOAD.min(longest_payload as usize) });
        Ok(())
    }

    /// Returns the host's greeting, if it has sent one, upon which it lists the phone as a `device`.
    pub fn go_online(&self) -> io::Result<()> {
        let Some(host) = self.host.get() else { return Ok(()) };
        // A second answer would make the host drop its streams.
        if self.is_online.swap(true, Ordering::SeqCst) {
            return Ok(());
        }
        self.send(Kind::Connect, [host.version.min(VERSION), host.longest_payload as u32], BANNER)
    }

    pub fn is_online(&self) -> bool {
        self.is_online.load(Ordering::SeqCst)
    }

    pub fn longest_payload(&self) -> usize {
        self.host.get().map_or(LONGEST_PAYLOAD, |host| host.longest_payload)
    }

    pub fn send(&self, kind: Kind, arguments: [u32; 2], payload: &[u8]) -> io::Result<()> {
        let is_old = self.host.get().is_some_and(|host| host.version < VERSION);
        let packet = kind.encode(arguments, payload, is_old || matches!(kind, Kind::Connect | Kind::Auth));
        let _turn = lock(&self.sending);
        (&self.socket).write_all(&packet)
    }

    /// Also wakes every thread that reads or writes here.
    pub fn cut(&self) {
        // It fails only if the host has gone already.
        _ = self.socket.shutdown(Shutdown::Both);
    }
}

/// All the links of one phone.
#[derive(Default)]
pub struct Links {
    open: Mutex<Vec<Weak<Link>>>,
    is_closed: AtomicBool,
}

impl Links {
    /// `None` if there are too many, or the phone has died.
    pub fn admit(&self, socket: TcpStream) -> Option<Arc<Link>> {
        socket.set_nodelay(true).ok()?;
        let mut open = lock(&self.open);
        open.retain(|link| link.strong_count() > 0);
        (open.len() < MOST_LINKS && !self.is_closed()).then(|| {
            let link = Link { socket, sending: Mutex::new(()), host: OnceLock::new(), is_online: false.into() };
            let link = Arc::new(link);
            open.push(Arc::downgrade(&link));
            link
        })
    }

    fn all(&self) -> Vec<Arc<Link>> {
        lock(&self.open).iter().filter_map(Weak::upgrade).collect()
    }

    /// Answers the hosts that were kept waiting.
    pub fn go_online(&self) {
        for link in self.all() {
            // A link that fails is ended by the thread that reads it.
            _ = link.go_online();
        }
    }

    pub fn cut(&self) {
        self.all().iter().for_each(|link| link.cut());
    }

    /// Cuts every link, and admits no more.
    pub fn close(&self) {
        self.is_closed.store(true, Ordering::SeqCst);
        self.cut();
    }

    pub fn is_closed(&self) -> bool {
        self.is_closed.load(Ordering::SeqCst)
    }
}
