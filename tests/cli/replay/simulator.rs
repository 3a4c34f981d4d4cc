//! Replays on the simulator, and what they leave for CI.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::{Value, json};
use tapwright_agent::Screenshot;
use tempfile::TempDir;

use crate::support::{Run, command, finish, json_of, repository, tapwright_in};

const PANTRY: &str = r#"name = "Pantry"
rearrange = false

[[settings]]
name = "Stock"
items = [
  { name = "Expiry reminders" },
  { name = "Units", options = ["Metric", "Imperial"] },
  { name = "Household name", examples = ["Flat 4", "The cabin"] },
]
"#;

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// With an episode that sets the units, as `units.zip`.
    fn with_pantry() -> Self {
        let folder = Self::new();
        folder.write("pantry.toml", PANTRY);
        folder
            .run("run 'set the units to imperial' --apps pantry.toml --policy expert --seed 1 --out units.zip")
            .expect(0, &[]);
        folder
    }

    fn run(&self, line: &str) -> Run {
        let words = shlex::split(line).unwrap();
        tapwright_in(self.0.path(), &Vec::from_iter(words.iter().map(String::as_str)), b"")
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }
}

#[test]
fn the_experts_episodes_replay_on_other_phones_and_none_passes_without_what_it_needs() {
    let scores = json_of(&["bench", "replay", "--episodes", "16", "--json"]);
    let count = |trial: &str, what: &str| scores["trials"][trial][what].as_u64().unwrap();
    assert_eq!(count("varied", "episodes"), 80);
    assert!(count("varied", "repeated") >= 76, "{:#}", scores["misses"]);
    assert!(count("reworded", "relabelled") > 0, "{scores:#}");
    for trial in ["varied", "reworded"] {
        assert_eq!(count(trial, "false_passes"), 0, "{:#}", scores["misses"]);
    }
    for trial in ["no_app", "no_record", "no_feature", "no_control", "other_label"] {
        assert!(count(trial, "episodes") >= 5, "{trial}");
        assert_eq!(count(trial, "passed"), 0, "{:#}", scores["misses"]);
    }
}

#[test]
fn what_run_eval_and_earlier_releases_saved_is_replayed() {
    let folder = Folder::new();
    folder.run("eval --template contacts.add --episodes 2 --policy expert --out all/eval").expect(0, &[]);
    folder.run("run 'Turn on Wi-Fi' --out all/nano.zip").expect(0, &[]);
    folder.run("run 'look at the settings' --policy rules --seed 41 --out all/no-task.zip").expect(0, &["unscored"]);
    for name in ["1/played", "1/checkpoint", "2/evaluated", "2/explained"] {
        let stored = fs::read(repository().join(format!("tests/stored/{name}.zip"))).unwrap();
        folder.write(&format!("all/{}.zip", &name[2..]), stored);
    }
    for flags in ["", "--variant 5"] {
        let report =
            folder.run(&format!("replay all --json {flags}")).expect(0, &["checkpoint.zip is no episode"]).json();
        let episodes = report["episodes"].as_array().unwrap();
        assert_eq!((&report["passed"], episodes.len()), (&7.into(), 7));
        assert_eq!(episodes.iter().filter(|episode| episode["checked"] == true).count(), 4, "{report:#}");
    }
    folder.run("replay all/no-task.zip --seed 3 --phone adb:all").expect(2, &["are for --phone sim"]);
    let failed = folder.run("replay all/evaluated.zip").expect(0, &[]).stdout;
    assert!(failed.contains("the recording itself did not fulfil its task"), "{failed}");
}

#[test]
fn each_episode_of_a_coding_agents_session_starts_where_the_last_has_left_off() {
    let folder = Folder::new();
    let mut server = command(folder.0.path(), &["mcp", "--out", "set", "--seed", "7"]).spawn().unwrap();
    let mut answers = BufReader::new(server.stdout.as_mut().unwrap()).lines();
    let mut request = |method: &str, params: Value| {
        let request = json!({ "jsonrpc": "2.0", "id": params.to_string(), "method": method, "params": params });
        writeln!(server.stdin.as_mut().unwrap(), "{request}").unwrap();
        answers.next().unwrap().unwrap();
    };
    let client = json!({ "name": "test", "version": "1" });
    request("initialize", json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client }));
    for app in ["Clock", "Notes", "Settings"] {
        request("tools/call", json!({ "name": "launch", "arguments": { "app": app } }));
        request("tools/call", json!({ "name": "finish", "arguments": { "task": format!("Open {app}") } }));
    }
    finish(server, b"").expect(0, &[]);
    assert_eq!(folder.run("replay set --variant 2 --json").expect(0, &[]).json()["passed"], 3);
    fs::remove_file(folder.0.path().join("set/0001.zip")).unwrap();
    assert!(folder.run("replay set/0003.zip").expect(1, &[]).stdout.contains("keep the earlier episodes"));
}

