//! Workers give what this machine would have.

use std::fs;
use std::time::Duration;

use redis::Commands;
use tapwright_adbd::Trouble;

use super::rig::{Rig, TRAINING, UNDISTURBED};
use crate::phones::lab::wait_until;
use crate::support::repository;

const TASKS: &str = r#"
[[task]]
name = "leave a mark"
instruction = "Open Notes"
check = { shell = "false" }
"#;

/// This machine batches the turns of several groups and a worker those of one, which rounds sums in another order. With
/// one group at a time the two must agree to the last bit.
#[test]
fn a_run_on_workers_is_the_run_on_this_machine() {
    let (here, there) = (Rig::new(&[]), Rig::new(&[]));
    let line = format!(
        "{TRAINING} --set rl.groups=1 --set rl.group_size=12 --set rl.temperature=3 \
         --set run.validation_episodes=1 --out run"
    );
    here.lab.run(&line).expect(0, &[]);
    let _workers = [there.start("worker"), there.start("worker --jobs 1")];
    there.start(&line).finish().expect(0, &[]);
    assert_eq!(here.trained().metrics, there.trained().metrics);
    assert!(here.trained() == there.trained());
    for run in [&here.trained(), &*UNDISTURBED] {
        assert!(run.metrics.iter().filter(|record| record["gradient_norm"].is_number()).count() >= 4);
    }
}

#[test]
fn an_evaluation_on_workers_is_that_on_this_machine() {
    let rig = Rig::new(&[]);
    let _workers = [rig.start("worker"), rig.start("worker --jobs 1")];
    let adapter = repository().join("tests/vlm/smolvlm-adapter");
    let pretrained =
        format!("{} --adapter {} --episodes 2", adapter.with_file_name("smolvlm").display(), adapter.display());
    let policies = ["nano --episodes 12", "random --episodes 12", &format!("{pretrained} --max-thought-tokens 4")];
    for (number, policy) in policies.into_iter().enumerate() {
        let line = format!("eval --split template --seed 5 --max-steps 3 --json --policy {policy} --out {number}");
        let (here, there) = (rig.lab.run(&format!("{line}-here")), rig.start(&format!("{line}-there")).finish());
        assert_eq!(there.expect(0, &["0 stale"]).stdout, here.expect(0, &[]).stdout);
        for file in fs::read_dir(rig.lab.path(&format!("{number}-here"))).unwrap().map(Result::unwrap) {
            let counterpart = rig.lab.path(&format!("{number}-there")).join(file.file_name());
            assert!(fs::read(file.path()).unwrap() == fs::read(counterpart).unwrap(), "{policy}");
        }
        rig.start(&format!("{line}-there --resume")).finish().expect(0, &["0 jobs accepted"]);
    }
    let workers = || rig.status()["workers"].as_array().unwrap().clone();
    wait_until(|| workers().iter().map(|worker| worker["episodes"].as_u64().unwrap()).sum::<u64>() == 26);
    let table = rig.start("status").finish().expect(0, &[]).stdout;
    assert!(table.contains("No run now. The last: eval of smolvlm+smolvlm-adapter"), "{table}");
    assert_eq!(table.matches("  waiting  ").count(), 2, "{table}");
}

#[test]
fn a_pretrained_model_trains_with_workers_that_have_the_same_weights() {
    let (rig, model) = (Rig::new(&[]), repository().join("tests/vlm/smolvlm"));
    let line = format!(
        "train rl --policy {} --set run.validation_episodes=0 --set rl.iterations=2 --set rl.groups=1 \
         --set rl.group_size=2 --set rl.max_steps=1 --set model.max_thought_tokens=4 --out",
        model.display()
    );
    let trainer = rig.start(&format!("{line} run"));
    let wrong = rig.start(&format!("worker --model {}", model.with_file_name("qwen").display()));
    wrong.finish().expect(1, &["turned away", "has other weights", "--model"]);
    let _worker = rig.start("worker");
    trainer.finish().expect(0, &["2 jobs accepted", "0 given up"]);
    rig.lab.run(&format!("{line} local")).expect(0, &[]);
    assert_eq!(crate::train::metrics(&rig.lab.path("run")), crate::train::metrics(&rig.lab.path("local")));
}

