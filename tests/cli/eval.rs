//! `eval --out`, `--resume`, and what an evaluation reports beside its score.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::mpsc;

use serde_json::{Value, json};
use tapwright_policy::Nano;

use crate::phones::lab::{Lab, wait_until};
use crate::phones::model::Mock;
use crate::support::{finish, repository};

/// Every file in and below the folder.
pub fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let files = walkdir::WalkDir::new(folder).into_iter().map(Result::unwrap).filter(|it| it.file_type().is_file());
    files.map(|file| (file.path().strip_prefix(folder).unwrap().to_owned(), fs::read(file.path()).unwrap())).collect()
}

/// The same without the report.
fn episodes(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    contents(folder).into_iter().filter(|(name, _)| name != Path::new("report.html")).collect()
}

fn copy(lab: &Lab, from: &str, to: &str) {
    fs::create_dir_all(lab.path(to)).unwrap();
    for (name, bytes) in contents(&repository().join(from)) {
        fs::write(lab.path(to).join(name), bytes).unwrap();
    }
}

/// Each line must be refused with its words, and leave the folder `saved` as it is.
#[track_caller]
fn check_refused(lab: &Lab, cases: &[(String, &str)]) {
    let before = contents(&lab.path("saved"));
    for (line, words) in cases {
        assert_eq!(lab.run(line).expect(1, &[words]).stdout, "");
        assert!(contents(&lab.path("saved")) == before, "{line}");
    }
}

#[test]
fn a_checkpoint_is_known_by_its_weights_and_not_by_its_folder() {
    let lab = Lab::new(0);
    for folder in ["a/run", "b/run", "renamed"] {
        copy(&lab, "crates/policy/assets", folder);
        fs::write(lab.path(folder).join(Nano::EMBEDDING_FILE), Nano::SHIPPED_EMBEDDING).unwrap();
    }
    fs::copy(repository().join("crates/engine/assets/single-step.safetensors"), lab.path("b/run/weights.safetensors"))
        .unwrap();
    let line =
        |policy: &str, count: u8| format!("eval --split app --max-steps 3 --json --policy {policy} --episodes {count}");
    lab.run(&format!("{} --out saved", line("a/run", 2))).expect(0, &[]);
    check_refused(&lab, &[(format!("{} --out saved --resume", line("b/run", 4)), "other weights")]);

    let first = episodes(&lab.path("saved"));
    let longer = lab.run(&format!("{} --out saved --resume", line("renamed", 4))).expect(0, &[]).stdout;
    assert_eq!(longer, lab.run(&line("nano", 4)).expect(0, &[]).stdout);
    let all = episodes(&lab.path("saved"));
    assert!(all.len() == 4 && first.iter().all(|(name, bytes)| all[name] == *bytes));
}

#[test]
fn a_pretrained_model_is_known_by_all_of_its_weights_its_adapter_and_its_settings() {
    let lab = Lab::new(0);
    ["qwen", "moved"].iter().for_each(|folder| copy(&lab, "tests/vlm/qwen", folder));
    copy(&lab, "tests/vlm/qwen-adapter", "adapter");
    let line = |policy: &str| {
        format!(
            "eval --split app --episodes 1 --max-steps 1 --max-thought-tokens 2 --max-pixels 4000 --out saved --resume --policy {policy}"
        )
    };
    let first = lab.run(&line("qwen")).expect(0, &[]).stdout;
    assert_eq!(lab.run(&line("moved")).expect(0, &[]).stdout, first);
    let mut shard = fs::read(lab.path("qwen/model-00002-of-00002.safetensors")).unwrap();
    shard[100_000] ^= 1;
    lab.write("qwen/model-00002-of-00002.safetensors", shard);
    check_refused(
        &lab,
        &[
            (line("qwen"), "other weights"),
            (line("moved --adapter adapter"), "another adapter"),
            (line("moved --int8"), "another --int8 (then unset, now set)"),
            (line("moved --text-only"), "another --text-only"),
        ],
    );
}

