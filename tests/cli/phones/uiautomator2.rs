//! Dumps through uiautomator2's server, and the simulated phone's copy of that server.

use std::io::Write;
use std::net::TcpStream;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::{env, fs};

use tapwright_adbd::Trouble;
use tapwright_data::read_episode;

use super::lab::{Lab, signal, wait_until};
use super::model::Mock;
use crate::support::{Run, finish, repository};

/// The simulated phone runs no code, so any ZIP file will do.
pub const JAR: &[u8] = b"PK\x05\x06";
const BACK: &str = r#"do(action="Back")"#;

pub fn run_with(lab: &Lab, choice: &str, line: &str) -> Run {
    finish(lab.command(line).env("TAPWRIGHT_UIAUTOMATOR2", choice).spawn().unwrap(), b"")
}

fn lab_with_jar() -> Lab {
    let lab = Lab::new(1);
    lab.write("u2.jar", JAR);
    lab
}

/// Since the last call: the starts of the server, its dumps, and the plain dumps.
fn counts(lab: &Lab) -> [usize; 3] {
    let history = lab.phones[0].take_history();
    ["app_process", "jsonrpc dump", "uiautomator dump"]
        .map(|it| history.iter().filter(|line| line.contains(it)).count())
}

fn takes_plain_dumps(lab: &Lab) -> bool {
    lab.shell("uiautomator dump /dev/null").contains("dumped to")
}

#[test]
fn one_server_gives_all_windows_for_a_whole_run_and_leaves_nothing() {
    let lab = lab_with_jar();
    run_with(&lab, "u2.jar", "run settings.brightness --phone adb --yes --policy expert --out e.zip").expect(0, &[]);
    let episode = read_episode(&fs::read(lab.path("e.zip")).unwrap()).unwrap();
    assert_eq!((episode.success, episode.end.app.as_deref()), (Some(true), Some("Settings")));
    assert!(episode.end.dump.xml().contains("com.android.systemui:id/status_bar"));
    assert!(matches!(counts(&lab), [1, (1..), 0]));
    assert!(takes_plain_dumps(&lab));
    assert_eq!(lab.shell("ls /data/local/tmp"), "");
}

#[test]
fn a_screen_that_is_never_idle_still_gives_its_dump() {
    let lab = lab_with_jar();
    lab.phones[0].inject(Trouble::Restless);
    assert_eq!(run_with(&lab, "u2.jar", "capture").expect(0, &[]).stdout, "./screen-1.xml\n./screen-1.png\n");
}

#[test]
fn the_status_bar_passes_neither_for_an_apps_elements_nor_for_a_tasks_result() {
    let lab = lab_with_jar();
    lab.write("tasks.toml", "[[task]]\nname = 'a'\ninstruction = 'Do it'\ncheck.screen = 'Battery'");
    let run = run_with(&lab, "u2.jar", "run a --tasks tasks.toml --phone adb --yes --json --policy noop");
    assert_eq!(run.expect(0, &[]).json()["success"], false);

    lab.phones[0].inject(Trouble::HiddenTree);
    assert_eq!(run_with(&lab, "u2.jar", "capture").expect(0, &["hides its elements"]).stdout, "./screen-1.png\n");
}

#[test]
fn a_server_that_does_not_start_is_reported_once_and_the_plain_dump_is_used() {
    let lab = lab_with_jar();
    lab.write("damaged.jar", "<html>");
    let run = run_with(&lab, "damaged.jar", "run settings.brightness --phone adb --yes --policy expert --json");
    assert_eq!((run.stderr.matches("server failed").count(), &run.json()["success"]), (1, &true.into()));
    assert!(matches!(counts(&lab), [1, 0, (1..)]));

    lab.phones[0].inject(Trouble::OtherClient);
    run_with(&lab, "u2.jar", "capture").expect(0, &["already registered", "Appium"]);
    run_with(&lab, "no.jar", "capture").expect(1, &["TAPWRIGHT_UIAUTOMATOR2 is \"no.jar\""]);
}

