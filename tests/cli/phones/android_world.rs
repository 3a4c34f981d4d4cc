//! AndroidWorld: on a stand-in that keeps the rules of its server and of our wrapper, and on its own code.

use std::env;
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};
use tapwright_pool::process::free_port;

use super::lab::{Lab, wait_until};
use super::model::{Mock, Request};
use crate::support::repository;

/// A window of 1080x2400 in the app `net.gsantner.markor`, with one button, as android-env's protocol buffer.
const FOREST: &str = "ClowAUABWlQKJxIGGLgIIOASMhNuZXQuZ3NhbnRuZXIubWFya29ygAEBuAEBygEBAQopCAESCRDIARj0AyCQAzoSRnJvbSB0aGUgZm9yd2FyZGVycAGAAQG4AQE=";
const ANSWER: &str = r#"Created "Bob's `list`" for $5 \ 2"#;
const BACK: &str = r#"do(action="Back")"#;

fn finishing(message: &str) -> String {
    format!("finish(message={})", json!(message))
}

/// The shell of the lab's first phone, for another thread.
fn shell_of(lab: &Lab) -> impl FnMut(&str) + Send + use<> {
    let mut adb = Command::new("adb");
    lab.inside(&mut adb);
    let environment = Vec::from_iter(adb.get_envs().map(|(name, value)| (name.to_owned(), value.map(Into::into))));
    let (environment, serial): (Vec<(_, Option<std::ffi::OsString>)>, _) = (environment, lab.serial(0));
    move |line| {
        let mut adb = Command::new("adb");
        for (name, value) in &environment {
            _ = if let Some(value) = value { adb.env(name, value) } else { adb.env_remove(name) };
        }
        assert!(adb.args(["-s", &serial, "shell", line]).output().unwrap().status.success(), "{line}");
    }
}

/// The server of the lab's first phone. `Long` has a budget of 6 steps, and the other tasks have 4.
fn server(lab: &Lab, has_wrapper: bool) -> Mock {
    let (mut is_initialised, mut shell) = (false, shell_of(lab));
    Mock::new(move |request| {
        let (route, query) = request.url.split_once('?').unwrap_or((&request.url, ""));
        let is_for = |task: &str| query == format!("task_type={task}&task_idx=0");
        match route.strip_prefix("/tapwright/v1").filter(|_| has_wrapper).unwrap_or(route) {
            "/suite/task_list" if query == "max_index=-1" => {
                return (200, json!({ "task_list": ["Ask", "Half", "Long", "Raises"] }));
            }
            "/task/initialize" if is_initialised || is_for("Raises") => return (500, json!(null)),
            "/task/initialize" => is_initialised = true,
            "/suite/reinitialize" | "/task/tear_down" => is_initialised = false,
            "/health" => {}
            "/mark" => {
                shell("echo 5eed > /data/local/tmp/tapwright-server");
                return (200, json!({ "mark": "5eed" }));
            }
            "/start" | "/score" if !is_initialised => return (500, json!(null)),
            "/start" => return (200, json!({ "goal": "Say it", "max_steps": if is_for("Long") { 6 } else { 4 } })),
            "/screen" => return (200, json!({ "forest": FOREST, "width": 1080, "height": 2400, "rotation": 0 })),
            "/score" if is_for("Half") => return (200, json!({ "score": 0.5 })),
            "/score" => {
                let body: Value = serde_json::from_str(&request.body).unwrap();
                return (200, json!({ "score": f64::from(body["answer"] == ANSWER) }));
            }
            _ => return (404, json!({ "detail": "Not Found" })),
        }
        (200, json!({ "status": "success" }))
    })
}

fn pool(lab: &Lab, server: &Mock) -> String {
    format!("androidworld:{}#{}", server.address(), lab.serial(0))
}

/// Each episode's template, and the value of `key`.
fn results(report: &Value, key: &str) -> Value {
    let pair = |result: &Value| (result["template"].as_str().unwrap().to_owned(), result[key].clone());
    Value::Object(report["results"].as_array().unwrap().iter().map(pair).collect())
}

