//! AndroidWorld's servers, inside the wrapper of `assets/tapwright_server.py`.
//!
//! A server sets tasks up, scores them and gives the screen's tree. Screenshots and input go over adb.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use reqwest::blocking::{Client, RequestBuilder};
use reqwest::{Method, StatusCode, Url};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tapwright_agent::{Benchmark, Task};
use tapwright_data::dataset::forest_xml;

use super::suite::{SuiteInfo, TaskList, TaskSuite};
use crate::adb::Adb;
use crate::error::{Error, excerpt};
use crate::phone::{AdbPhone, PhoneSettings};

pub const INFO: SuiteInfo = SuiteInfo {
    name: "androidworld",
    title: "AndroidWorld",
    usage: "androidworld:URL#SERIAL",
    task_kind: "AndroidWorld's tasks",
    wire_name: "android_world",
    // The seed with which MobileRL measured it.
    first_test_seed: 30,
};

pub const WRAPPER: &str = include_str!("../../assets/tapwright_server.py");

/// Its server always starts the emulator on this port.
const DEFAULT_SERIAL: &str = "emulator-5554";
/// Setting a task up may copy files and fill databases.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(300);
/// Where the wrapper leaves its mark.
const MARK_FILE: &str = "/data/local/tmp/tapwright-server";

/// Servers, each with one emulator.
pub struct AndroidWorld {
    servers: Vec<Arc<Server>>,
}

struct Server {
    client: Client,
    url: Url,
    /// By which adb knows its emulator.
    serial: String,
    /// Whether the serial has been seen to be this server's device.
    is_checked: AtomicBool,
    /// Of the task that was last set up.
    max_steps: AtomicUsize,
}

#[derive(Deserialize)]
struct Start {
    goal: String,
    max_steps: usize,
}

#[derive(Deserialize)]
struct Screen {
    /// An `AndroidAccessibilityForest` in Base64.
    forest: String,
    width: u32,
    height: u32,
    rotation: u8,
}

impl TaskSuite for AndroidWorld {
    /// Asks the first server that answers.
    fn task_list(&self) -> Result<Option<TaskList>, Error> {
        let ask = |server: &Server| {
            let request = server.request(Method::GET, "suite/task_list").query(&[("max_index", -1)]);
            server.read(&server.send(request)?["task_list"])
        };
        let none = Err(Error::Choice("no AndroidWorld server is named".to_owned()));
        let names = self.servers.iter().fold(none, |names, server| names.or_else(|_| ask(server)))?;
        Ok(Some(INFO.task_list(names)))
    }

    /// A server or a phone that does not answer yet is checked before its first task.
    fn check_phones(&self, adb: &Adb, settings: PhoneSettings) -> Result<(), Error> {
        self.servers.iter().try_for_each(|server| {
            let checked = AdbPhone::open(adb, &server.serial, settings).and_then(|phone| server.check(&phone));
            checked.or_else(|error| if error.is_the_phones() { Ok(()) } else { Err(error) })
        })
    }

    fn attach(&self, phone: &mut AdbPhone) {
        if let Ok(server) = self.server(phone).cloned() {
            phone.read_dumps_from(move || server.dump());
        }
    }

    /// In the order of AndroidWorld's own runner, which goes home after the set-up.
    fn set_up(&self, phone: &mut AdbPhone, task: &Task) -> Result<String, Error> {
        let server = self.server(phone)?;
        server.check(phone).map_err(|error| match error {
            Error::Choice(why) => phone.shell.problem(format_args!("cannot be used: {why}")),
            error => error,
        })?;

        // The seed draws the parameters. New task objects can also be initialised where an old one was left open.
        let suite = [("n_task_combinations", 1), ("seed", task.seed)];
        server.send(server.request(Method::GET, "suite/reinitialize").query(&suite))?;
        server.send_for(phone, task, server.request(Method::POST, "task/initialize")).map_err(|error| match error {
            Error::Check(why) => Error::Task(why),
            error => error,
        })?;
        let start = server.send_for(phone, task, server.request(Method::POST, "tapwright/v1/start"))?;
        let Start { goal, max_steps } = server.read(&start)?;
        server.max_steps.store(max_steps, Relaxed);
        Ok(goal)
    }

    fn benchmark(&self, phone: &AdbPhone) -> Option<Benchmark> {
        Some(Benchmark::new(INFO.title, self.server(phone).ok()?.max_steps.load(Relaxed)))
    }

    /// As in AndroidWorld's own runner, only a policy that said it was done is scored.
    fn score(&self, phone: &mut AdbPhone, task: &Task, answer: Option<&str>) -> Result<f32, Error> {
        let (server, Some(answer)) = (self.server(phone)?, answer) else { return Ok(0.0) };
        let request = server.request(Method::POST, "tapwright/v1/score").json(&json!({ "answer": answer }));
        server.read(&server.send_for(phone, task, request)?["score"])
    }

    /// To AndroidWorld, an agent that calls its task infeasible is done too.
    fn score_giving_up(&self, phone: &mut AdbPhone, task: &Task) -> Result<f32, Error> {
        self.score(phone, task, Some(""))
    }

