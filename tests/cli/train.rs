//! `tapwright train`.

use std::fs;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use serde_json::Value;
use tempfile::TempDir;

use crate::support::{Run, command, tapwright_in};

/// All three stages in a few seconds.
const TINY: &str = r#"
[tasks]
templates = ["contacts.favourite", "notes.open", "launcher.open", "settings.hotspot"]
episodes_per_template = 6
[run]
checkpoint_seconds = 0.2
validation_episodes = 3
[sft]
epochs = 3
batch = 8
rehearsal = 1
[reason]
epochs = 1
[rl]
iterations = 6
groups = 3
group_size = 6
draws_per_epoch = 1
max_steps = 8
rehearsal = 1
"#;

fn workshop() -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("tiny.toml"), TINY).unwrap();
    folder
}

/// `line` is the arguments after `train`.
fn train(folder: &TempDir, line: &str) -> Run {
    tapwright_in(folder.path(), &Vec::from_iter(["train"].into_iter().chain(line.split(' '))), b"")
}

fn start(folder: &TempDir, line: &str) -> Child {
    let mut command = command(folder.path(), &["train"]);
    command.args(line.split(' ')).env("RAYON_NUM_THREADS", "3").stdout(Stdio::null()).spawn().unwrap()
}

fn read(folder: &TempDir, file: &str) -> Vec<u8> {
    fs::read(folder.path().join(file)).unwrap()
}

/// Without their times.
pub fn metrics(run: &Path) -> Vec<Value> {
    let text = fs::read_to_string(run.join("metrics.jsonl")).unwrap_or_default();
    let mut records: Vec<Value> = text.lines().filter_map(|line| serde_json::from_str(line).ok()).collect();
    records.iter_mut().for_each(|record| record["seconds"] = Value::Null);
    records
}

fn wait_for(is_there: impl Fn() -> bool) {
    for _ in 0..60_000 {
        if is_there() {
            return;
        }
        sleep(Duration::from_millis(5));
    }
    panic!("it never came");
}

#[test]
fn success_rises_in_the_smoke_run() {
    let folder = workshop();
    train(&folder, "--config smoke --out run").expect(0, &["round 0 (the teacher): kept", "report.html"]);
    let records = metrics(&folder.path().join("run"));
    let validations = records.iter().filter(|it| it["event"] == "validation");
    let success: Vec<f64> = validations.map(|it| it["success"].as_f64().unwrap()).collect();
    let [_, after_reasoning, .., after_rl] = success[..] else { panic!("{success:?}") };

    let eval = |policy| {
        let args = ["run", "notes.open", "--json", "--max-steps", "12", "--policy", policy];
        serde_json::from_str::<Value>(&tapwright_in(folder.path(), &args, b"").expect(0, &[]).stdout).unwrap()
    };
    assert!(after_reasoning > 0.2 && after_rl >= after_reasoning + 0.1, "{success:?}");
    // The weights that it started from never finish by themselves.
    let [before, after] = ["single-step", "run"].map(eval);
    let finishes = |run: &Value| run["steps"].as_array().unwrap().last().unwrap()["action"]["name"] == "Finish";
    assert!(!finishes(&before) && finishes(&after) && after["success"] == true, "{after}");
    assert_eq!(eval("run/sft")["steps"][0]["rationale"], Value::Null);
    assert!(eval("run/reason")["steps"][0]["rationale"].is_object());

    let report = String::from_utf8(read(&folder, "run/report.html")).unwrap();
    for part in
        ["Success, %", "Episode length", "Entropy", "KL from", "Replay buffer", "settings.hotspot", "data:image/png"]
    {
        assert!(report.contains(part), "{part}");
    }
    assert!(!report.contains("http") && !report.contains("<script"));
}

