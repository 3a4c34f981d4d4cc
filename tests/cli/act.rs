//! `tapwright act`, `tapwright pretrain` and `tapwright bench grounding`.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{command, json_of, repository, tapwright, tapwright_in};

const WATER_NOW: [i32; 4] = [40, 400, 520, 520];

fn text(path: &Path) -> &str {
    path.to_str().unwrap()
}

#[test]
fn json_has_the_reply_and_the_box_in_pixels() {
    let decision = json_of(&["act", "--dump", "clean.xml", "--task", "water the plants", "--json"]);
    assert_eq!(decision["action"], json!({"name": "Tap", "element": WATER_NOW, "point": [280, 460]}));
    assert_eq!(decision["label"], "Water now");
    let reply = decision["reply"].as_str().unwrap();
    assert!(reply.starts_with("<think>\n"), "{reply}");
    assert!(reply.ends_with("<answer>\ndo(action=\"Tap\", element=[37,208,481,271])\n</answer>"), "{reply}");
}

#[test]
fn it_reads_standard_input_and_a_screenshot_and_lists_alternatives() {
    let samples = repository().join("www/public/samples");
    let args = ["act", "--dump", "-", "--screenshot", "settings.png", "--task", "open the Wi-Fi settings"];
    let run = tapwright_in(&samples, &args, &fs::read(samples.join("settings.xml")).unwrap()).expect(0, &[]);
    let choices: Vec<&str> = run.stdout.lines().filter(|line| line.contains("%  ")).collect();
    assert_eq!(choices.len(), 5, "{}", run.stdout);
    assert!(choices[0].contains("Wi") && choices[0].contains("\"Tap\""), "{}", run.stdout);
    assert_eq!(run.stderr, "");
}

#[test]
fn bad_input_names_its_cause() {
    let act = |more: &[&str]| tapwright(&[&["act", "--dump", "clean.xml", "--task", "go"], more].concat());
    act(&["--screenshot", "clean.xml"]).expect(1, &["clean.xml", "PNG"]);
    act(&["--screenshot", "absent.png"]).expect(1, &["absent.png"]);
    act(&["--policy", "giant"]).expect(1, &["unknown policy giant"]);
    act(&["--policy", "."]).expect(1, &["is no checkpoint", "weights.safetensors"]);
    tapwright(&["act", "--dump", "clean.xml", "--task", " "]).expect(1, &["task is empty"]);
    tapwright(&["act", "--dump", "truncated-in-attribute.xml", "--task", "go"]).expect(1, &["truncated"]);
    tapwright(&["act", "--dump", "error-then-stale-dump.txt", "--task", "go"]).expect(0, &["warning", "idle state"]);
    tapwright(&["act", "--dump", "clean.xml"]).expect(2, &["--task"]);
}

#[test]
fn pretraining_gives_a_usable_checkpoint_and_the_same_one_on_any_number_of_cores() {
    let embedding = repository().join("crates/embedding/embedding.safetensors");
    let folder = TempDir::new().unwrap();
    let args = ["pretrain", "--embedding", text(&embedding), "--examples", "1500", "--out", "mine"];
    let weights = |threads: &str| {
        let mut command = command(folder.path(), &args);
        assert!(command.arg("--overwrite").env("RAYON_NUM_THREADS", threads).output().unwrap().status.success());
        fs::read(folder.path().join("mine/weights.safetensors")).unwrap()
    };
    assert!(weights("1") == weights("3"));
    tapwright_in(folder.path(), &args, b"").expect(1, &["already holds a checkpoint", "--overwrite"]);

    let mine = folder.path().join("mine");
    let decision =
        json_of(&["act", "--dump", "clean.xml", "--task", "tap Water now", "--json", "--policy", text(&mine)]);
    assert_eq!(decision["action"]["element"], json!(WATER_NOW));
}

#[test]
#[ignore = "downloads two sentence models and runs them on 55,000 words"]
fn an_embedding_built_from_nothing_knows_synonyms() {
    let folder = TempDir::new().unwrap();
    tapwright(&["pretrain", "--examples", "10000", "--out", text(folder.path())]).expect(0, &["Tuning"]);
    let args = ["act", "--dump", "clean.xml", "--task", "浇水", "--json", "--policy", text(folder.path())];
    assert_eq!(json_of(&args)["action"]["element"], json!(WATER_NOW));
}

#[test]
fn grounding_counts_hits_and_misses_by_kind() {
    let task =
        |kind, target: [i32; 4]| json!({"dump": "clean.xml", "task": "tap Water now", "kind": kind, "target": target});
    let folder = TempDir::new().unwrap();
    let tasks = folder.path().join("tasks.jsonl");
    fs::write(&tasks, format!("\u{feff}{}\r\n\r\n{}\r\n", task("fair", WATER_NOW), task("unfair", [0, 0, 9, 9])))
        .unwrap();
    let scores = json_of(&["bench", "grounding", text(&tasks), "--dumps", ".", "--json"]);
    assert_eq!(scores["kinds"], json!({"fair": {"tasks": 1, "right": 1}, "unfair": {"tasks": 1, "right": 0}}));
    assert_eq!(scores["misses"][0]["label"], "Water now");
}

#[test]
#[ignore = "needs ../shared"]
fn the_shipped_model_meets_its_goals_on_real_screens_from_shared() {
    let shared = repository().join("../shared");
    let (tasks, dumps) = (shared.join("grounding/tasks.jsonl"), shared.join("dumps"));
    let scores = json_of(&["bench", "grounding", text(&tasks), "--dumps", text(&dumps), "--json"]);
    let rate = |score: &Value| score["right"].as_f64().unwrap() / score["tasks"].as_f64().unwrap();
    assert!(rate(&scores["kinds"]["literal"]) >= 0.95, "{}", scores["kinds"]);
    assert!(rate(&scores) >= 0.75, "{}", scores["kinds"]);
}
