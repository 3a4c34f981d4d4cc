//! A server that records what it is asked, and responds as a test says.

use std::io::{self, Cursor, Write};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use tapwright_agent::Screenshot;
use tiny_http::{HTTPVersion, Header, Request, Server};

use crate::Endpoint;

pub type Response = tiny_http::Response<Cursor<Vec<u8>>>;

#[derive(Clone, Debug)]
pub struct Asked {
    /// How many requests came before.
    pub index: usize,
    pub url: String,
    pub authorization: Option<String>,
    pub body: Value,
}

pub struct Mock {
    server: Arc<Server>,
    asked: Arc<Mutex<Vec<Asked>>>,
}

impl Mock {
    pub fn new(respond: impl Fn(&Asked) -> Response + Send + Sync + 'static) -> Self {
        let mock = Self { server: Arc::new(Server::http("127.0.0.1:0").unwrap()), asked: Arc::default() };
        let (server, log, respond) = (mock.server.clone(), mock.asked.clone(), Arc::new(respond));
        thread::spawn(move || {
            for mut request in server.incoming_requests() {
                let body = serde_json::from_reader(request.as_reader()).unwrap_or_default();
                let header = request.headers().iter().find(|header| header.field.equiv("Authorization"));
                let (mut log, authorization) = (log.lock().unwrap(), header.map(|header| header.value.to_string()));
                let asked = Asked { index: log.len(), url: request.url().to_owned(), authorization, body };
                log.push(asked.clone());
                let respond = respond.clone();
                thread::spawn(move || send_and_close(request, respond(&asked)));
            }
        });
        mock
    }

    pub fn host(&self) -> String {
        self.server.server_addr().to_string()
    }

    pub fn endpoint(&self) -> Endpoint {
        hasty(&format!("http://{}#m", self.host()), "")
    }

    pub fn asked(&self) -> Vec<Asked> {
        self.asked.lock().unwrap().clone()
    }
}

impl Drop for Mock {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

/// In a burst, tiny_http leaves new connections waiting until older ones close, and it drops a `Connection` header.
fn send_and_close(request: Request, response: Response) -> io::Result<()> {
    let mut bytes = Vec::new();
    response.with_chunked_threshold(usize::MAX).raw_print(&mut bytes, HTTPVersion(1, 1), &[], false, None)?;
    let mut writer = request.into_writer();
    writer.write_all(String::from_utf8_lossy(&bytes).replacen("\r\n", "\r\nConnection: close\r\n", 1).as_bytes())?;
    writer.flush()
}

/// An endpoint with hardly any back-off.
pub fn hasty(text: &str, key: &str) -> Endpoint {
    let mut endpoint = Endpoint::with_key(text, key).unwrap();
    endpoint.first_wait = Duration::from_micros(100);
    endpoint
}

pub fn with_header(response: Response, header: &str) -> Response {
    response.with_header(header.parse::<Header>().unwrap())
}

pub fn says(content: &str) -> Response {
    choice(json!({ "content": content }), "stop")
}

pub fn choice(message: Value, finish_reason: &str) -> Response {
    Response::from_string(json!({ "choices": [{ "message": message, "finish_reason": finish_reason }] }).to_string())
}

pub fn refuses(status: u16, message: &str) -> Response {
    Response::from_string(json!({ "error": { "message": message } }).to_string()).with_status_code(status)
}

/// The image in a part of a message.
pub fn image(part: &Value) -> Screenshot {
    let data = part["image_url"]["url"].as_str().unwrap().strip_prefix("data:image/png;base64,").unwrap();
    Screenshot::decode(&BASE64_STANDARD.decode(data).unwrap()).unwrap()
}