#[test]
fn a_run_that_is_killed_again_and_again_ends_as_an_unbroken_one() {
    let folder = workshop();
    train(&folder, "--config tiny.toml --out whole").expect(0, &[]);
    let expected = metrics(&folder.path().join("whole"));
    let (run, line) = (folder.path().join("killed"), "--config tiny.toml --out killed --resume");
    // At once, and then just after each line of the metrics, which is also where epochs and stages end.
    for lines in (0..expected.len()).filter(|&lines| lines % 2 == 0 || expected[lines - 1]["event"] == "epoch") {
        let mut child = start(&folder, line);
        wait_for(|| metrics(&run).len() >= lines);
        sleep(Duration::from_millis(lines as u64 * 37 % 90));
        child.kill().unwrap();
        child.wait().unwrap();
    }
    train(&folder, "--out killed --resume").expect(0, &[]);
    for stage in ["sft", "reason", "rl", "."] {
        let [killed, whole] =
            ["killed", "whole"].map(|run| read(&folder, &format!("{run}/{stage}/weights.safetensors")));
        assert!(killed == whole, "{stage}");
    }
    assert_eq!(metrics(&run), expected);

    // The stages one at a time are the same run, too.
    for line in ["sft --config tiny.toml --out apart", "reason --out apart --resume", "rl --out apart --resume"] {
        train(&folder, line).expect(0, &[]);
    }
    assert!(read(&folder, "apart/weights.safetensors") == read(&folder, "whole/weights.safetensors"));
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_saves_and_neither_a_full_disk_nor_damage_costs_the_checkpoint() {
    let folder = workshop();
    let run = folder.path().join("run");
    let child =
        start(&folder, "rl --config tiny.toml --out run --set rl.iterations=900 --set run.checkpoint_seconds=900");
    wait_for(|| metrics(&run).iter().any(|record| record["event"] == "iteration"));
    train(&folder, "--out run --resume").expect(1, &["in use by another run"]);
    assert!(Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success());
    let message = String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap();
    assert!(message.contains("stopped and saved; go on with: tapwright train --out run --resume"), "{message}");
    let saved = read(&folder, "run/resume.safetensors");

    train(&folder, "--out run --resume --set rl.iterations=3").expect(1, &["another value of rl.iterations"]);
    let settings = String::from_utf8(read(&folder, "run/settings.toml")).unwrap();
    fs::write(run.join("settings.toml"), settings.replace("iterations = 900", "iterations = 3")).unwrap();
    std::os::unix::fs::symlink("/dev/full", run.join("resume.safetensors.partial")).unwrap();
    train(&folder, "--out run --resume").expect(1, &["cannot write", "resume.safetensors", "No space left"]);
    assert!(read(&folder, "run/resume.safetensors") == saved);

    let mut flipped = saved.clone();
    flipped[saved.len() / 2] ^= 1;
    for damaged in [&flipped, &saved[..saved.len() / 2], b""] {
        fs::write(run.join("resume.safetensors"), damaged).unwrap();
        train(&folder, "--out run --resume").expect(1, &["resume.safetensors is damaged", "--policy run"]);
        assert!(read(&folder, "run/resume.safetensors") == damaged);
    }
    fs::write(run.join("resume.safetensors"), saved).unwrap();
    train(&folder, "--out run --resume").expect(0, &["Done"]);
}

#[test]
fn a_folder_with_anything_in_it_is_never_overwritten() {
    let folder = workshop();
    train(&folder, "--config tiny.toml --out .").expect(1, &["is not empty"]);
    train(&folder, "--config tiny.toml --out . --resume").expect(1, &["is not empty"]);
    train(&folder, "--out typo --resume").expect(1, &["typo holds no run"]);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);

    train(&folder, "reason --config tiny.toml --out run").expect(0, &[]);
    let weights = read(&folder, "run/weights.safetensors");
    train(&folder, "--config tiny.toml --out run").expect(1, &["already holds a run", "--resume"]);
    train(&folder, "sft --out run --resume").expect(1, &["is past the stage sft"]);
    train(&folder, "--out run --resume").expect(0, &["finished already", "--policy"]);
    let records = read(&folder, "run/metrics.jsonl");
    fs::remove_file(folder.path().join("run/resume.safetensors")).unwrap();
    train(&folder, "--out run --resume").expect(1, &["has lost its resume.safetensors"]);
    assert!(read(&folder, "run/weights.safetensors") == weights && read(&folder, "run/metrics.jsonl") == records);
}