#[test]
fn a_worker_asks_qwen_in_the_coordinates_that_the_trainer_does() {
    let rig = Rig::new(&[]);
    let line = format!(
        "train rl --policy {} --set run.validation_episodes=0 --set rl.iterations=1 --set rl.groups=1 \
         --set rl.group_size=2 --set rl.max_steps=1 --set model.max_thought_tokens=4 --out",
        repository().join("tests/vlm/qwen").display()
    );
    let _worker = rig.start("worker");
    rig.start(&format!("{line} run")).finish().expect(0, &["0 given up"]);
    rig.lab.run(&format!("{line} local")).expect(0, &[]);
    rig.lab.run(&format!("{line} other --set model.coordinates=thousandths")).expect(0, &[]);
    let [run, local, other] = ["run", "local", "other"].map(|name| crate::train::metrics(&rig.lab.path(name)));
    assert_eq!(run, local);
    assert_ne!(run, other);
}

#[test]
fn workers_play_on_their_own_phones_and_hand_back_what_those_cannot_finish() {
    let mut rig = Rig::new(&[]);
    rig.lab.add_phone(|settings| settings.step_time = Duration::from_millis(200));
    (0..2).for_each(|_| rig.lab.add_phone(|_| {}));
    let worker = |phones: &[usize]| {
        let serials = Vec::from_iter(phones.iter().map(|&phone| rig.lab.serial(phone))).join(",");
        rig.start(&format!("worker --pool adb:{serials} --settle 0 --phone-time 1"))
    };
    let (_unlucky, trainer) = (worker(&[0]), rig.start(&format!("{TRAINING} --set rl.iterations=1 --out run")));
    wait_until(|| rig.status()["playing"] != 0);
    rig.lab.phones[0].inject(Trouble::Hang);
    let _sound = worker(&[1, 2]);
    trainer.finish().expect(0, &["12 jobs accepted", "it is handed out again", "0 given up"]);
    assert!(rig.trained().metrics.iter().any(|it| it["event"] == "iteration" && it["episodes"] == 24));

    rig.lab.write("tasks.toml", TASKS);
    let report = rig.start("eval --tasks tasks.toml --policy noop --episodes 3 --json").finish().expect(0, &[]).json();
    assert_eq!(report["templates"]["leave a mark"]["episodes"], 3);
}

#[test]
fn a_worker_that_does_not_suit_the_run_is_turned_away_with_the_reason() {
    let mut rig = Rig::new(&[]);
    rig.lab.add_phone(|_| {});
    let trainer = rig.start(&format!("{TRAINING} --out run"));
    // It has played a group, so the run requires its fingerprint.
    let first = rig.frozen_worker(0);
    let reason = "its phone image is not that of the run's other workers: its system version";
    rig.start("worker --pool adb:all").finish().expect(1, &["turned away", reason]);
    trainer.wait_for(reason);
    assert!(rig.start("status").finish().stdout.contains(reason));
    trainer.signal("INT");
    drop((trainer.finish(), first));

    rig.lab.write("tasks.toml", TASKS);
    let evaluation = rig.start("eval --tasks tasks.toml");
    rig.start("worker")
        .finish()
        .expect(1, &["the run plays the tasks of a file, and these phones play the simulator's"]);
    drop(evaluation);

    let () = rig.redis().mset(&[("tapwright:owner", "later"), ("tapwright:run", r#"{"version":4}"#)]).unwrap();
    rig.start("worker").finish().expect(1, &["the run has message version 4, and this worker 3"]);
}

#[test]
fn the_benchmark_completes_its_groups_and_measures_their_size() {
    let report =
        crate::support::json_of(&["bench", "queue", "--workers=2", "--phones=8", "--step-time=0.01", "--json"]);
    assert_eq!((&report["groups"], &report["complete_groups"]), (&8.into(), &8.into()));
    let [of_nano, distinct] = ["bytes_per_step_of_nano", "bytes_per_step"].map(|it| report[it].as_f64().unwrap());
    assert!(0.0 < of_nano && of_nano < distinct, "{report}");
}
