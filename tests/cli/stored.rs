//! Files of every stored format, as each release wrote them. Every later release must open them whole.
//!
//! Never change a file in `tests/stored/1` to make a test pass. A new format version gets a folder of its own.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use redis::Commands;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tapwright_policy::{Nano, Trainable};
use tapwright_pool::TaskFile;
use tapwright_queue::checksum;
use tapwright_train::SampledStep;
use tempfile::TempDir;

use crate::phones::lab::wait_until;
use crate::queue::rig::Rig;
use crate::support::{repository, tapwright_in};
use crate::train::metrics;

fn stored(name: &str) -> PathBuf {
    stored_by(1, name)
}

fn stored_by(release: u8, name: &str) -> PathBuf {
    repository().join(format!("tests/stored/{release}/{name}"))
}

fn unpack_from(release: u8, name: &str, folder: &Path) {
    let file = File::open(stored_by(release, &format!("{name}.zip"))).unwrap();
    zip::ZipArchive::new(file).unwrap().extract(folder.join(name)).unwrap();
}

fn json_in(file: PathBuf) -> Value {
    serde_json::from_slice(&fs::read(file).unwrap()).unwrap()
}

/// Its vocabulary has a few words, and its weights repeat 61 random numbers, so that it packs to a few kilobytes.
#[test]
fn a_checkpoint_decides_as_it_did() {
    [1, 2].into_iter().for_each(|release| check_decision(release, "checkpoint", stored("decision.json")));
}

/// It has the larger sizes and a calibration temperature.
#[test]
fn an_upgraded_checkpoint_decides_as_it_did() {
    check_decision(2, "upgraded", stored_by(2, "upgraded.json"));
}

fn check_decision(release: u8, name: &str, decision: PathBuf) {
    let (folder, screen) = (TempDir::new().unwrap(), stored("screen.xml"));
    unpack_from(release, name, folder.path());
    let act = ["act", "--policy", name, "--task=open the Wi-Fi settings", "--json", "--dump", screen.to_str().unwrap()];
    let (now, then) = (tapwright_in(folder.path(), &act, b"").expect(0, &[]).json(), json_in(decision));
    assert_eq!(now["reply"], then["reply"]);
    for (at, choice) in then["choices"].as_array().unwrap().iter().enumerate() {
        let [now, then] = [&now["choices"][at], choice].map(|it| (&it["action"], it["probability"].as_f64().unwrap()));
        assert!(now.0 == then.0 && (now.1 - then.1).abs() < 1e-4, "{now:?} {then:?}");
    }
}

#[test]
fn episodes_and_tasks_are_read_whole() {
    for (release, name) in [(1, "played.zip"), (1, "imported.zip"), (2, "explained.zip")] {
        let file = fs::read(stored_by(release, name)).unwrap();
        let [then, now] = [file.clone(), tapwright_data::write_episode(&tapwright_data::read_episode(&file).unwrap())]
            .map(|file| {
                let mut zip = zip::ZipArchive::new(std::io::Cursor::new(file)).unwrap();
                let index: Value = serde_json::from_reader(zip.by_name("episode.json").unwrap()).unwrap();
                let mut member = |name: &str| {
                    let mut bytes = Vec::new();
                    zip.by_name(name).unwrap().read_to_end(&mut bytes).unwrap();
                    bytes
                };
                (index, member("001.xml"), tapwright_agent::Screenshot::decode(&member("001.png")).unwrap())
            });
        assert!(then == now, "{name}: {} and {}", then.0, now.0);
    }
    let tasks = TaskFile::parse(&fs::read_to_string(stored("tasks.toml")).unwrap()).unwrap();
    assert_eq!(
        Vec::from_iter(tasks.names()),
        [("wifi.off", false), ("settings.display", false), ("clock.alarm", true)]
    );
}

#[test]
fn weights_whose_second_half_is_zeros_are_refused_with_a_checksum_and_without() {
    let (screen, model) = (stored("screen.xml"), repository().join("tests/vlm/smolvlm"));
    let with_model = format!("--policy={}", model.display());
    for (release, name, file, cause) in [
        (1, "checkpoint", "weights.safetensors", "a part of it is zeros"),
        (1, "checkpoint", "embedding.safetensors", "a part of it is zeros"),
        (1, "run", "weights.safetensors", "a part of it is zeros"),
        (1, "adapter-run", "adapter_model.safetensors", "is all zeros"),
        (2, "checkpoint", "weights.safetensors", "its checksum is wrong"),
        (2, "adapter-run", "adapter_model.safetensors", "its checksum is wrong"),
    ] {
        let folder = TempDir::new().unwrap();
        unpack_from(release, name, folder.path());
        let path = folder.path().join(name).join(file);
        let mut bytes = fs::read(&path).unwrap();
        let half = bytes.len() / 2;
        bytes[half..].fill(0);
        fs::write(path, bytes).unwrap();
        let policy: &[&str] =
            if name == "adapter-run" { &[&with_model, "--adapter", name] } else { &["--policy", name] };
        let act = [&["act", "--task=Go back", "--dump", screen.to_str().unwrap()], policy].concat();
        tapwright_in(folder.path(), &act, b"").expect(1, &["is damaged", cause]);
    }
}

#[test]
fn an_evaluations_episode_keeps_its_ending_its_cause_and_its_provenance() {
    let file = fs::read(stored_by(2, "evaluated.zip")).unwrap();
    let episode = tapwright_data::read_episode(&file).unwrap();
    assert_eq!((episode.success, episode.ended), (Some(false), Some(tapwright_agent::Ending::StepLimit)));
    assert!(episode.cause.is_some() && episode.changes.is_empty());
    let summary = tapwright_data::EpisodeSummary::read(std::io::Cursor::new(file)).unwrap();
    assert_eq!((summary.cause.is_some(), &summary.provenance.unwrap()["--max-steps"]), (true, &json!(1)));
}

