use std::io::{BufRead, BufReader};
use std::net::TcpListener;
use std::sync::Mutex;
use std::thread;
use std::time::Duration;

use serde_json::json;
use tempfile::TempDir;

use super::*;

const WEIGHTS: &str = "model.safetensors";

/// Sends its responses in turn, one on each connection.
struct Server {
    address: String,
    requests: Arc<Mutex<Vec<String>>>,
}

impl Server {
    fn start(responses: Vec<String>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self { address: format!("http://{}", listener.local_addr().unwrap()), requests: Arc::default() };
        let (address, requests) = (server.address.clone(), server.requests.clone());
        thread::spawn(move || {
            for response in responses {
                let (mut stream, _) = listener.accept().unwrap();
                let head = BufReader::new(&stream).lines().map(Result::unwrap).take_while(|line| !line.is_empty());
                requests.lock().unwrap().push(head.collect::<Vec<_>>().join("\n"));
                stream.write_all(response.replace("{SELF}", &address).as_bytes()).unwrap();
            }
        });
        server
    }

    fn request(&self, index: usize) -> String {
        self.requests.lock().unwrap()[index].clone()
    }

    fn settings(&self, cache: &TempDir) -> Settings {
        Settings {
            endpoint: self.address.clone(),
            token: Some("secret".to_owned()),
            cache: cache.path().to_owned(),
            is_offline: false,
            read_timeout: Duration::from_secs(60),
        }
    }
}

/// `head` is the status, and any further headers.
fn response(head: &str, body: &str) -> String {
    format!("HTTP/1.1 {head}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}", body.len())
}

/// A listing of two pages, with weights of ten bytes.
fn listing(commit: &str, hash: &str) -> Vec<String> {
    let first = json!([{ "type": "file", "path": "../outside", "size": 1, "oid": "0a" }]);
    let second = json!([{ "type": "file", "path": WEIGHTS, "size": 10, "oid": "0b", "lfs": { "oid": hash } }]);
    vec![
        response("200 OK", &json!({ "sha": commit }).to_string()),
        response("200 OK\r\nLink: <{SELF}/more>; rel=\"next\"", &first.to_string()),
        response("200 OK", &second.to_string()),
    ]
}

fn download(settings: &Settings, file: &str) -> Result<PathBuf, String> {
    match open("a/b", file, settings, Arc::new(|_, _, _| ())).map_err(|error| error.to_string())? {
        Found::Online(hub) => hub.path(file).map_err(|error| error.to_string()),
        Found::Folder(folder) => Ok(folder.join(file)),
    }
}

#[test]
fn a_download_lands_in_the_standard_cache_and_is_not_repeated() {
    let cdn = Server::start(vec![response("200 OK", "0123456789")]);
    let redirect = response(&format!("302 Found\r\nLocation: {}/blob", cdn.address), "");
    let refusal = response("401 Unauthorized", "");
    let hub = Server::start([listing("c1", "f00d"), vec![redirect], listing("c2", "f00d"), vec![refusal]].concat());
    let cache = tempfile::tempdir().unwrap();
    let (settings, folder) = (hub.settings(&cache), cache.path().join("models--a--b"));

    assert_eq!(download(&settings, WEIGHTS).unwrap(), folder.join("snapshots/c1").join(WEIGHTS));
    assert_eq!(fs::read_to_string(folder.join("blobs/f00d")).unwrap(), "0123456789");
    assert!(hub.request(3).starts_with("GET /a/b/resolve/c1/model.safetensors "));
    assert!(hub.request(3).contains("Bearer secret"));
    assert!(!cdn.request(0).contains("secret"));

    // A newer commit has the same weights. After it the hub refuses, and at last it is not asked.
    let newer = download(&settings, WEIGHTS).unwrap();
    assert_eq!(newer, folder.join("snapshots/c2").join(WEIGHTS));
    assert_eq!(fs::read_to_string(&newer).unwrap(), "0123456789");
    assert_eq!(download(&settings, WEIGHTS).unwrap(), newer);
    assert_eq!(download(&Settings { is_offline: true, ..settings }, WEIGHTS).unwrap(), newer);
}

#[test]
fn a_broken_download_is_resumed_whether_or_not_the_server_takes_ranges() {
    for rest in [response("206 Partial Content", "456789"), response("200 OK", "0123456789")] {
        let cut = response("200 OK", "0123456789").replace("456789", "");
        let hub = Server::start([listing("c1", "f00d"), vec![cut, response("503 Busy", ""), rest]].concat());
        let cache = tempfile::tempdir().unwrap();
        assert_eq!(fs::read_to_string(download(&hub.settings(&cache), WEIGHTS).unwrap()).unwrap(), "0123456789");
        assert!(hub.request(5).contains("bytes=4-"));
    }
}

#[test]
fn a_failure_is_named_and_leaves_no_file_in_the_snapshot() {
    let then = |last: Vec<String>| [listing("c1", "f00d"), last].concat();
    for (responses, file, expected) in [
        (vec![response("503 Busy", ""); 5], WEIGHTS, "the hub does not answer: HTTP 503"),
        (listing("../c1", "f00d"), WEIGHTS, "is no commit"),
        (listing("c1", "****"), WEIGHTS, "set HF_TOKEN"),
        (then(vec![]), "../outside", "has no such file"),
        (then(vec![response("403 Forbidden", "")]), WEIGHTS, "set HF_TOKEN"),
        (then(vec![response("200 OK", "0123456789 and more")]), WEIGHTS, "larger than the 10 bytes"),
        (then(vec![response("200 OK", "0123"); 6]), WEIGHTS, "broke off"),
    ] {
        let cache = tempfile::tempdir().unwrap();
        let error = download(&Server::start(responses).settings(&cache), file).unwrap_err();
        assert!(error.contains(expected), "{error}");
        assert!(!cache.path().join("models--a--b/snapshots").exists());
    }
}
