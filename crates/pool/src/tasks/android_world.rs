//! AndroidWorld's servers. They set tasks up and score them, but give no XML, so the screen is read over adb.

use std::time::Duration;

use reqwest::blocking::{Client, RequestBuilder};
use reqwest::{Method, Url};
use serde_json::{Value, json};
use tapwright_agent::Task;

use super::suite::{SuiteInfo, TaskList, TaskSuite};
use crate::error::{Error, excerpt};
use crate::phone::AdbPhone;

pub const INFO: SuiteInfo = SuiteInfo {
    name: "androidworld",
    title: "AndroidWorld",
    usage: "androidworld:URL#SERIAL",
    task_kind: "AndroidWorld's tasks",
    wire_name: "android_world",
    // The seed with which MobileRL measured it.
    first_test_seed: 30,
};

/// Its server always starts the emulator on this port.
const DEFAULT_SERIAL: &str = "emulator-5554";
/// Setting a task up may copy files and fill databases.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(300);

/// Servers, each with one emulator.
pub struct AndroidWorld {
    client: Client,
    /// Each with its emulator's serial.
    servers: Vec<(Url, String)>,
}

impl TaskSuite for AndroidWorld {
    /// Asks the first server that answers.
    fn task_list(&self) -> Result<Option<TaskList>, Error> {
        let ask = |serial: &str| {
            let answer =
                self.send(serial, self.request(serial, Method::GET, "suite/task_list")?.query(&[("max_index", -1)]))?;
            serde_json::from_value(answer["task_list"].clone()).map_err(|_| unexpected(&answer))
        };
        let none = Err(Error::Choice("no AndroidWorld server is named".to_owned()));
        let names = self.servers.iter().fold(none, |names, (_, serial)| names.or_else(|_| ask(serial)))?;
        Ok(Some(INFO.task_list(names)))
    }

    fn set_up(&self, phone: &mut AdbPhone, task: &Task) -> Result<String, Error> {
        let serial = &phone.shell.serial;
        // The seed draws the parameters. New task objects can also be initialised where an old one was left open.
        let suite = [("n_task_combinations", 1), ("seed", task.seed)];
        self.send(serial, self.request(serial, Method::GET, "suite/reinitialize")?.query(&suite))?;
        self.send(serial, self.request(serial, Method::POST, "reset")?.query(&[("go_home", true)]))?;
        self.task_request(phone, task, Method::POST, "task/initialize").map_err(|error| match error {
            Error::Check(why) => Error::Task(why),
            error => error,
        })?;
        let answer = self.task_request(phone, task, Method::GET, "task/goal")?;
        answer["goal"].as_str().map(str::to_owned).ok_or_else(|| unexpected(&answer))
    }

    /// As in AndroidWorld's own runner, only a policy that said it was done is scored.
    fn score(&self, phone: &mut AdbPhone, task: &Task, answer: Option<&str>) -> Result<f32, Error> {
        let (serial, Some(text)) = (&phone.shell.serial, answer) else { return Ok(0.0) };
        let action = json!({ "action_type": "answer", "text": text });
        self.send(serial, self.request(serial, Method::POST, "execute_action")?.json(&action))?;
        let answer = self.task_request(phone, task, Method::GET, "task/score")?;
        answer["score"].as_f64().map(|score| score as f32).ok_or_else(|| unexpected(&answer))
    }

    fn tear_down(&self, phone: &AdbPhone, task: &Task) -> Result<(), Error> {
        self.task_request(phone, task, Method::POST, "task/tear_down").map(drop)
    }

    fn serials(&self) -> Vec<String> {
        self.servers.iter().map(|(_, serial)| serial.clone()).collect()
    }

    fn info(&self) -> Option<&'static SuiteInfo> {
        Some(&INFO)
    }
}

impl AndroidWorld {
    /// `list` is `URL#SERIAL,…`: each server's address, with the serial by which adb knows its emulator.
    pub fn open(list: &str) -> Result<Self, Error> {
        let items = list.split(',').map(str::trim).filter(|item| !item.is_empty());
        let servers = items.map(|item| item.split_once('#').unwrap_or((item, DEFAULT_SERIAL)));
        let parse = |(address, serial): (&str, &str)| match Url::parse(address) {
            Ok(url) if url.scheme().starts_with("http") => Ok((url, serial.to_owned())),
            _ => Err(Error::Choice(format!("{address} is no address such as http://localhost:5000"))),
        };
        // They are on this machine or next to it, like the emulators.
        let client = Client::builder().timeout(REQUEST_TIMEOUT).no_proxy().build();
        let client = client.map_err(|error| Error::Choice(error.to_string()))?;
        Ok(Self { client, servers: servers.map(parse).collect::<Result<_, _>>()? })
    }

    fn task_request(&self, phone: &AdbPhone, task: &Task, method: Method, route: &str) -> Result<Value, Error> {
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