#[test]
fn tasks_trees_and_scores_come_from_the_server() {
    let lab = Lab::new(1);
    let (server, model) = (server(&lab, true), Mock::model(|_| finishing(ANSWER)));
    // Any dump would use this fault up.
    lab.shell("sim fault stale-dump 1");
    let pool = pool(&lab, &server);
    let run = lab.run(&format!("eval --pool {pool} --policy {} --json", model.name()));
    let report = run.expect(0, &["skipped: Raises"]).json();
    assert_eq!(results(&report, "success"), json!({ "Ask": true, "Half": false, "Long": true }));
    assert!((report["mean_score"].as_f64().unwrap() - 2.5 / 3.0).abs() < 1e-6);
    assert_eq!(report["faults"], 0);
    let prompt = &model.requests()[0].body;
    assert!(["Say it", "From the forwarder", "Jotwren Notes"].iter().all(|text| prompt.contains(text)), "{prompt}");
    lab.run(&format!("capture --phone {pool} --out screen")).expect(0, &[]);
    assert!(std::fs::read_to_string(lab.path("screen.xml")).unwrap().contains("From the forwarder"));
    assert!(lab.shell("uiautomator dump 2>&1").contains("null root node"));

    let urls: Vec<String> = server.requests().into_iter().map(|request| request.url).collect();
    assert_eq!(urls[1..3], ["/tapwright/v1/mark", "/suite/reinitialize?n_task_combinations=1&seed=30"]);
    let count = |route: &str| urls.iter().filter(|url| url.contains(route)).count();
    assert_eq!((count("/mark"), count("/tear_down")), (1, 3));

    lab.run(&format!("run Ask --phone {pool} --yes --profile mobilerl --policy {}", model.name())).expect(0, &[]);
    let tagged = model.requests().pop().unwrap().body;
    assert!(tagged.contains(r#""[AndroidWorld Benchmark]Say it\n\n{\"current_app\": \"markor\"}"#), "{tagged}");
    assert!(!prompt.contains("Benchmark]"));

    let before = server.requests().len();
    let settings = "--set rl.iterations=1 --set rl.group_size=2 --set rl.max_steps=2 --set run.validation_episodes=0";
    lab.run(&format!("train rl {settings} --pool {pool} --out run")).expect(0, &["Done"]);
    assert!(server.requests()[before..].iter().all(|request| !request.url.ends_with("seed=30")));
    lab.run("train --out run --resume").expect(2, &["--pool androidworld:"]);
}

#[test]
fn only_its_own_budget_ends_a_task() {
    let lab = Lab::new(1);
    let server = server(&lab, true);
    let eval = |model: &Mock, flags: &str| {
        lab.run(&format!("eval --pool {} --policy {} --text-only --json {flags}", pool(&lab, &server), model.name()))
    };
    // A loop, which would end any other episode after three steps.
    let looping = Mock::model(|_| BACK.into());
    let report = eval(&looping, "--template Half Long --out evaluated").expect(0, &[]).json();
    assert_eq!(results(&report, "steps"), json!({ "Half": 4, "Long": 6 }));
    assert_eq!(report["mean_score"], 0.0);
    eval(&looping, "--template Half Long --out evaluated --resume --max-steps 50").expect(1, &["--max-steps"]);
    let report = eval(&looping, "--template Long --max-steps 2").expect(0, &["not the benchmark's"]).json();
    assert_eq!(results(&report, "steps"), json!({ "Long": 2 }));
    eval(&looping, "--template Short").expect(2, &["AndroidWorld has no task Short"]);

    let at_the_last_step = Mock::saying(&[vec!["No idea.".to_owned(); 3], vec![finishing(ANSWER)]].concat());
    assert_eq!(results(&eval(&at_the_last_step, "--template Ask").json(), "success"), json!({ "Ask": true }));
    let giving_up = Mock::saying(&[r#"do(action="Take Over", message="It cannot be done")"#]);
    assert_eq!(eval(&giving_up, "--template Half").json()["mean_score"], 0.5);

    let run = lab.run(&format!("run Ask --phone {} --yes --json --policy {}", pool(&lab, &server), looping.name()));
    let report = run.expect(0, &[]).json();
    assert_eq!((&report["success"], &report["ended"]), (&json!(false), &json!("step_limit")));
}

#[test]
fn a_bare_server_or_another_device_is_refused_before_any_task() {
    let lab = Lab::new(2);
    for (server, phone, words) in
        [(server(&lab, false), 0, "`tapwright android-world`"), (server(&lab, true), 1, "is not the device of")]
    {
        lab.run(&format!("eval --pool androidworld:{}#{}", server.address(), lab.serial(phone))).expect(1, &[words]);
        assert!(server.requests().iter().all(|request| !request.url.contains("initialize")));
    }
}

/// The wrapper as `tapwright android-world` prints it, in a Python process.
struct Container {
    process: Child,
    /// The server's adb and its phone.
    inside: Lab,
    /// An adb that reaches the phone only through the wrapper's relay.
    host: Lab,
    pool: String,
}

impl Container {
    /// `script` puts a device or a stand-in in place, and then runs the wrapper.
    fn start(python: &mut Command, script: &str) -> Self {
        let (inside, host) = (Lab::new(1), Lab::new(0));
        host.write("tapwright_server.py", host.run("android-world").expect(0, &[]).stdout);
        let [port, adb_port] = [(); 2].map(|()| free_port().unwrap());
        inside.inside(python).env("TMPDIR", inside.path("")).arg(repository().join("tests/android_world").join(script));
        python.arg(inside.serial(0)).arg(host.path("tapwright_server.py"));
        for (flag, port) in [("--port", port), ("--adb-port", adb_port), ("--emulator-port", inside.phones[0].port())] {
            python.args([flag, &port.to_string()]);
        }
        let process = python.stdout(Stdio::null()).spawn().unwrap();
        let pool = format!("androidworld:http://127.0.0.1:{port}#127.0.0.1:{adb_port}");
        let mut container = Self { process, inside, host, pool };
        wait_until(|| {
            assert_eq!(container.process.try_wait().unwrap(), None);
            TcpStream::connect(("127.0.0.1", port)).is_ok()
        });
        container
    }

    fn eval(&self, model: &Mock, flags: &str) -> Value {
        let line = format!("eval --pool {} --policy {} --json {flags}", self.pool, model.name());
        self.host.run(&line).expect(0, &[]).json()
    }
}

impl Drop for Container {
    fn drop(&mut self) {
        _ = (self.process.kill(), self.process.wait());
    }
}

fn python(variable: &str) -> Command {
    Command::new(env::var_os(variable).unwrap_or_else(|| "python3".into()))
}

#[test]
#[ignore = "needs a Python with FastAPI and uvicorn"]
fn the_wrapper_runs_on_a_stand_in() {
    let container =
        Container::start(python("FASTAPI_PYTHON").env("FOREST", FOREST).env("ANSWER", ANSWER), "stand_in.py");
    // The budget's last step, after which the phone must still be at home.
    let model = Mock::saying(&[vec![r#"do(action="Wait")"#.to_owned(); 3], vec![finishing(ANSWER)]].concat());
    assert_eq!(container.eval(&model, "")["mean_score"], 1.0);
    assert!(model.requests()[0].body.contains("From the forwarder"));
    assert_eq!(container.inside.shell("settings get system pointer_location"), "0");
    assert_eq!(results(&container.eval(&Mock::model(|_| BACK.into()), ""), "steps"), json!({ "Ask": 4 }));
}

/// `ANDROID_WORLD` is its repository, after `pip install -e .` there, and `ANDROID_WORLD_PYTHON` that Python.
#[test]
#[ignore = "needs a checkout of AndroidWorld"]
fn the_wrapper_runs_on_a_checkout_of_android_world() {
    let checkout = repository().join(env::var_os("ANDROID_WORLD").expect("set ANDROID_WORLD"));
    let container = Container::start(python("ANDROID_WORLD_PYTHON").current_dir(checkout), "device.py");
    container.inside.shell("monkey -p com.android.settings 1");
    let mut shell = shell_of(&container.inside);
    let model = Mock::model(move |Request { body, .. }| {
        if body.contains("Turn off WiFi, then enable bluetooth") {
            // The simulated phone's switches do not write Android's settings.
            shell("settings put global wifi_on 0");
            finishing(ANSWER)
        } else if body.contains("What is my next upcoming event") {
            finishing("Board meeting")
        } else if body.contains("What events do I have") {
            finishing(ANSWER)
        } else {
            BACK.into()
        }
    });
    let names = "SimpleCalendarEventsOnDate SimpleCalendarNextEvent SystemWifiTurnOn TurnOffWifiAndTurnOnBluetooth";
    let report = container.eval(&model, &format!("--template {names}"));
    let episodes = report["results"].as_array().unwrap().iter();
    assert_eq!(
        Vec::from_iter(episodes.map(|it| json!([it["success"], it["score"], it["steps"]]))),
        [json!([false, null, 1]), json!([true, null, 1]), json!([false, null, 10]), json!([false, 0.5, 1])]
    );
    assert_eq!((&report["mean_score"], &report["faults"]), (&json!(0.375), &json!(0)));
    // The home screen's icons, as the forwarder gave them.
    let first = &model.requests()[0].body;
    assert!(first.contains("Current app: Home") && first.contains("click: Settings"), "{first}");
    assert_eq!(container.inside.shell("settings get system pointer_location"), "0");
}
