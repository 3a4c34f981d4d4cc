//! uiautomator2's protocol: JSON-RPC over HTTP, on a stream that adb opens to a port of the phone.

use std::io::{Read, Write};
use std::time::Duration;

use serde_json::{Value, json};
use tapwright_adb::MAX_OUTPUT_BYTES;

use crate::adb::Shell;
use crate::error::excerpt;

/// Older jars take no other.
const SERVICE: &str = "tcp:9008";
const PING_TIMEOUT: Duration = Duration::from_secs(3);
/// The server's own limit of 50 cuts off the deep trees of web pages and React Native.
const MAX_DEPTH: u32 = 200;

pub fn is_listening(shell: &Shell) -> bool {
    request(shell, "GET /ping", "", shell.timeout.min(PING_TIMEOUT)).is_ok_and(|answer| answer == "pong")
}

/// All windows, uncompressed. The server does not wait for a still screen.
pub fn dump(shell: &Shell) -> Result<String, String> {
    let call = json!({ "jsonrpc": "2.0", "id": 1, "method": "dumpWindowHierarchy", "params": [false, MAX_DEPTH] });
    let answer = request(shell, "POST /jsonrpc/0", &call.to_string(), shell.timeout)?;
    let mut answer: Value = serde_json::from_str(&answer).map_err(|error| format!("its answer is no JSON: {error}"))?;
    match answer.get_mut("result").map(Value::take) {
        Some(Value::String(xml)) => Ok(xml),
        _ => Err(excerpt(answer["error"]["message"].as_str().unwrap_or("it gave no dump"))),
    }
}

/// With HTTP/1.0 an answer has no chunks, and ends with its stream.
fn request(shell: &Shell, method_and_path: &str, body: &str, timeout: Duration) -> Result<String, String> {
    let mut stream = shell.adb.service(&shell.serial, SERVICE, timeout).map_err(|error| error.to_string())?;
    let headers = format!("Content-Type: application/json\r\nContent-Length: {}", body.len());
    let mut answer = Vec::new();
    stream
        .write_all(format!("{method_and_path} HTTP/1.0\r\n{headers}\r\n\r\n{body}").as_bytes())
        .and_then(|()| stream.take(MAX_OUTPUT_BYTES as u64).read_to_end(&mut answer))
        .map_err(|error| format!("it does not answer: {error}"))?;
    match String::from_utf8_lossy(&answer).split_once("\r\n\r\n") {
        Some((head, body)) if head.split(' ').nth(1) == Some("200") => Ok(body.to_owned()),
        Some((head, _)) => Err(excerpt(head.lines().next().unwrap_or_default())),
        None => Err("it hung up".to_owned()),
    }
}