#[test]
fn every_flag_that_changes_results_is_compared_before_anything_is_played() {
    let (lab, model, other) = (Lab::new(1), Mock::saying(&[""; 0]), Mock::saying(&[""; 0]));
    lab.write("prompt.txt", "Be brief.");
    let policy = model.name().replace("//", "//ana:hunter2@");
    let line = format!("eval --out saved --resume --episodes 3 --split instance --policy {policy}");
    lab.run(&line.replace("--episodes 3", "--episodes 2")).expect(0, &[]);
    check_refused(
        &lab,
        &[
            (format!("{line} --max-steps 7"), "another --max-steps (then 50, now 7)"),
            (format!("{line} --blank-screenshots"), "another --blank-screenshots"),
            (format!("{line} --seed 1"), "another --seed"),
            (format!("{line} --language zh"), "another --language (then unset, now zh)"),
            (format!("{line} --template notes clock"), "another --template (then unset, now clock notes)"),
            (format!("{line} --validation"), "another --validation"),
            (format!("{line} --needs-pixels"), "another --needs-pixels"),
            (format!("{line} --profile mobilerl"), "another --profile"),
            (format!("{line} --coordinates screen-pixels"), "another --coordinates (then thousandths, now"),
            (format!("{line} --temperature 0.7"), "another --temperature"),
            (format!("{line} --system-prompt prompt.txt"), "another --system-prompt"),
            (format!("{line} --pool adb"), "another --phone (then sim, now adb)"),
            (line.replace("instance", "app"), "another --split"),
            (line.replace("#parrot", "#crow"), "another model (then parrot, now crow)"),
            (line.replace(&policy, &other.name()), "another server"),
            (line.replace(&policy, "noop"), "another policy"),
            (line.replace("--resume", "--seed 1"), "another --seed"),
            (line.replace("--resume", ""), "or --resume to go on"),
        ],
    );
    assert_eq!((model.requests().len(), other.requests().len()), (2, 0));
    lab.run(&format!("{line} --jobs 1 --reply-time 9 --coordinates thousandths").replace("hunter2", "changed"))
        .expect(0, &[]);
    assert_eq!(model.requests().len(), 3);
    for file in episodes(&lab.path("saved")).into_values() {
        let mut zip = zip::ZipArchive::new(std::io::Cursor::new(file)).unwrap();
        let index = std::io::read_to_string(zip.by_name("episode.json").unwrap()).unwrap();
        assert!(index.contains("--max-steps") && !index.contains("hunter2") && !index.contains("127.0.0.1"), "{index}");
    }
}

#[test]
fn tasks_and_judge_are_compared_and_a_finished_evaluation_needs_no_phones() {
    let (lab, judge) = (Lab::new(1), Mock::model(|_| "<ans>1</ans>".into()));
    let tasks = "[[task]]\nname = 'a'\ninstruction = 'Rest'\ncheck.judge = true\n";
    lab.write("tasks.toml", tasks);
    lab.write("windows.toml", tasks.replace('\n', "\r\n"));
    lab.write("other.toml", tasks.replace("Rest", "Sleep"));
    let line = format!(
        "eval --policy noop --json --out saved --resume --pool adb --tasks tasks.toml --judge {}",
        judge.name()
    );
    let first = lab.run(&line).expect(0, &[]).stdout;
    check_refused(
        &lab,
        &[
            (line.replace("tasks.toml", "other.toml"), "another --tasks"),
            (line.replace("#parrot", "#crow"), "another --judge"),
        ],
    );
    lab.adb(&["disconnect"]);
    assert_eq!(lab.run(&line.replace("tasks.toml", "windows.toml")).expect(0, &[]).stdout, first);
}

#[test]
fn the_first_releases_episodes_and_damaged_ones_are_not_resumed() {
    let (lab, line) = (Lab::new(0), "eval --split app --episodes 2 --policy noop --out saved");
    lab.run(line).expect(0, &[]);
    let (name, bytes) = episodes(&lab.path("saved")).pop_first().unwrap();
    fs::write(lab.path("saved").join(&name), &bytes[..bytes.len() / 2]).unwrap();
    check_refused(&lab, &[(format!("{line} --resume"), name.to_str().unwrap())]);
    fs::remove_file(lab.path("saved").join(&name)).unwrap();
    fs::copy(repository().join("tests/stored/1/played.zip"), lab.path("saved/launcher.open-0.zip")).unwrap();
    check_refused(&lab, &[(format!("{line} --resume"), "did not store their weights")]);
    lab.run(&format!("{line} --overwrite")).expect(0, &[]);
    assert_eq!(episodes(&lab.path("saved")).len(), 2);
}