#[test]
fn a_bad_setting_is_named_before_anything_is_written() {
    let folder = workshop();
    for (text, words) in [
        ("[rl]\ngroupsize = 4", &["groupsize", "line 2", "group_size"][..]),
        ("[rl.spa]\nalpha = 1.5", &["rl.spa.alpha must be above 0 and at most 1"]),
        ("rl.group_size = 1", &["rl.group_size must be from 2"]),
        ("rl.kl = nan", &["rl.kl"]),
        ("sft.epochs = -1", &["sft.epochs"]),
        ("sft.learning_rate = \"fast\"", &["sft.learning_rate"]),
        ("preset = \"slow\"", &["preset", "smoke, quick, release"]),
        ("tasks.templates = [\"todo.add\"]", &["todo.add", "held out"]),
        ("tasks.templates = [\"notes.ad\"]", &["notes.ad", "no template"]),
        ("tasks.templates = [\"settings.hotspot\"]", &["tasks.templates", "dead ends"]),
        ("tasks.templates = [\"todo\"]", &["todo", "held out"]),
        ("tasks.splits = [\"instance\", \"described-app\"]", &["described-app", "held out"]),
        ("tasks.splits = []", &["tasks.splits and tasks.apps are both empty"]),
        ("tasks.languages = \"fr\"", &["tasks.languages", "en and zh"]),
        ("tasks.apps = \"nowhere\"", &["tasks.apps", "nowhere"]),
        ("tasks.demonstrations = \"nowhere\"", &["tasks.demonstrations", "nowhere"]),
        ("rl.fcf.history = \"nowhere\"", &["rl.fcf.history", "nowhere"]),
        ("start = \"nowhere\"", &["unknown policy", "nowhere"]),
    ] {
        fs::write(folder.path().join("bad.toml"), text).unwrap();
        train(&folder, "--config bad.toml --out run").expect(1, words);
    }
    train(&folder, "--config smoky --out run").expect(1, &["no file smoky", "smoke"]);
    train(&folder, "--set rl.clip --out run").expect(1, &["KEY=VALUE"]);
    train(&folder, "--set rl.iteration=3 --out run").expect(1, &["--set rl.iteration=3: unknown field `iteration`"]);
    train(&folder, "grpo --out run").expect(2, &["sft, reason and rl"]);
    if !cfg!(feature = "cuda") {
        train(&folder, "--device cuda --out run").expect(1, &["--features cuda"]);
    }
    assert!(!folder.path().join("run").exists());
}

#[test]
fn settings_read_the_same_however_they_were_saved() {
    let folder = workshop();
    let printed = |config: &str| train(&folder, &format!("--print-config --config {config}")).expect(0, &[]).stdout;
    let (clean, windows) = (printed("tiny.toml"), format!("\u{feff}{}", TINY.replace('\n', "\r\n")));
    let utf16 = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [windows.clone().into_bytes(), utf16, clean.clone().into_bytes()] {
        fs::write(folder.path().join("saved.toml"), bytes).unwrap();
        assert_eq!(printed("saved.toml"), clean);
    }
    // A lost letter in a prompt or a path would otherwise go unnoticed.
    fs::write(folder.path().join("latin.toml"), b"start = \"caf\xe9\"").unwrap();
    train(&folder, "--print-config --config latin.toml").expect(1, &["latin.toml is not UTF-8"]);
    fs::write(folder.path().join("mine.toml"), "preset = \"smoke\"\nrl.kl = 1").unwrap();
    assert_eq!(printed("mine.toml"), printed("smoke --set rl.kl=1.0"));
    let typed = "--set rl.kl=.5 --set rl.spa.enabled=False --set tasks.templates=[notes.open,notes.add]";
    let clean = r#"--set rl.kl=0.5 --set rl.spa.enabled=false --set tasks.templates=["notes.open","notes.add"]"#;
    assert_eq!(printed(&format!("quick {typed}")), printed(&format!("quick {clean}")));
    assert!(printed("quick --policy nano --set start=single-step").contains("start = \"nano\""));
    for line in
        ["group_size = 16", "clip = 0.2", "kl = 0.001", "alpha = 1.0", "capacity = 256", "kappa = 0.25", "gamma = 1.0"]
    {
        assert!(printed("quick").lines().any(|it| it == line), "{line}");
    }
    assert_ne!(printed("release"), printed("ablation"));
}