    fn tear_down(&self, phone: &AdbPhone, task: &Task) -> Result<(), Error> {
        let server = self.server(phone)?;
        server.send_for(phone, task, server.request(Method::POST, "task/tear_down")).map(drop)
    }

    fn serials(&self) -> Vec<String> {
        self.servers.iter().map(|server| server.serial.clone()).collect()
    }

    fn info(&self) -> Option<&'static SuiteInfo> {
        Some(&INFO)
    }
}

impl AndroidWorld {
    /// `list` is `URL#SERIAL,…`: each server's address, with the serial by which adb knows its emulator.
    pub fn open(list: &str) -> Result<Self, Error> {
        // They are on this machine or next to it, like the emulators.
        let client = Client::builder().timeout(REQUEST_TIMEOUT).no_proxy().build();
        let client = client.map_err(|error| Error::Choice(error.to_string()))?;
        let server = |item: &str| {
            let (address, serial) = item.split_once('#').unwrap_or((item, DEFAULT_SERIAL));
            let url = Url::parse(address).ok().filter(|url| url.scheme().starts_with("http"));
            let url =
                url.ok_or_else(|| Error::Choice(format!("{address} is no address such as http://localhost:5000")))?;
            let (is_checked, max_steps) = Default::default();
            Ok(Arc::new(Server { client: client.clone(), url, serial: serial.to_owned(), is_checked, max_steps }))
        };
        let items = list.split(',').map(str::trim).filter(|item| !item.is_empty());
        Ok(Self { servers: items.map(server).collect::<Result<_, Error>>()? })
    }

    fn server(&self, phone: &AdbPhone) -> Result<&Arc<Server>, Error> {
        let serial = &phone.shell.serial;
        let server = self.servers.iter().find(|server| server.serial == *serial);
        server.ok_or_else(|| Error::Choice(format!("{serial} has no AndroidWorld server")))
    }
}

impl Server {
    /// Fails unless the server has the wrapper and `phone` is its device. `phone` is only read, as it may be any other.
    fn check(&self, phone: &AdbPhone) -> Result<(), Error> {
        if self.is_checked.load(Relaxed) {
            return Ok(());
        }
        let mark: String = self.read(&self.send(self.request(Method::POST, "tapwright/v1/mark"))?["mark"])?;
        if phone.shell.run(&format!("cat {MARK_FILE}"))?.text().trim() != mark {
            return Err(Error::Choice(format!(
                "{} is not the device of the AndroidWorld server at {}; after the #, give the address at which that \
                 server's --adb-port is published, such as 127.0.0.1:6555",
                self.serial,
                self.origin()
            )));
        }
        self.is_checked.store(true, Relaxed);
        Ok(())
    }

    /// The screen as uiautomator's XML. It is empty while there is no window.
    fn dump(&self) -> Result<String, Error> {
        let screen = self.send(self.request(Method::GET, "tapwright/v1/screen"))?;
        let Screen { forest, width, height, rotation } = self.read(&screen)?;
        let forest = BASE64_STANDARD.decode(forest).map_err(|error| error.to_string());
        let xml = forest.and_then(|forest| forest_xml(&forest, (width, height), rotation));
        Ok(xml.map_err(|why| self.problem(format_args!("gave a damaged tree: {why}")))?.unwrap_or_default())
    }

    fn request(&self, method: Method, route: &str) -> RequestBuilder {
        self.client.request(method, format!("{}/{route}", self.url.as_str().trim_end_matches('/')))
    }

    /// Sends a request about `task`.
    fn send_for(&self, phone: &AdbPhone, task: &Task, request: RequestBuilder) -> Result<Value, Error> {
        let name = task.template.as_str();
        // Any exception is a 500. If the server and its emulator are well, the task raised it.
        self.send(request.query(&[("task_type", name), ("task_idx", "0")])).map_err(|error| {
            if self.send(self.request(Method::GET, "health")).is_ok() && phone.check_health().is_ok() {
                Error::Check(format!("{name}: {error}"))
            } else {
                error
            }
        })
    }

    fn send(&self, request: RequestBuilder) -> Result<Value, Error> {
        request.send().and_then(|answer| answer.error_for_status()?.json()).map_err(|error| {
            if error.status() == Some(StatusCode::NOT_FOUND) {
                return Error::Choice(format!(
                    "the server at {} is not AndroidWorld's inside this release's wrapper, which gives the step \
                     budgets and the screen's tree; start it with the script that `tapwright android-world` prints",
                    self.origin()
                ));
            }
            let advice = if error.is_connect() { "is it running?" } else { "see its log" };
            self.problem(format_args!("failed: {error}; {advice}"))
        })
    }

    fn read<T: DeserializeOwned>(&self, answer: &Value) -> Result<T, Error> {
        T::deserialize(answer)
            .map_err(|_| self.problem(format_args!("gave an unexpected answer: {}", excerpt(&answer.to_string()))))
    }

    fn problem(&self, what: std::fmt::Arguments) -> Error {
        Error::Phone { serial: self.serial.clone(), problem: format!("has an AndroidWorld server that {what}") }
    }

    /// Without any login.
    fn origin(&self) -> String {
        self.url.origin().ascii_serialization()
    }
}
