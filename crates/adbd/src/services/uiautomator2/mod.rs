//! uiautomator2's server: JSON-RPC over HTTP, one request on each stream.

mod hierarchy;
mod methods;

use std::io::{self, Read};

use serde_json::{Value, json};

use crate::Trouble;
use crate::machine::Machine;
use crate::wire::{Stream, malformed};

const LONGEST_REQUEST: usize = 1 << 20;
const PARSE_ERROR: i32 = -32700;

pub fn run(stream: &Stream, machine: &Machine) -> io::Result<()> {
    let (path, body) = read_request(stream)?;
    if machine.triggers(Trouble::Hang) {
        stream.wait_until_closed();
        return Ok(());
    }
    let (status, kind, body) = match path.as_str() {
        "/ping" => ("200 OK", "text/html", "pong".to_owned()),
        "/stop" => {
            machine.server().iter_mut().for_each(|server| server.is_listening = false);
            ("200 OK", "text/html", "Server stopped!!!".to_owned())
        }
        "/jsonrpc/0" => ("200 OK", "application/json", answer(&body, stream, machine).to_string()),
        _ => ("404 Not Found", "text/plain", "Not Found!!!".to_owned()),
    };
    let headers = format!("Content-Type: {kind}\r\nConnection: close\r\nContent-Length: {}", body.len());
    stream.send(format!("HTTP/1.1 {status} \r\n{headers}\r\n\r\n{body}").as_bytes())
}

fn answer(body: &[u8], stream: &Stream, machine: &Machine) -> Value {
    let call: Value = serde_json::from_slice(body).unwrap_or_default();
    let parameters = call["params"].as_array().map(Vec::as_slice).unwrap_or_default();
    let result = match call["method"].as_str() {
        Some(method) => methods::call(method, parameters, stream, machine),
        None => Err((PARSE_ERROR, "JSON parse error".to_owned())),
    };
    match result {
        Ok(result) => json!({ "jsonrpc": "2.0", "id": call["id"], "result": result }),
        Err((code, message)) => {
            json!({ "jsonrpc": "2.0", "id": call["id"], "error": { "code": code, "message": message } })
        }
    }
}

/// Its path and its body.
fn read_request(mut stream: &Stream) -> io::Result<(String, Vec<u8>)> {
    let (mut bytes, mut more) = (Vec::new(), [0; 4096]);
    while bytes.len() < LONGEST_REQUEST {
        match stream.read(&mut more)? {
            0 => break,
            count => bytes.extend_from_slice(&more[..count]),
        }
        let mut headers = [httparse::EMPTY_HEADER; 64];
        let mut request = httparse::Request::new(&mut headers);
        let httparse::Status::Complete(start) = request.parse(&bytes).map_err(io::Error::other)? else { continue };
        let length = request.headers.iter().find(|header| header.name.eq_ignore_ascii_case("content-length"));
        let length = length.and_then(|header| str::from_utf8(header.value).ok()?.parse().ok()).unwrap_or(0);
        if let Some(body) = bytes[start..].get(..length) {
            return Ok((request.path.unwrap_or_default().to_owned(), body.to_vec()));
        }
    }
    Err(malformed("the request does not end"))
}