#[test]
fn overwriting_leaves_no_episode_of_the_other_job_and_all_else() {
    let lab = Lab::new(0);
    lab.run("run notes.open --policy expert --out saved/mine.zip").expect(0, &[]);
    lab.write("saved/photos.zip", "PK");
    lab.run("eval --split app --episodes 5 --policy expert --out saved").expect(0, &[]);
    let evaluated = contents(&lab.path("saved")).into_iter().find(|(name, _)| name.to_string_lossy().contains('-'));
    lab.write("saved/best.zip", evaluated.unwrap().1);
    let broken = Mock::new(|_| (404, json!({ "error": { "message": "no such model" } })));
    let line = "eval --split app --episodes 2 --out saved --overwrite --policy";
    check_refused(&lab, &[(format!("{line} {}", broken.name()), "no such model")]);

    lab.run(&format!("{line} noop")).expect(0, &[]);
    let left = episodes(&lab.path("saved"));
    assert!(
        left.len() == 5 && ["mine.zip", "photos.zip", "best.zip"].iter().all(|it| left.contains_key(Path::new(it)))
    );
    let report =
        lab.run("eval --split app --episodes 5 --policy noop --out saved --resume --json").expect(0, &[]).json();
    assert_eq!((&report["episodes"], &report["success_rate"]), (&json!(5), &json!(0.0)));
}

/// A model that gives its first reply only once the sender is dropped.
fn slow_model() -> (Mock, mpsc::Sender<()>) {
    let (sender, receiver) = mpsc::channel();
    (Mock::model(move |_| receiver.recv().map_or("finish()".to_owned(), |()| String::new())), sender)
}

#[test]
fn no_second_command_writes_into_a_folder_that_is_in_use() {
    let (lab, (model, hold)) = (Lab::new(0), slow_model());
    lab.run("run notes.open --policy expert --out set/a.zip").expect(0, &[]);
    let first = lab.command(&format!("eval --split app --episodes 1 --out saved --policy {}", model.name())).spawn();
    wait_until(|| !model.requests().is_empty());
    let lines = [
        "eval --split app --episodes 1 --policy noop --overwrite",
        "data export set --to llamafactory",
        "data import set --from page",
        "pretrain --examples 1 --embedding none",
    ];
    check_refused(&lab, &lines.map(|line| (format!("{line} --out saved"), "saved is in use")));
    drop(hold);
    finish(first.unwrap(), b"").expect(0, &[]);
    assert_eq!(episodes(&lab.path("saved")).len(), 1);
}

#[test]
fn a_file_that_appears_while_an_episode_is_played_stays_and_so_does_the_episode() {
    let (lab, (model, hold)) = (Lab::new(0), slow_model());
    let run = lab.command(&format!("run notes.open --out saved/a.zip --policy {}", model.name())).spawn();
    wait_until(|| !model.requests().is_empty());
    lab.write("saved/a.zip", "mine");
    drop(hold);
    finish(run.unwrap(), b"").expect(1, &["has appeared meanwhile"]);
    let mut files = contents(&lab.path("saved"));
    assert_eq!((files.remove(Path::new("a.zip")).unwrap(), files.len()), (b"mine".into(), 1));
    tapwright_data::read_episode(&files.pop_first().unwrap().1).unwrap();
}

