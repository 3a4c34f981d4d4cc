use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::mpsc;
use std::thread::{sleep, spawn};
use std::time::{Duration, Instant};

use super::mock::{Mock, Response, hasty, refuses, says, with_header};
use super::*;

#[test]
fn passing_trouble_is_waited_out_and_told() {
    let mock = Mock::new(|asked| match asked.index {
        0 => with_header(refuses(429, "slow down"), "Retry-After: 0.3"),
        1 => refuses(503, "Loading model"),
        2 => refuses(408, ""),
        3 => Response::from_string(r#"{"error":{"code":502,"message":"gateway"}}"#),
        4 => {
            sleep(Duration::from_secs(4));
            says("too late")
        }
        _ => says(BACK),
    });
    let (sender, told) = mpsc::channel();
    let endpoint = mock.endpoint().on_retry(move |line| sender.send((line.to_owned(), Instant::now())).unwrap());
    assert_eq!(act(endpoint, Settings { time_limit: 2, ..Settings::default() }, &turn()).unwrap().reply, BACK);
    let (lines, times): (Vec<_>, Vec<_>) = told.try_iter().unzip();
    assert_eq!(lines[0], format!("http://{}/v1#m: status 429 (slow down); trying again in 0.3 s", mock.host()));
    assert!(times[1] - times[0] >= Duration::from_millis(300));
    assert!(lines[4].contains("no reply within 2 s"), "{lines:?}");
}

#[test]
fn a_dropped_connection_is_tried_again() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let endpoint = hasty(&format!("http://{}#m", listener.local_addr().unwrap()), "");
    let body = r#"{"choices":[{"message":{"content":"finish()"}}]}"#;
    let whole = format!("HTTP/1.1 200 OK\r\nContent-Length: {}\r\n\r\n{body}", body.len());
    spawn(move || {
        for (stream, length) in listener.incoming().zip([0, whole.len() - 9, whole.len()]) {
            let mut stream = stream.unwrap();
            let mut request = BufReader::new(&stream);
            request.by_ref().lines().map_while(Result::ok).find(String::is_empty);
            serde_json::Deserializer::from_reader(request).into_iter::<serde_json::Value>().next();
            stream.write_all(&whole.as_bytes()[..length]).unwrap();
        }
    });
    assert_eq!(act(endpoint, Settings::default(), &turn()).unwrap().reply, "finish()");
}

#[test]
fn waiting_has_an_end() {
    let mock = Mock::new(|_| refuses(500, "out of memory"));
    assert!(failure(mock.endpoint()).contains("after 9 tries, status 500 (out of memory)"));
    assert_eq!(mock.asked().len(), 9);
    for header in ["Retry-After: 3600", "Retry-After: Fri, 31 Dec 9999 23:59:59 GMT"] {
        let mock = Mock::new(move |_| with_header(refuses(429, "later"), header));
        assert!(failure(mock.endpoint()).contains("too long to wait"));
        assert_eq!(mock.asked().len(), 1);
    }
}

#[test]
fn a_refusal_is_final_and_comes_with_advice() {
    for (status, said, advice) in [
        (400, "m is not a multimodal model", "--text-only"),
        (500, "image input is not supported", "--text-only"),
        (400, "Invalid model: m", "model's name"),
        (401, "Invalid API Key", "OPENAI_API_KEY"),
        (403, "Forbidden", "OPENAI_API_KEY"),
        (404, "The model `m` does not exist.", "model's name"),
        (402, "Insufficient balance", "credit"),
    ] {
        let mock = Mock::new(move |_| refuses(status, said));
        let message = failure(mock.endpoint());
        assert!(message.contains(said) && message.contains(advice) && mock.asked().len() == 1, "{message}");
    }
}

#[test]
fn what_is_no_completion_is_a_fault_of_one_line() {
    let huge = format!(r#"{{"choices":[{{"message":{{"content":"{}"}}}}]}}"#, "a".repeat(9 << 20));
    for (body, cause) in
        [("<p>\u{1b}\n".repeat(999), "<p> <p>"), (r#"{"choices":[]}"#.into(), "choices"), (huge, "8 MB")]
    {
        let mock = Mock::new(move |_| Response::from_string(&body));
        let message = failure(mock.endpoint());
        assert!(message.contains(cause) && message.len() < 600 && !message.contains(char::is_control), "{message}");
    }
}

#[test]
fn a_server_that_was_never_there_is_not_waited_for() {
    // Our own end of a connection: a port that we hold, and on which nothing listens.
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let held = std::net::TcpStream::connect(listener.local_addr().unwrap()).unwrap();
    let endpoint = hasty(&format!("http://{}#m", held.local_addr().unwrap()), "").on_retry(|line| panic!("{line}"));
    for message in [endpoint.check().unwrap_err().to_string(), failure(endpoint)] {
        assert!(message.contains("cannot connect") && message.contains("start the server"), "{message}");
    }
}

#[test]
fn the_check_tells_what_to_mend() {
    let (listed, others) = (r#"{"data":[{"id":"m"}]}"#, r#"{"data":[{"id":"a"},{"id":"b"}]}"#);
    for (list, chat_status, expected) in [
        (Some(listed), 200, None),
        (Some(listed), 429, Some("credit and limits")),
        (None, 200, None),
        (Some(others), 200, Some("no model `m`; after the # write one of: a, b")),
        (Some(listed), 401, Some("OPENAI_API_KEY")),
        (Some(listed), 503, Some("status 503")),
        (None, 404, Some("check the URL's path")),
    ] {
        let mock = Mock::new(move |asked| match asked.url.as_str() {
            "/v1/models" => list.map_or_else(|| refuses(404, ""), Response::from_string),
            _ if chat_status == 200 => says("Hi"),
            _ => refuses(chat_status, ""),
        });
        let message = mock.endpoint().check().err().map(|error| error.to_string());
        assert_eq!(message.is_some(), expected.is_some(), "{message:?}");
        assert!(message.unwrap_or_default().contains(expected.unwrap_or_default()) && mock.asked().len() <= 2);
    }
}
