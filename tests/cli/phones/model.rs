//! HTTP servers on loopback that answer by a script.

use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::{Value, json};
use tiny_http::{Response, Server};

#[derive(Clone)]
pub struct Request {
    pub url: String,
    pub key: Option<String>,
    pub body: String,
}

pub struct Mock {
    server: Arc<Server>,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Mock {
    pub fn new(mut answer: impl FnMut(&Request) -> (u16, Value) + Send + 'static) -> Self {
        let mock = Self { server: Arc::new(Server::http("127.0.0.1:0").unwrap()), requests: Arc::default() };
        let (server, requests) = (mock.server.clone(), mock.requests.clone());
        thread::spawn(move || {
            for mut incoming in server.incoming_requests() {
                let key =
                    incoming.headers().iter().find(|it| it.field.equiv("authorization")).map(|it| it.value.to_string());
                let body = std::io::read_to_string(incoming.as_reader()).unwrap();
                let request = Request { url: incoming.url().to_owned(), key, body };
                requests.lock().unwrap().push(request.clone());
                let (status, body) = answer(&request);
                let _ = incoming.respond(Response::from_string(body.to_string()).with_status_code(status));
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
        format!("http://{}", self.server.server_addr())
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
        self.server.unblock();
    }
}
