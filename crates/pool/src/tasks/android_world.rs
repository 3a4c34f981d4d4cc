//! AndroidWorld's servers. They set tasks up and score them, but give no XML, so the screen is read over adb.

use std::time::Duration;

use reqwest::blocking::{Client, RequestBuilder};
use reqwest::{Method, Url};
use serde_json::{Value, json};
use tapwright_agent::Task;

use crate::error::excerpt;
use crate::{AdbPhone, Error};

/// Setting a task up may copy files and fill databases.
const REQUEST_TIME: Duration = Duration::from_secs(300);

/// Servers, each with one emulator.
pub struct AndroidWorld {
    client: Client,
    /// Each with its emulator's serial.
    servers: Vec<(Url, String)>,
}

impl AndroidWorld {
    /// Each server's address, with the serial by which adb knows its emulator.
    pub fn new(servers: &[(String, String)]) -> Result<Self, Error> {
        let parse = |(address, serial): &(String, String)| match Url::parse(address) {
            Ok(url) if url.scheme().starts_with("http") => Ok((url, serial.clone())),
            _ => Err(Error::Choice(format!("{address} is no address such as http://localhost:5000"))),
        };
        // It fails only if a provider is set already, which will do as well.
        let _ = rustls::crypto::ring::default_provider().install_default();
        // They are on this machine or next to it, like the emulators.
        let client = Client::builder().timeout(REQUEST_TIME).no_proxy().build();
        let client = client.map_err(|error| Error::Choice(error.to_string()))?;
        Ok(Self { client, servers: servers.iter().map(parse).collect::<Result<_, _>>()? })
    }

    /// The names of the tasks, from the first server that answers.
    pub fn names(&self) -> Result<Vec<String>, Error> {
        let ask = |serial: &str| {
            let answer =
                self.send(serial, self.request(serial, Method::GET, "suite/task_list")?.query(&[("max_index", -1)]))?;
            serde_json::from_value(answer["task_list"].clone()).map_err(|_| unexpected(&answer))
        };
        let none = Err(Error::Choice("no AndroidWorld server is named".to_owned()));
        self.servers.iter().fold(none, |names, (_, serial)| names.or_else(|_| ask(serial)))
    }

    pub(super) fn set_up(&self, phone: &AdbPhone, task: &Task) -> Result<String, Error> {
        let serial = &phone.shell.serial;
        // The seed draws the parameters. New task objects can also be initialised where an old one was left open.
        let suite = [("n_task_combinations", 1), ("seed", task.seed)];
        self.send(serial, self.request(serial, Method::GET, "suite/reinitialize")?.query(&suite))?;
        self.send(serial, self.request(serial, Method::POST, "reset")?.query(&[("go_home", true)]))?;
        self.about(phone, task, Method::POST, "task/initialize").map_err(|error| match error {
            Error::Check(why) => Error::Task(why),
            error => error,
        })?;
        let answer = self.about(phone, task, Method::GET, "task/goal")?;
        answer["goal"].as_str().map(str::to_owned).ok_or_else(|| unexpected(&answer))
    }

    /// As AndroidWorld's own runner has it: over half the score, from a policy that said it was done.
    pub(super) fn check(&self, phone: &AdbPhone, task: &Task, answer: Option<&str>) -> Result<bool, Error> {
        let (serial, Some(text)) = (&phone.shell.serial, answer) else { return Ok(false) };
        let action = json!({ "action_type": "answer", "text": text });
        self.send(serial, self.request(serial, Method::POST, "execute_action")?.json(&action))?;
        let answer = self.about(phone, task, Method::GET, "task/score")?;
        answer["score"].as_f64().map(|score| score > 0.5).ok_or_else(|| unexpected(&answer))
    }

    pub(super) fn tear_down(&self, phone: &AdbPhone, task: &Task) -> Result<(), Error> {
        self.about(phone, task, Method::POST, "task/tear_down").map(drop)
    }

    fn about(&self, phone: &AdbPhone, task: &Task, method: Method, route: &str) -> Result<Value, Error> {
        let (serial, name) = (&phone.shell.serial, task.template.as_str());
        let request = self.request(serial, method, route)?.query(&[("task_type", name), ("task_idx", "0")]);
        // Any exception is a 500. If the server and its emulator are well, the task raised it.
        self.send(serial, request).map_err(|error| {
            let health = self.request(serial, Method::GET, "health").and_then(|it| self.send(serial, it));
            if health.is_ok() && phone.check_health().is_ok() {
                Error::Check(format!("{name}: {error}"))
            } else {
                error
            }
        })
    }

    fn request(&self, serial: &str, method: Method, route: &str) -> Result<RequestBuilder, Error> {
        let server = self.servers.iter().find(|server| server.1 == serial);
        let (url, _) = server.ok_or_else(|| Error::Choice(format!("{serial} has no AndroidWorld server")))?;
        Ok(self.client.request(method, format!("{}/{route}", url.as_str().trim_end_matches('/'))))
    }

    fn send(&self, serial: &str, request: RequestBuilder) -> Result<Value, Error> {
        request.send().and_then(|answer| answer.error_for_status()?.json()).map_err(|error| {
            let advice = if error.is_connect() { "is it running?" } else { "see its log" };
            Error::Phone {
                serial: serial.to_owned(),
                problem: format!("has an AndroidWorld server that failed: {error}; {advice}"),
            }
        })
    }
}

fn unexpected(answer: &Value) -> Error {
    Error::Check(format!("the AndroidWorld server gave an unexpected answer: {}", excerpt(&answer.to_string())))
}