#[test]
fn each_result_is_that_of_its_own_run() {
    let lab = Lab::new(0);
    for (policy, ended) in [("noop", "finished"), ("expert --max-steps 1", "step_limit"), ("expert", "finished")] {
        let report = lab.run(&format!("eval --split app --episodes 2 --json --policy {policy}")).expect(0, &[]).json();
        assert_eq!((&report["endings"], report["results"].as_array().unwrap().len()), (&json!({ ended: 2 }), 2));
        for result in report["results"].as_array().unwrap() {
            let (template, seed) = (result["template"].as_str().unwrap(), &result["seed"]);
            let run = lab.run(&format!("run {template} --seed {seed} --json --policy {policy}")).json();
            let expected = json!({
                "template": template, "seed": seed, "success": policy == "expert", "ended": ended,
                "steps": run["steps"].as_array().unwrap().len(), "cause": run["cause"],
            });
            let mut result = result.clone();
            assert_eq!(result.as_object_mut().unwrap().remove("cause_kind").is_none(), policy == "expert");
            assert_eq!((&result, result["cause"].is_null()), (&expected, policy == "expert"));
        }
    }
}

#[test]
fn unreadable_replies_are_told_of_live_resumed_and_on_data() {
    let (lab, model) = (Lab::new(0), Mock::model(|_| "Hmm.".into()));
    let counts = |report: &Value| (report["replies"].as_u64().unwrap(), report["unreadable_replies"].as_u64().unwrap());
    let line = format!("eval --split app --episodes 3 --out saved --resume --policy {}", model.name());
    let text = lab.run(&line).expect(0, &[]).stdout;
    assert!(text.contains("Ended: 3 on unreadable replies\n6 of 6 replies (100.0%) were unreadable"), "{text}");
    let report = lab.run(&format!("{line} --json")).expect(0, &["6 of 6 replies"]).json();
    assert_eq!((counts(&report), &report["endings"]), ((6, 6), &json!({ "unreadable": 3 })));

    lab.run("run launcher.open --policy expert --out set/a.zip").expect(0, &[]);
    let line = format!("eval --data set --policy {}", model.name());
    assert!(lab.run(&line).expect(0, &[]).stdout.contains("replies (100.0%) were unreadable"));
    let report = lab.run(&format!("{line} --json")).expect(0, &["were unreadable"]).json();
    let (steps, results) = (report["steps"].as_u64().unwrap(), report["results"].as_array().unwrap());
    assert_eq!((counts(&report), results.len() as u64), ((steps, steps), steps));
    assert_eq!(
        (&results[1]["episode"], &results[1]["step"], &results[1]["success"]),
        (&json!("a.zip"), &json!(2), &json!(false))
    );
}

#[test]
fn templates_without_an_episode_are_named() {
    let (lab, line) = (Lab::new(0), "eval --split app --policy noop --episodes");
    assert!(lab.run(&format!("{line} 4")).stdout.contains("10 of 14 templates are left out"));
    let report = lab.run(&format!("{line} 4 --json")).expect(0, &["10 of 14 templates"]).json();
    let left_out = report["templates_left_out"].as_array().unwrap();
    assert!(left_out.len() == 10 && left_out.iter().all(|it| report["templates"].get(it.as_str().unwrap()).is_none()));
    assert!(!lab.run(&format!("{line} 14")).expect(0, &[]).stdout.contains("left out"));
}

#[test]
fn chosen_templates_have_the_episodes_that_their_splits_have() {
    let lab = Lab::new(0);
    let results = |flags: &str| {
        let report = lab.run(&format!("eval --policy noop --json {flags}")).expect(0, &[]).json();
        BTreeSet::from_iter(report["results"].as_array().unwrap().iter().map(Value::to_string))
    };
    let (whole, of_app) = (results("--split app"), results("--template todo"));
    assert!(of_app.len() >= 50 && of_app.is_subset(&whole) && of_app.iter().all(|it| it.contains("\"todo.")));
    let mixed = results("--template todo.add contacts.add --template notes.open,todo.add --episodes 6");
    assert_eq!((mixed.len(), mixed.intersection(&whole).count()), (6, 2));
    assert!(results("--split template --template notes").len() < results("--template notes").len());

    lab.run("eval --template contact.add").expect(1, &["no template or app contact.add; try contacts.add"]);
    lab.run("eval --template calender").expect(1, &["try calendar"]);
    lab.run("eval --template todo.add --split instance").expect(1, &["todo.add is not in the split `instance`"]);
    lab.run("eval --template settings.hotspot").expect(1, &["is a dead end"]);
    lab.run("eval --template todo --data set").expect(2, &["--template"]);
}
