//! A phone that listens on a port.

use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Duration;
use std::{io, thread};

use crate::machine::Machine;
use crate::settings::Settings;
use crate::{Trouble, connection};

/// `accept` fails at once for as long as the process has no file descriptor left.
const PAUSE_AFTER_FAILED_ACCEPT: Duration = Duration::from_millis(100);

/// A simulated phone that speaks the device side of adb on loopback.
///
/// Dropping it closes its port and its connections, like a phone that dies.
pub struct SimDevice {
    address: SocketAddr,
    machine: Arc<Machine>,
    acceptor: Option<JoinHandle<()>>,
}

impl SimDevice {
    /// Starts a phone on `port` of 127.0.0.1, or on any free one for 0.
    pub fn serve(port: u16, settings: Settings) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        let address = listener.local_addr()?;
        let machine = Arc::new(Machine::new(settings));
        let served = Arc::clone(&machine);
        let acceptor = thread::Builder::new().name("adbd listener".into()).spawn(move || accept(&listener, &served))?;
        Ok(Self { address, machine, acceptor: Some(acceptor) })
    }

    /// The port to give to `adb connect`.
    pub fn port(&self) -> u16 {
        self.address.port()
    }

    /// Makes `fault` strike every time, until [`mend`](Self::mend).
    pub fn inject(&self, fault: Trouble) {
        self.machine.inject(fault, None);
        if fault.drops_connections() {
            self.machine.links.cut();
        }
    }

    /// The start of each of the last 256 command lines since the last call, oldest first. A call of uiautomator2's
    /// server is listed as `jsonrpc METHOD`.
    pub fn take_history(&self) -> Vec<String> {
        self.machine.take_history()
    }

    /// Ends every fault, and answers the hosts that are kept waiting. A command that hangs goes on hanging.
    pub fn mend(&self) {
        self.machine.mend();
    }
}

impl Drop for SimDevice {
    fn drop(&mut self) {
        self.machine.links.close();
        // Only a connection wakes a thread from `accept`. Joining it means that the port is free on return.
        if TcpStream::connect_timeout(&self.address, Duration::from_secs(1)).is_ok() {
            self.acceptor.take().map(JoinHandle::join);
        }
    }
}

fn accept(listener: &TcpListener, machine: &Arc<Machine>) {
    while !machine.links.is_closed() {
        let Ok((socket, _)) = listener.accept() else {
            thread::sleep(PAUSE_AFTER_FAILED_ACCEPT);
            continue;
        };
        if let Some(link) = machine.links.admit(socket) {
            let machine = Arc::clone(machine);
            // Without a thread the link is dropped, and the host tries again.
            _ = thread::Builder::new().name("adbd link".into()).spawn(move || connection::serve(link, machine));
        }
    }
}