#[test]
fn a_server_that_ends_in_the_middle_of_a_run_is_started_again() {
    let lab = Arc::new(lab_with_jar());
    let (phone, mut replies) = (lab.clone(), [BACK, "finish()"].into_iter());
    let model = Mock::model(move |_| {
        let port = phone.adb(&["forward", "tcp:0", "tcp:9008"]);
        let mut server = TcpStream::connect(format!("127.0.0.1:{port}")).unwrap();
        server.write_all(b"GET /stop HTTP/1.0\r\n\r\n").unwrap();
        wait_until(|| takes_plain_dumps(&phone));
        replies.next().unwrap().to_owned()
    });
    assert_eq!(run_with(&lab, "u2.jar", &(model.playing() + " --yes")).expect(0, &[]).stderr, "");
    assert_eq!(model.requests().iter().filter(|request| request.body.contains("Battery 100")).count(), 2);
}

#[test]
fn the_server_ends_even_if_the_program_is_killed() {
    let (lab, model) = (lab_with_jar(), Mock::saying(&[BACK]));
    let mut child = lab.command(&model.playing()).env("TAPWRIGHT_UIAUTOMATOR2", "u2.jar").spawn().unwrap();
    wait_until(|| model.requests().iter().any(|request| request.body.contains("Battery 100")));
    assert!(!takes_plain_dumps(&lab) && signal("KILL", child.id()));
    child.wait().unwrap();
    wait_until(|| takes_plain_dumps(&lab));
}

#[test]
fn a_task_may_run_uiautomator_itself() {
    let lab = lab_with_jar();
    let check = "check.shell = 'uiautomator dump /sdcard/d.xml && grep -q com.android.settings /sdcard/d.xml'";
    lab.write("tasks.toml", format!("[[task]]\nname = 'a'\ninstruction = 'Open Settings'\n{check}"));
    let model = Mock::saying(&[r#"do(action="Launch", app="Settings")"#]);
    let line = format!("run a --tasks tasks.toml --phone adb --yes --json --policy {}", model.name());
    assert_eq!(run_with(&lab, "u2.jar", &line).expect(0, &[]).json()["success"], true);
}

#[test]
fn a_physical_phone_gets_no_open_port_unless_the_user_asks() {
    let lab = lab_with_jar();
    lab.adb(&["push", lab.path("u2.jar").to_str().unwrap(), "/data/local/tmp/u2.jar"]);
    let doctor = |choice| run_with(&lab, choice, "doctor").expect(0, &[]).stdout;
    assert!(doctor("").contains("is read through uiautomator2's server, and a look takes"));
    assert!(matches!(counts(&lab), [1, (1..), 0]));

    lab.phones[0].inject(Trouble::Physical);
    assert!(doctor("").contains("set TAPWRIGHT_UIAUTOMATOR2=on"));
    assert!(matches!(counts(&lab), [0, 0, (1..)]));
    assert!(doctor("on").contains("is read through uiautomator2's server"));
}

#[test]
#[ignore = "needs UIAUTOMATOR2_PYTHON, a Python that has uiautomator2"]
fn we_agree_with_uiautomator2() {
    let (lab, python) = (Lab::new(1), env::var("UIAUTOMATOR2_PYTHON").unwrap());
    let path = env::split_paths(&env::var_os("PATH").unwrap()).collect::<Vec<_>>();
    let path = env::join_paths(Path::new(&python).parent().map(Path::to_owned).into_iter().chain(path)).unwrap();

    // The jar is found in the package.
    let mut doctor = lab.command("doctor");
    doctor.env("PATH", &path).env_remove("TAPWRIGHT_UIAUTOMATOR2");
    let report = finish(doctor.spawn().unwrap(), b"").expect(0, &[]).stdout;
    assert!(report.contains("is read through uiautomator2's server"), "{report}");

    let mut client = Command::new(&python);
    client.arg(repository().join("tests/uiautomator2/client.py")).arg(lab.serial(0));
    lab.inside(client.arg(env!("CARGO_BIN_EXE_tapwright")).current_dir(lab.path("")));
    let output = client.env_remove("TAPWRIGHT_UIAUTOMATOR2").stdin(Stdio::null()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}
