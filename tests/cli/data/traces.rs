//! Trace folders as MobileRL's and Android-Lab's recorders leave them.

use serde_json::{Value, json};
use tapwright_agent::Screenshot;
use tapwright_screen::Size;

use super::using::QUICK;
use super::{Desk, calls};

const XML: &str = r#"<?xml version='1.0' encoding='UTF-8' standalone='yes' ?><hierarchy rotation="0">
<node class="android.widget.FrameLayout" package="com.android.settings" bounds="[0,0][1440,3120]">
<node class="android.widget.TextView" text="Wi-Fi" clickable="true" bounds="[0,700][1440,950]"/>
</node></hierarchy>"#;

/// The lines of a trace with these replies and actions, whose files are written into `folder`.
pub fn record(desk: &Desk, folder: &str, steps: &[(&str, Value)]) -> Vec<Value> {
    let picture = Screenshot::from_rgb(Size { width: 36, height: 78 }, vec![200; 3 * 36 * 78]).unwrap().to_png();
    let line = |(index, (reply, action)): (usize, &(&str, Value))| {
        let image = format!("Screen/screenshot-{index}-1715342400.25-before.png");
        desk.write(&format!("{folder}/xml/{index}.xml"), XML);
        desk.write(&format!("{folder}/{image}"), &picture);
        json!({
            "trace_id": "setting_1", "index": index, "prompt": "** XML **", "target": "Turn on Wi-Fi",
            "image": format!("./logs/evaluation/elsewhere/{image}"), "xml": format!("D:\\logs\\elsewhere\\xml\\{index}.xml"),
            "ac_xml": null, "current_activity": "com.android.settings", "window": [1440, 3120],
            "parsed_action": action, "current_response": reply,
        })
    };
    steps.iter().enumerate().map(line).collect()
}

pub fn save(desk: &Desk, folder: &str, lines: &[Value]) {
    desk.write(
        &format!("{folder}/traces/trace.jsonl"),
        String::from_iter(lines.iter().map(|line| format!("{line}\n"))),
    );
}

fn did(action: &str, kwargs: Value) -> Value {
    json!({"operation": "do", "action": action, "kwargs": kwargs})
}

pub fn mobilerl(desk: &Desk, folder: &str) -> Vec<Value> {
    let reply = |thought: &str, call: &str| format!("<think>\n{thought}\n</think>\n<answer>\n{call}\n</answer>");
    let launch = reply("Settings has it.", r#"do(action="Launch", app="Settings")"#);
    let tap = reply("The row is there.", r#"do(action="Tap", element=[0,224,999,304])"#);
    let steps = [
        (&*launch, did("Launch", json!({"package": "com.android.settings"}))),
        (&tap, did("Tap", json!({"element": [0, 224, 999, 304], "relative_element": [0.0, 699.579, 1440.0, 949.429]}))),
        ("gibberish", Value::Null),
        ("", did("SwipePrecise", json!({"start": [500, 800], "end": [500, 200]}))),
        ("", json!({"operation": "do", "action": "Press Back"})),
        ("", json!({"operation": "finish", "action": "finish", "kwargs": {"message": 42}})),
    ];
    record(desk, folder, &steps)
}

#[test]
fn mobilerl_s_traces_keep_their_reasoning_and_name_elements_in_pixels() {
    let desk = Desk::new();
    let mut lines = mobilerl(&desk, "logs/run/setting_1_17_ab");
    lines[0]["current_app"] = "settings".into();
    lines[2].as_object_mut().unwrap().remove("parsed_action");
    (lines[2]["error_message"], lines[3]["xml"]) = ("invalid syntax".into(), "ERROR".into());
    save(&desk, "logs/run/setting_1_17_ab", &lines);
    let counts = desk.run("data import logs --from mobilerl --out set --json").expect(0, &[]).json();
    assert_eq!(counts, json!({"episodes": 1, "steps": 5, "present": 0, "damaged": 0}));

    let episode = desk.episode("set/setting_1_17_ab.zip");
    let expected = [
        r#"{"name":"Launch","app":"Settings"}"#,
        r#"{"name":"Tap","element":[0,700,1440,950]}"#,
        r#"{"name":"Swipe Between","start":[500,800,500,800],"end":[500,200,500,200]}"#,
        r#"{"name":"Back"}"#,
        r#"{"name":"Finish","message":"42"}"#,
    ];
    assert_eq!(calls(&episode), expected);
    assert_eq!(episode.steps[1].decision.reply, lines[1]["current_response"]);
    let (first, third) = (&episode.steps[0].observation, &episode.steps[2].observation);
    assert_eq!((first.app.as_deref(), third.has_dump(), episode.success), (Some("settings"), false, None));

    // As PowerShell would save it.
    let text =
        String::from_utf8(desk.read("logs/run/setting_1_17_ab/traces/trace.jsonl")).unwrap().replace('\n', "\r\n\r\n");
    let utf16 = Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes));
    desk.write("logs/run/setting_1_17_ab/traces/trace.jsonl", utf16);
    desk.run("data import logs/run/setting_1_17_ab/traces/trace.jsonl --from mobilerl --out same").expect(0, &[]);
    assert!(desk.episodes("same") == desk.episodes("set"));
}

