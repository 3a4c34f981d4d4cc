//! Requests to the adb server that its client crate lacks or misreads. Each is its length in hex, and then its text.

use std::io::{self, Read, Write};
use std::net::{SocketAddrV4, TcpStream};
use std::time::Duration;

/// One connection to the server.
pub struct Connection(TcpStream);

/// Why a request failed.
#[derive(Debug, thiserror::Error)]
pub enum RequestError {
    #[error("{0}")]
    Refused(String),
    #[error("{0}")]
    Io(#[from] io::Error),
}

impl Connection {
    /// `timeout` is for each read and write.
    pub fn open(server: SocketAddrV4, timeout: Duration) -> io::Result<Self> {
        let socket = TcpStream::connect_timeout(&server.into(), timeout)?;
        socket.set_read_timeout(Some(timeout))?;
        socket.set_write_timeout(Some(timeout))?;
        socket.set_nodelay(true)?;
        Ok(Self(socket))
    }

    /// For a request that has no answer.
    pub fn send(&mut self, request: &str) -> io::Result<()> {
        self.0.write_all(format!("{:04x}{request}", request.len()).as_bytes())
    }

    /// The text that the server answers with.
    pub fn ask(mut self, request: &str) -> Result<String, RequestError> {
        self.demand(request)?;
        Ok(self.read_text()?)
    }

    /// The stream of a phone's service, such as `tcp:9008`. The phone sees it close when it is dropped.
    pub fn into_service(mut self, serial: &str, service: &str) -> Result<TcpStream, RequestError> {
        self.demand(&format!("host:transport:{serial}"))?;
        self.demand(service)?;
        Ok(self.0)
    }

    fn demand(&mut self, request: &str) -> Result<(), RequestError> {
        self.send(request)?;
        match &self.read_word()? {
            b"OKAY" => Ok(()),
            b"FAIL" => Err(RequestError::Refused(self.read_text()?)),
            _ => Err(not_adb().into()),
        }
    }

    fn read_word(&mut self) -> io::Result<[u8; 4]> {
        let mut word = [0; 4];
        self.0.read_exact(&mut word).map(|()| word)
    }

    fn read_text(&mut self) -> io::Result<String> {
        let length = u16::from_str_radix(&String::from_utf8_lossy(&self.read_word()?), 16).map_err(|_| not_adb())?;
        let mut text = vec![0; length.into()];
        self.0.read_exact(&mut text)?;
        Ok(String::from_utf8_lossy(&text).into_owned())
    }
}

fn not_adb() -> io::Error {
    io::Error::other("its answer is not adb's")
}
