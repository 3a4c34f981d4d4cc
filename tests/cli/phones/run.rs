//! `run`, `prune --phone` and `capture` on one phone.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use tapwright_agent::{Episode, Screenshot};
use tapwright_data::read_episode;
use tapwright_screen::Dump;

use super::lab::{Lab, interrupt};
use super::model::Mock;

const SETTINGS: &str = r#"do(action="Launch", app="settings")"#;
const HOME: &str = r#"do(action="Home")"#;

fn front(lab: &Lab) -> String {
    lab.shell("dumpsys window | grep mCurrentFocus")
}

fn episode(lab: &Lab, name: &str) -> Episode {
    read_episode(&fs::read(lab.path(name)).unwrap()).unwrap()
}

#[test]
fn episodes_over_adb_are_those_in_process() {
    let lab = Lab::new(3);
    for (flags, count) in
        [("--policy expert --split instance", 105), ("--policy random --split app --max-steps 25", 14)]
    {
        let [here, there] = ["sim", "adb:all"].map(|phones| {
            lab.run(&format!("eval {flags} --episodes {count} --json --pool {phones}")).expect(0, &[]).stdout
        });
        assert_eq!(here, there);
    }
    for task in ["notes.add", "settings.brightness", "notes.ask_text"] {
        let [here, there] = ["sim".to_owned(), format!("adb:{}", lab.serial(1))].map(|phone| {
            lab.run(&format!("run {task} --policy expert -y --phone {phone} --out e.zip --overwrite")).expect(0, &[]);
            let Episode { instruction, apps, steps, success, .. } = episode(&lab, "e.zip");
            let seen = |it: tapwright_agent::Observation| (it.dump.xml().to_owned(), it.dump.screen(), it.app);
            (
                instruction,
                apps,
                success,
                Vec::from_iter(steps.into_iter().map(|it| (seen(it.observation), it.decision))),
            )
        });
        assert!(here == there && here.2 == Some(true), "{task}");
    }
}

#[test]
fn sim_serve_prints_addresses_that_adb_connects_to() {
    let lab = Lab::new(0);
    let mut server = lab.command("sim serve --adb-port 0 --count 2").spawn().unwrap();
    let lines = BufReader::new(server.stdout.take().unwrap()).lines().take(2);
    let addresses: Vec<String> = lines.map(Result::unwrap).collect();
    addresses.iter().for_each(|address| assert!(lab.adb(&["connect", address]).starts_with("connected")));

    lab.run("prune --phone").expect(1, &["there are 2 phones", &addresses[0], &addresses[1]]);
    let chosen = lab.command("prune --phone -f compact").env("ANDROID_SERIAL", &addresses[1]).output().unwrap();
    assert!(String::from_utf8(chosen.stdout).unwrap().contains("click"));
    let port = addresses[0].rsplit(':').next().unwrap();
    lab.run(&format!("sim serve --adb-port {port}")).expect(1, &["cannot listen on port", port]);
    interrupt(server).expect(0, &[]);
}

#[test]
fn capture_saves_what_prune_reads_and_replaces_nothing() {
    let lab = Lab::new(1);
    assert_eq!(lab.run("capture").expect(0, &[]).stdout, "./screen-1.xml\n./screen-1.png\n");
    assert!(lab.run("capture").stdout.contains("screen-2.png"));
    lab.run("capture --out screen-1.xml").expect(1, &["screen-1.xml exists"]);

    let picture = Screenshot::decode(&fs::read(lab.path("screen-1.png")).unwrap()).unwrap().size();
    let saved = lab.run(&format!("prune screen-1.xml -f compact --screen {}x{}", picture.width, picture.height));
    assert_eq!(saved.stdout, lab.run("prune --phone adb -f compact").expect(0, &[]).stdout);
    assert!(Dump::from_bytes(&fs::read(lab.path("screen-1.xml")).unwrap()).unwrap().elements().len() > 5);
}

#[test]
fn nothing_is_done_without_consent_and_the_steps_so_far_are_saved() {
    let lab = Lab::new(1);
    lab.run(&Mock::saying(&[SETTINGS]).playing()).expect(1, &["Do it?", "--yes"]);
    assert!(front(&lab).contains("launcher"));

    let model = Mock::saying(&[SETTINGS, HOME]);
    lab.answering(&(model.playing() + " --out e.zip"), "\nwhat\nY\r\nn\n").expect(1, &["stopped as you asked"]);
    assert!(front(&lab).contains("com.android.settings"));
    assert_eq!(episode(&lab, "e.zip").steps.len(), 1);

    lab.answering(&Mock::saying(&[HOME, SETTINGS, HOME]).playing(), "a\n").expect(0, &[]);
    assert!(front(&lab).contains("launcher"));
}

