//! HTTP servers on loopback that answer by a script.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::{Value, json};

#[derive(Clone)]
pub struct Request {
    pub url: String,
    pub key: Option<String>,
    pub body: String,
}

impl Request {
    fn read(connection: &TcpStream) -> io::Result<Self> {
        let mut reader = BufReader::new(connection);
        let head: Vec<String> =
            reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
        let header = |name: &str| head.iter().find_map(|line| line.strip_prefix(name)).map(str::to_owned);
        let body = io::read_to_string(reader.take(header("content-length: ").map_or(0, |it| it.parse().unwrap())))?;
        let url = head.first().and_then(|line| line.split(' ').nth(1)).ok_or(io::ErrorKind::UnexpectedEof)?.to_owned();
        Ok(Self { url, key: header("authorization: "), body })
    }
}

/// It answers one request at a time, each on a connection of its own.
pub struct Mock {
    address: SocketAddr,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Mock {
    pub fn new(mut answer: impl FnMut(&Request) -> (u16, Value) + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mock = Self { address: listener.local_addr().unwrap(), requests: Arc::default() };
        let requests = Arc::downgrade(&mock.requests);
        thread::spawn(move || {
            for mut connection in listener.incoming().flatten() {
                let Some(requests) = requests.upgrade() else { return };
                let Ok(request) = Request::read(&connection) else { continue };
                requests.lock().unwrap().push(request.clone());
                let (status, body) = answer(&request);
                let _ =
                    connection.write_all(format!("HTTP/1.1 {status} -\r\nconnection: close\r\n\r\n{body}").as_bytes());
            }
        });
        mock
    }

    /// A model called `parrot`.
    pub fn model(mut reply: impl FnMut(&Request) -> String + Send + 'static) -> Self {
        Self::new(move |request| match request.url.ends_with("/models") {
            true => (200, json!({ "data": [{ "id": "parrot" }] })),
            false => {
                (200, json!({ "choices": [{ "message": { "content": reply(request) }, "finish_reason": "stop" }] }))
            }
        })
    }

    /// A model that gives these replies, and then finishes.
    pub fn saying(replies: &[impl ToString]) -> Self {
        let mut replies = replies.iter().map(ToString::to_string).collect::<Vec<_>>().into_iter();
        Self::model(move |_| replies.next().unwrap_or_else(|| "finish()".to_owned()))
    }

    pub fn address(&self) -> String {
        format!("http://{}", self.address)
    }

    pub fn name(&self) -> String {
        format!("openai:{}/v1#parrot", self.address())
    }

    /// The arguments that let it play on the lab's phone.
    pub fn playing(&self) -> String {
        format!("run 'Do it' --phone adb --policy {}", self.name())
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }
}

impl Drop for Mock {
    fn drop(&mut self) {
        // Wakes the thread, which then finds nobody to record for.
        self.requests = Arc::default();
        let _ = TcpStream::connect(self.address);
    }
}