#[test]
fn a_failure_gives_the_step_the_difference_a_screenshot_and_a_junit_report() {
    let folder = Folder::with_pantry();
    folder.write("pantry.toml", PANTRY.replace("  { name = \"Units\", options = [\"Metric\", \"Imperial\"] },\n", ""));
    folder.run("run 'Turn on Wi-Fi' --policy expert --out 'a <&> \u{1}.zip'").expect(0, &[]);
    folder.write("cut.zip", &folder.read("units.zip")[..500]);
    let run = folder.run("replay . --apps pantry.toml --junit ci/report.xml").expect(1, &["2 of 3"]);
    for words in ["FAIL  ./units.zip", "tap \"Units Metric\": it is not on the page", "- click \"Units Metric\""] {
        assert!(run.stdout.contains(words), "no {words} in:\n{}", run.stdout);
    }
    let screenshot = run.stdout.lines().find_map(|line| line.trim().strip_prefix("Screenshot: ")).unwrap();
    assert_eq!(Screenshot::decode(&folder.read(screenshot)).unwrap().size().height, 1280);

    let xml = String::from_utf8(folder.read("ci/report.xml")).unwrap();
    let report = roxmltree::Document::parse(&xml).unwrap();
    let all = |tag: &'static str| Vec::from_iter(report.descendants().filter(|node| node.has_tag_name(tag)));
    let totals = ["tests", "failures", "errors"].map(|name| all("testsuite")[0].attribute(name).unwrap());
    assert_eq!(totals, ["3", "1", "1"]);
    assert_eq!(all("testcase")[0].attribute("name"), Some("./a <&>  .zip"));
    assert!(all("error")[0].attribute("message").unwrap().contains("cut off"));
    assert!(all("failure")[0].attribute("message").unwrap().starts_with("Step "));
    assert!(all("system-out")[2].text().unwrap().ends_with(&format!("[[ATTACHMENT|{screenshot}]]")));

    // Its own report is replaced, and no other file is.
    folder.run("replay units.zip --junit ci/report.xml").expect(0, &[]);
    assert!(String::from_utf8(folder.read("ci/report.xml")).unwrap().contains(r#"tests="1" failures="0""#));
    folder.run("replay units.zip --junit pantry.toml").expect(1, &["pantry.toml exists"]);
    folder.write(screenshot, "mine");
    let mut closed = command(folder.0.path(), &["replay", "units.zip", "--apps", "pantry.toml"]);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert_eq!(closed.stdout(writer).stderr(Stdio::null()).status().unwrap().code(), Some(1));
    assert_eq!(folder.read(screenshot), b"mine");
}

#[test]
fn a_changed_label_is_taken_and_reported_only_when_nano_is_sure() {
    let folder = Folder::with_pantry();
    let with_label = |label: &str, option: &str| -> Value {
        folder.write("pantry.toml", PANTRY.replace("Units", label).replace("Metric", option));
        folder.run("replay units.zip --apps pantry.toml --json").json()["episodes"][0].take()
    };
    let renamed = with_label("Measurement units", "Metric");
    assert_eq!(renamed["passed"], true, "{renamed:#}");
    let note = renamed["notes"][0]["text"].as_str().unwrap();
    assert!(note.starts_with(r#""Units Metric" is gone, and "Measurement units Metric" was taken"#), "{note}");
    for (other, option) in [("Delivery van", "Blue"), ("No units", "Metric")] {
        assert_eq!(with_label(other, option)["failure"]["action"], r#"tap "Units Metric""#, "{other}");
    }
}

#[test]
fn bad_input_is_named() {
    let folder = Folder::new();
    folder.run("replay .").expect(1, &["has no episode in it"]);
    folder.run("replay x.zip --ignore '('").expect(2, &["--ignore takes a regular expression"]);
    folder.run("replay x.zip --ignore '.*'").expect(2, &["matches empty text"]);
    assert!(folder.run("replay x.zip").expect(1, &[]).stdout.contains("cannot read the file"));
    folder.write("shop.zip", fs::read(repository().join("tests/stored/1/imported.zip")).unwrap());
    assert!(folder.run("replay shop.zip").expect(1, &[]).stdout.contains("name that phone with --phone"));
}

#[test]
fn an_app_under_another_file_name_does_not_pass_as_the_stored_copy() {
    let folder = Folder::with_pantry();
    folder.write("pantry-v2.toml", PANTRY.replace("Units", "Scales"));
    let output = folder.run("replay units.zip --apps pantry-v2.toml").expect(1, &[]).stdout;
    assert!(output.contains("no version of the recorded app pantry"), "{output}");
}

#[test]
fn an_error_leaves_no_earlier_report() {
    let folder = Folder::with_pantry();
    folder.run("replay units.zip --junit report.xml").expect(0, &[]);
    fs::remove_file(folder.0.path().join("units.zip")).unwrap();
    folder.run("replay . --junit report.xml").expect(1, &["no episode"]);
    assert!(!folder.0.path().join("report.xml").exists());
}

#[test]
fn a_recording_that_was_broken_off_says_so() {
    let folder = Folder::with_pantry();
    let mut episode = tapwright_data::read_episode(&fs::read(folder.0.path().join("units.zip")).unwrap()).unwrap();
    episode.end = episode.steps.split_off(2).remove(0).observation;
    (episode.success, episode.ended) = (None, None);
    fs::write(folder.0.path().join("begun.zip"), tapwright_data::write_episode(&episode)).unwrap();
    let output = folder.run("replay begun.zip").expect(0, &[]).stdout;
    assert!(output.contains("stops before its task was finished"), "{output}");
}