#[test]
fn the_model_can_hand_over_and_ask_for_consent_even_with_yes() {
    let lab = Lab::new(1);
    let log_in = r#"do(action="Take_over", message="Please log in")"#;
    let alone = lab.run(&(Mock::saying(&[log_in, SETTINGS]).playing() + " --yes --json"));
    assert_eq!(alone.expect(1, &["Please log in", "nobody is there"]).json()["ended"], "gave_up");
    assert!(front(&lab).contains("launcher"));
    lab.answering(&(Mock::saying(&[log_in, SETTINGS]).playing() + " --yes"), "\n").expect(0, &["Please log in"]);
    assert!(front(&lab).contains("com.android.settings"));

    let pay = Mock::saying(&[r#"do(action="Tap", element=[500,300], message="This pays $5")"#]);
    let run = lab.answering(&(pay.playing() + " --yes --json"), "n\n").expect(1, &["This pays $5"]);
    assert_eq!(run.json()["steps"], serde_json::json!([]));
}

/// Python gives the program a terminal, and passes our input on to it.
#[test]
fn what_was_typed_before_a_question_does_not_answer_it() {
    let (lab, model) = (Lab::new(1), Mock::saying(&[r#"do(action="Tap", element=[500,300], message="Pay?")"#]));
    let mut terminal = Command::new("python3");
    terminal.args(["-c", "import pty, sys; pty.spawn(sys.argv[1:])", env!("CARGO_BIN_EXE_tapwright")]);
    terminal.args(["run", "Do it", "--phone", "adb", "--policy", &model.name()]);
    let mut child = lab.inside(&mut terminal).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut keys, screen) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    keys.write_all(b"y\n").unwrap();
    let mut lines = BufReader::new(screen).lines().map(Result::unwrap);
    assert!(lines.any(|line| line.contains("Pay?")));
    keys.write_all(b"n\n").unwrap();
    assert!(lines.any(|line| line.contains("stopped as you asked")));
    child.wait().unwrap();
}

#[test]
fn a_cycle_of_actions_stops_the_run() {
    let (lab, mut replies) = (Lab::new(1), [SETTINGS, HOME].into_iter().cycle());
    let model = Mock::model(move |_| replies.next().unwrap().to_owned());
    let report = lab.run(&(model.playing() + " --yes --json")).expect(1, &["stopped in a loop"]).json();
    assert_eq!((&report["ended"], report["steps"].as_array().unwrap().len()), (&"loop".into(), 6));
}

#[test]
fn the_simulator_ends_episodes_by_the_same_rules() {
    let lab = Lab::new(0);
    let give_up = r#"do(action="Take_over", message="I cannot")"#;
    for (reply, code, ended, steps) in [(HOME, 0, "loop", 3), (give_up, 0, "gave_up", 1), ("Hm.", 1, "unreadable", 2)] {
        let model = Mock::model(move |_| reply.to_owned());
        let report = lab.run(&format!("run contacts.add --json --policy {}", model.name())).expect(code, &[]).json();
        assert_eq!((&report["ended"], &report["success"]), (&ended.into(), &false.into()));
        assert_eq!(report["steps"].as_array().unwrap().len(), steps, "{ended}");
    }
}

#[test]
fn an_action_that_does_nothing_is_marked_alike_in_process_and_over_adb() {
    let lab = Lab::new(1);
    for phone in ["sim", "adb"] {
        let model =
            Mock::saying(&[r#"do(action="Launch", app="Plants")"#, r#"do(action="Type", text="fern")"#, SETTINGS]);
        let run = lab.run(&format!("run x --yes --json --phone {phone} --policy {}", model.name()));
        let report = run.expect(0, &["warning: no app is called"]).json();
        let why = |step: usize| report["steps"][step]["no_effect"].as_str();
        assert!(why(0).unwrap().starts_with("no app is called \"Plants\""), "{phone}");
        assert_eq!([why(1), why(2)], [Some(tapwright_agent::no_effect::NO_FOCUS), None], "{phone}");
    }
}

#[test]
fn an_unknown_app_opens_nothing() {
    let lab = Lab::new(1);
    let model = Mock::saying(&[r#"do(action="Launch", app="Setting; input keyevent 3")"#]);
    lab.run(&(model.playing() + " --yes")).expect(0, &["no app is called \"Setting; input keyevent 3\""]);
    assert!(front(&lab).contains("launcher"));
}