#[test]
fn stored_episodes_are_demonstrations_unless_they_failed_or_are_held_out() {
    let folder = workshop();
    let save = |task: &str, policy: &str| {
        let args = ["run", task, "--json", "--policy", policy, "--out", &format!("shown/{task}-{policy}.zip")];
        let run: Value = serde_json::from_str(&tapwright_in(folder.path(), &args, b"").expect(0, &[]).stdout).unwrap();
        run["steps"].as_array().unwrap().len()
    };
    let line = |out: &str| format!("sft --config tiny.toml --set tasks.demonstrations=shown --out {out}");
    save("notes.open", "noop");
    train(&folder, &line("first")).expect(1, &["every episode in tasks.demonstrations is a failure"]);
    let steps = save("notes.open", "expert") + save("contacts.add", "expert");
    train(&folder, &line("first")).expect(0, &["left out: 1 of 3", &format!("sft: {steps} steps to learn from")]);

    let free = ["run", "look at the weather", "--policy", "noop", "--out", "shown/free.zip"];
    tapwright_in(folder.path(), &free, b"").expect(0, &[]);
    train(&folder, &line("second").replace("sft", "reason")).expect(1, &["tasks.teacher cannot teach", "free.zip"]);
    save("notes.move", "expert");
    train(&folder, &line("second")).expect(1, &["notes.move-expert.zip", "held out"]);
    for seeds in ["--seed=0", "--validation"] {
        fs::remove_dir_all(folder.path().join("shown")).unwrap();
        let eval = ["eval", "--split=instance", "--policy=expert", "--episodes=1", "--out=shown", seeds];
        tapwright_in(folder.path(), &eval, b"").expect(0, &[]);
        train(&folder, &line("second")).expect(1, &["seed that is held out"]);
    }
    assert!(!folder.path().join("second").exists());
}

#[test]
fn a_poor_teacher_is_measured_on_the_steps_that_it_gets_wrong_too() {
    let folder = workshop();
    let line = "reason --config tiny.toml --set reason.rounds=0 --set tasks.demonstrated=1 --set tasks.teacher=";
    train(&folder, &format!("{line}noop --out mute")).expect(1, &["no reasoning of the teacher"]);
    train(&folder, &format!("{line}single-step --out poor")).expect(0, &[]);
    let records = metrics(&folder.path().join("poor"));
    let [held_out, updates] =
        ["held_out", "updates"].map(|event| records.iter().rfind(|it| it["event"] == event).unwrap());
    // It never finishes, and every demonstration ends that way.
    assert!(held_out["action_probability"].as_f64().unwrap() < 0.8, "{held_out}");
    assert_eq!(held_out["update"], updates["update"]);
}

#[cfg(feature = "wgpu")]
#[test]
fn wgpu_learns_what_the_cpu_learns() {
    let folder = workshop();
    let settings =
        "--config tiny.toml --set tasks.episodes_per_template=1 --set rl.iterations=2 --set run.validation_episodes=0";
    let [cpu, wgpu] = ["cpu", "wgpu"].map(|device| {
        train(&folder, &format!("{settings} --device {device} --out {device}")).expect(0, &["Done"]);
        metrics(&folder.path().join(device))
    });
    assert_eq!(cpu.len(), wgpu.len());
    let losses = |records: &[Value]| -> Vec<f64> {
        records.iter().filter(|it| it["stage"] == "sft").filter_map(|it| it["action_loss"].as_f64()).collect()
    };
    assert_eq!(losses(&cpu).len(), 4);
    assert!(losses(&cpu).iter().zip(losses(&wgpu)).all(|(a, b)| (a - b).abs() < 0.01 * a), "{cpu:?}\n{wgpu:?}");
}