#[test]
fn an_episode_keeps_its_cause_its_changes_its_language_and_its_app() {
    let episode = tapwright_data::read_episode(&fs::read(stored_by(2, "explained.zip")).unwrap()).unwrap();
    let task = episode.task.unwrap();
    assert_eq!(task.language, tapwright_agent::Language::Zh);
    assert_eq!(tapwright_sim::Template::of(&task).unwrap().split(), tapwright_sim::Split::Custom);
    assert_eq!((episode.cause_kind, episode.has_damage), (Some(tapwright_agent::CauseKind::StepLimit), true));
    assert!(episode.cause.unwrap().contains("does not ask for") && episode.changes[0].contains("changed from"));
}

/// Those of nano were stopped in AdaGRPO, and those of an adapter in SFT.
#[test]
fn stopped_runs_go_on_where_they_were() {
    let folder = TempDir::new().unwrap();
    fs::create_dir(folder.path().join("model")).unwrap();
    for file in fs::read_dir(repository().join("tests/vlm/smolvlm")).unwrap().map(Result::unwrap) {
        fs::copy(file.path(), folder.path().join("model").join(file.file_name())).unwrap();
    }
    fs::copy(stored_by(2, "pantry.toml"), folder.path().join("pantry.toml")).unwrap();
    for (release, run, event, count, expected) in [
        (1, "run", "iteration", "iteration", 1..=8),
        (1, "adapter-run", "held_out", "epoch", 0..=4),
        (2, "adapter-run", "held_out", "epoch", 0..=4),
        (2, "apps-run", "iteration", "iteration", 1..=20),
    ] {
        drop(fs::remove_dir_all(folder.path().join(run)));
        unpack_from(release, run, folder.path());
        let before = metrics(&folder.path().join(run));
        tapwright_in(folder.path(), &["train", "--out", run, "--resume"], b"").expect(0, &["Done"]);
        let after = metrics(&folder.path().join(run));
        let counts =
            after.iter().filter(|record| record["event"] == event).map(|record| record[count].as_u64().unwrap());
        assert_eq!((&after[..before.len()], Vec::from_iter(counts)), (&before[..], Vec::from_iter(expected)));
    }
    let losses = metrics(&folder.path().join("adapter-run")).into_iter().filter(|record| record["event"] == "held_out");
    assert!(losses.map(|record| -record["action_loss"].as_f64().unwrap()).is_sorted());
}

/// A worker's answer to the stored order of `release`, and the stored answer. `files` are those that the order names.
fn answers<Body: DeserializeOwned>(release: u8, files: &[&str]) -> [Body; 2] {
    let rig = Rig::new(&[]);
    ["messages", "checkpoint"].iter().for_each(|name| unpack_from(release, name, &rig.lab.path("")));
    let (file, mut server) = (|name: &str| fs::read(rig.lab.path(name)).unwrap(), rig.redis());
    for name in files {
        let () = server.rpush(format!("tapwright:file:{}", checksum(&file(name))), file(name)).unwrap();
    }
    let () = server.xgroup_create_mkstream("tapwright:orders", "workers", 0).unwrap();
    let () = server
        .xadd("tapwright:orders", "*", &[("head", file("messages/order.json")), ("body", file("messages/order.lz4"))])
        .unwrap();

    let _worker = rig.start("worker");
    wait_until(|| server.hlen("tapwright:workers") == Ok(1));
    let (records, mut run): (Vec<String>, _) =
        (server.hvals("tapwright:workers").unwrap(), json_in(rig.lab.path("messages/run.json")));
    run["outfit"] = serde_json::from_str::<Value>(&records[0]).unwrap()["outfit"].take();
    let () =
        server.mset(&[("tapwright:owner", run["id"].as_str().unwrap()), ("tapwright:run", &run.to_string())]).unwrap();
    wait_until(|| server.xlen("tapwright:answers") == Ok(1));

    let answer = server.xrange_all::<_, redis::streams::StreamRangeReply>("tapwright:answers").unwrap().ids.remove(0);
    let mut head: Value = serde_json::from_str(&answer.get::<String>("head").unwrap()).unwrap();
    head["worker"] = json!("worker-1");
    assert_eq!(head, json_in(rig.lab.path("messages/answer.json")));
    [answer.get::<Vec<u8>>("body").unwrap(), file("messages/answer.lz4")]
        .map(|body| ciborium::from_reader(lz4_flex::frame::FrameDecoder::new(&body[..])).unwrap())
}

#[test]
fn a_worker_answers_a_stored_order_as_one_did_then() {
    #[derive(serde::Deserialize)]
    struct Group {
        steps: Vec<SampledStep<<Nano as Trainable>::Step>>,
        trajectories: Value,
    }
    let [now, then]: [Group; 2] =
        answers(1, &["messages/brief.json", "checkpoint/embedding.safetensors", "checkpoint/weights.safetensors"]);
    let entropies = |group: &Group| Vec::from_iter(group.steps.iter().map(|step| (100.0 * step.entropy).round()));
    assert_eq!((entropies(&now), now.trajectories), (entropies(&then), then.trajectories));
}

/// The task is in Chinese, and carries its app. The wording of a cause may change, and so may what a seed draws.
#[test]
fn a_worker_answers_a_stored_order_for_a_users_app() {
    let [now, then] = answers::<Value>(2, &["messages/brief.json"]).map(|mut answer| {
        for field in ["cause", "cause_kind"] {
            let text = answer["result"]["Ok"][field].take();
            assert!(text.as_str().is_some_and(|it| field != "cause" || it.contains("储物柜")), "{text}");
        }
        answer
    });
    assert_eq!(now, then);
}