#[test]
fn an_episode_that_two_inputs_hold_is_counted_once() {
    let desk = Desk::new();
    for folder in ["logs/a/setting_1", "logs/b/setting_1"] {
        save(&desk, folder, &mobilerl(&desk, folder));
    }
    for present in [0, 1] {
        let counts = desk.run("data import logs --from mobilerl --out set --json").expect(0, &[]).json();
        assert_eq!((&counts["episodes"], &counts["present"]), (&1.into(), &present.into()));
        assert_eq!(counts["steps"], desk.episode("set/setting_1.zip").steps.len());
    }
}

#[test]
fn android_lab_s_traces_have_pixels_points_and_a_second_source_of_trees() {
    let desk = Desk::new();
    let steps = [
        ("do(action=\"Tap\", element=[0,700,1440,950])", did("Tap", json!({"element": [0, 700, 1440, 950]}))),
        ("Thought: Hold it.\nAction: long_press(3)", did("Long Press", json!({"element": [100, 800]}))),
        ("", did("Swipe", json!({"element": null, "direction": "up", "dist": "long"}))),
        ("", did("Launch", json!({"app_name": "Clock"}))),
        ("", did("Call_API", json!({"instruction": "Sum up", "response": "Settings"}))),
        ("", did("Wait", json!({"interval": 5}))),
    ];
    let mut lines = record(&desk, "logs/setting_1", &steps);
    (lines[1]["ac_xml"], lines[1]["xml"], lines[1]["image"]) = ("/logs/xml/1.xml".into(), Value::Null, Value::Null);
    std::fs::rename(desk.path("logs/setting_1/xml/1.xml"), desk.path("logs/setting_1/xml/ac_1.xml")).unwrap();
    save(&desk, "logs/setting_1", &lines);
    desk.run("data import logs --from androidlab --out set").expect(0, &[]);
    let expected = [
        r#"{"name":"Tap","element":[0,700,1440,950]}"#,
        r#"{"name":"Long Press","element":[0,700,1440,950]}"#,
        r#"{"name":"Swipe","direction":"up","dist":"long"}"#,
        r#"{"name":"Launch","app":"Clock"}"#,
        r#"{"name":"Wait"}"#,
    ];
    assert_eq!(calls(&desk.episode("set/setting_1.zip")), expected);
    assert!(desk.episode("set/setting_1.zip").steps[1].decision.reply.starts_with("<think>\nThought: Hold it.\n"));
    desk.run("data check set").expect(0, &["no verdict and no Finish"]);
    desk.run("data import logs --from androidcontrol --out other").expect(1, &["--from androidlab"]);
}

#[test]
fn a_trace_is_kept_up_to_its_damage_and_two_of_one_name_are_both_kept() {
    let desk = Desk::new();
    for folder in ["logs/a/task", "logs/b/task", "logs/c/task"] {
        save(&desk, folder, &mobilerl(&desk, folder));
    }
    let text = desk.read("logs/a/task/traces/trace.jsonl");
    desk.write("logs/a/task/traces/trace.jsonl", &text[..text.len() - 20]);
    desk.write("logs/b/task/xml/1.xml", "ERROR: could not get idle state.");
    desk.write("logs/d/task/traces/trace.jsonl", "");
    let words =
        ["a/task/traces/trace.jsonl, line 6: EOF", "line 2: ", "1.xml", "the 1 step(s) before it are kept", "no step"];
    let counts = desk.run("data import logs --from mobilerl --out set --json").expect(0, &words).json();
    assert_eq!(
        (counts, desk.episodes("set").len()),
        (json!({"episodes": 3, "steps": 10, "present": 0, "damaged": 3}), 3)
    );

    // Once it is mended, the whole trace takes the place of its beginning.
    desk.write("logs/b/task/xml/1.xml", XML.replace("Wi-Fi", "WLAN"));
    desk.run("data import logs --from mobilerl --out set").expect(0, &[]);
    assert_eq!(desk.run("data stats set --json").json()["lengths"], json!({"4": 1, "5": 2}));
}

