//! What a run may ask of a worker, what comes back of its attempts, and what a resumed run must repeat.

use serde_json::json;

use super::rig::{Program, Rig};
use crate::eval::contents;
use crate::phones::model::Mock;

const JUDGED: &str = "[[task]]\nname = 'a'\ninstruction = 'Rest'\ncheck.judge = true";

fn worker_with_key(rig: &Rig, flags: &str) -> Program {
    let mut command = rig.lab.command(&format!("worker {flags} --queue redis://127.0.0.1:{}", rig.port));
    command.env("OPENAI_API_KEY", "sk-workers-own");
    rig.spawn(command)
}

fn keys(server: &Mock) -> Vec<Option<String>> {
    server.requests().into_iter().map(|request| request.key).collect()
}

#[test]
fn a_worker_gives_its_key_only_to_the_servers_that_its_user_named() {
    let mut rig = Rig::new(&[]);
    rig.lab.add_phone(|_| {});
    rig.lab.write("tasks.toml", JUDGED);
    let [named, other] =
        [(); 2].map(|()| Mock::model(|it| if it.body.contains("<ans>") { "<ans>1</ans>" } else { "finish()" }.into()));
    let worker = worker_with_key(&rig, &format!("--pool adb --settle 0 --endpoint {}", named.address()));
    for (policy, judge) in [(&named, &other), (&other, &named)] {
        let line = format!("eval --tasks tasks.toml --json --policy {} --judge {}", policy.name(), judge.name());
        assert_eq!(rig.start(&line).finish().expect(0, &[]).json()["success_rate"], 1.0);
    }
    assert_eq!((keys(&named), keys(&other)), (vec![Some("Bearer sk-workers-own".to_owned()); 2], vec![None; 2]));
    assert!(worker.stderr().contains(&format!("--endpoint {}/v1", other.address())), "{}", worker.stderr());

    // Another path of the same host may be anybody's.
    let elsewhere = named.name().replace("/v1", "/guest/v1");
    rig.start(&format!("eval --split app --episodes 1 --policy {elsewhere}")).finish().expect(0, &[]);
    assert_eq!(keys(&named)[2..], [None]);
}

#[test]
fn a_password_in_an_address_stays_with_the_worker() {
    let (rig, model) = (Rig::new(&[]), Mock::model(|_| "finish()".into()));
    let with_password = |address: String| address.replace("http://", "http://ann:hunter2@");
    let line = |policy: String| format!("eval --split app --episodes 1 --policy {policy}");
    let refusal = rig.start(&line(with_password(model.name()))).finish().expect(1, &["no password", "--endpoint"]);
    assert!(!refusal.stderr.contains("hunter2"));
    let _worker = worker_with_key(&rig, &format!("--endpoint {}", with_password(model.address())));
    rig.start(&line(model.name())).finish().expect(0, &[]);
    assert_eq!(keys(&model), [Some("Basic YW5uOmh1bnRlcjI=".to_owned())]);
}

#[test]
fn a_run_hears_that_a_worker_kept_its_key_and_of_unreadable_replies() {
    let (rig, closed) = (Rig::new(&[]), Mock::new(|_| (401, json!({ "error": { "message": "who are you?" } }))));
    let _worker = worker_with_key(&rig, "");
    let line = |model: &Mock| format!("eval --split app --episodes 1 --json --policy {}", model.name());
    rig.start(&line(&closed)).finish().expect(1, &["start the worker with --endpoint", "who are you?"]);
    assert_eq!(keys(&closed), [None]);
    let mumbler = Mock::model(|_| "Hmm.".into());
    assert_eq!(rig.start(&line(&mumbler)).finish().expect(0, &["2 of 2 replies"]).json()["unreadable_replies"], 2);
}

#[test]
fn attempts_that_a_worker_hands_back_are_counted() {
    let mut rig = Rig::new(&[]);
    rig.lab.add_phone(|_| {});
    rig.lab.write("tasks.toml", JUDGED);
    // The judge is asked twice in an attempt, and a worker makes six. So it hands one job back, and fails once more.
    let judge = Mock::saying(&[&["Perhaps."; 14][..], &["<ans>1</ans>"]].concat());
    let _worker = rig.start("worker --pool adb --settle 0");
    let evaluation = rig.start(&format!("eval --tasks tasks.toml --policy noop --json --judge {}", judge.name()));
    let report = evaluation.finish().expect(0, &["1 handed out again"]).json();
    assert_eq!((&report["faults"], &report["success_rate"]), (&json!(7), &json!(1.0)));
}

#[test]
fn a_run_is_resumed_only_on_phones_of_its_own_kind() {
    let mut rig = Rig::new(&[]);
    rig.lab.add_phone(|_| {});
    let (line, queue) = (
        "train rl --config quick --policy nano --set run.validation_episodes=0 --set rl.iterations=1 --set rl.groups=1 \
         --set rl.group_size=2 --set rl.max_steps=1 --set rl.rehearsal=0 --resume --out",
        format!("--queue redis://127.0.0.1:{}", rig.port),
    );
    let stopped = rig.start(&format!("{line} queued"));
    stopped.wait_for("waiting for a worker");
    stopped.signal("INT");
    stopped.finish().expect(1, &["--resume"]);
    rig.lab.run(&format!("{line} pooled --pool adb:all")).expect(0, &[]);
    rig.lab.run(&format!("{line} local")).expect(0, &[]);
    for (run, flags, advice) in [
        ("queued", "", &*format!("repeat {queue}")),
        ("queued", "--pool adb", &format!("repeat {queue}")),
        ("pooled", "", "repeat --pool adb:all"),
        ("pooled", &queue, "repeat --pool adb:all"),
        ("local", "--pool adb", "it plays on the simulator"),
    ] {
        let before = contents(&rig.lab.path(run));
        rig.lab.run(&format!("train --resume --out {run} {flags}")).expect(2, &[advice]);
        assert!(contents(&rig.lab.path(run)) == before, "{run} {flags}");
    }
    rig.lab.run(&format!("train --resume --out pooled --pool adb:{}", rig.lab.serial(0))).expect(0, &["Done"]);
    let _worker = rig.start("worker");
    rig.start("train --resume --out queued").finish().expect(0, &["1 jobs accepted"]);
}