#[test]
fn a_trace_that_never_finished_is_scored_and_neither_trained_on_nor_exported() {
    let desk = Desk::new();
    save(&desk, "logs/stopped", &mobilerl(&desk, "logs/stopped")[..2]);
    save(&desk, "logs/cut", &mobilerl(&desk, "logs/cut"));
    desk.write("logs/cut/xml/4.xml", "ERROR");
    desk.run("data import logs --from mobilerl --out set").expect(0, &[]);
    assert_eq!(desk.run("data stats set --json").json()["verdicts"], json!({"unfinished": 2}));
    assert_eq!(desk.run("eval --data set --policy noop --json").expect(0, &[]).json()["steps"], 5);
    desk.run("data export set --to llamafactory --out lf")
        .expect(1, &["2 that never reached Finish", "no step is left"]);
    desk.run(&format!("{QUICK} --data set --out no")).expect(1, &["never reached Finish"]);

    save(&desk, "logs/whole", &mobilerl(&desk, "logs/whole"));
    desk.run("data import logs --from mobilerl --out set").expect(0, &[]);
    let exported = desk.run("data export set --to llamafactory --out lf --json").expect(0, &[]).json();
    assert_eq!((&exported["datasets"], &exported["unfinished"]), (&json!({"set": 5}), &json!(2)));
    desk.run(&format!("{QUICK} --data set --out run")).expect(0, &["are left out: 2 of 3"]);
}

#[test]
fn a_trace_that_has_grown_is_there_once_and_whole() {
    let desk = Desk::new();
    let import = |folder: &str, lines: usize, set: &str| {
        save(&desk, &format!("{folder}/task"), &mobilerl(&desk, &format!("{folder}/task"))[..lines]);
        desk.run(&format!("data import {folder} --from mobilerl --out {set}")).expect(0, &[]);
        desk.episodes(set)
    };
    let (beginning, whole) = (import("logs", 2, "beginning"), import("logs", 6, "whole"));
    // In its place, as a later copy, with the journal lost, and with an earlier copy coming last.
    for (set, imports) in [
        ("a", [("logs", 1), ("logs", 4), ("logs", 6)]),
        ("b", [("monday", 2), ("tuesday", 4), ("friday", 6)]),
        ("c", [("logs", 2), ("logs", 6), ("logs", 6)]),
        ("d", [("friday", 6), ("monday", 2), ("friday", 4)]),
    ] {
        for (folder, lines) in imports {
            assert_eq!(import(folder, lines, set).len(), 1, "{set}");
            drop(std::fs::remove_file(desk.path("c/.imports.jsonl")));
        }
        assert!(desk.episodes(set) == whole, "{set}");
    }

    // The first release left both.
    desk.write("twice/task.zip", &beginning[0].1);
    desk.write("twice/task-2.zip", &whole[0].1);
    assert!(import("logs", 6, "twice") == [("task-2.zip".to_owned(), whole[0].1.clone())]);

    // Another attempt in the same place is no longer reading of the first.
    let mut other = mobilerl(&desk, "logs/task").split_off(3);
    other.iter_mut().enumerate().for_each(|(index, line)| line["index"] = index.into());
    save(&desk, "logs/task", &other);
    desk.run("data import logs --from mobilerl --out beginning").expect(0, &[]);
    assert_eq!(desk.run("data stats beginning --json").json()["lengths"], json!({"2": 1, "3": 1}));
}

#[test]
fn a_trace_that_has_lost_a_line_is_cut_there() {
    let desk = Desk::new();
    let mut lines = mobilerl(&desk, "logs/a");
    lines.remove(1);
    save(&desk, "logs/a", &lines);
    let import = desk.run("data import logs --from mobilerl --out set --json").expect(0, &["step 1 is missing"]);
    assert_eq!(import.json(), json!({"episodes": 1, "steps": 1, "present": 0, "damaged": 1}));
}

#[test]
fn screenshots_that_arrive_later_are_taken_in_and_then_kept() {
    let desk = Desk::new();
    save(&desk, "logs/a", &mobilerl(&desk, "logs/a"));
    let has_screenshots_after = |from: &str, to: &str| {
        std::fs::rename(desk.path(from), desk.path(to)).unwrap();
        desk.run("data import logs --from mobilerl --out set").expect(0, &[]);
        assert!(!desk.path("set/a-2.zip").exists());
        desk.episode("set/a.zip").steps.iter().all(|step| step.observation.screenshot.is_some())
    };
    assert!(!has_screenshots_after("logs/a/Screen", "aside"));
    assert!(has_screenshots_after("aside", "logs/a/Screen"));
    assert!(has_screenshots_after("logs/a/Screen", "aside"));
}
