//! Whatever breaks, a run ends with the weights and the metrics of an undisturbed one. A group that was lost or
//! counted twice would change both.

use redis::Commands;
use redis::streams::{StreamPendingCountReply, StreamRangeReply};
use tapwright_queue::LocalRedis;

use super::proxy::Breakpoint;
use super::rig::{GROUPS, Program, Rig, TRAINING, UNDISTURBED};
use crate::phones::lab::wait_until;
use crate::support::Run;

/// The groups of the first validation and the first iteration, after which the trainer has learnt something.
const UNTIL_SECOND_ITERATION: usize = 2 * 4;

fn trainer(rig: &Rig) -> Program {
    rig.start(&format!("{TRAINING} --config quick --claim-after 2 --out run --resume"))
}

#[track_caller]
fn ends_undisturbed(rig: &Rig, trainer: Program, words: &[&str]) -> Run {
    let run = trainer.finish().expect(0, words);
    assert_eq!(rig.trained().metrics, UNDISTURBED.metrics);
    assert!(rig.trained() == *UNDISTURBED);
    run
}

fn all_accepted() -> String {
    format!("{GROUPS} jobs accepted")
}

#[test]
fn the_groups_of_a_killed_worker_are_taken_over() {
    let rig = Rig::new(&[]);
    let (trainer, first) = (trainer(&rig), rig.frozen_worker(UNTIL_SECOND_ITERATION));
    drop(first);
    let _second = rig.start("worker");
    ends_undisturbed(&rig, trainer, &[&all_accepted(), "0 handed out again"]);
    let taken_over = |worker: &serde_json::Value| worker["taken_over"].as_u64().unwrap() > 0;
    // A worker reports its figures with its next heartbeat.
    wait_until(|| rig.status()["workers"].as_array().unwrap().iter().any(taken_over));
}

#[test]
fn the_groups_of_a_worker_that_wakes_up_late_are_dropped_as_stale() {
    let rig = Rig::new(&[]);
    let (trainer, sleeper) = (trainer(&rig), rig.frozen_worker(UNTIL_SECOND_ITERATION));
    // It plays three iterations, which change the weights, and then the run has to wait for the sleeper.
    let _second = rig.frozen_worker(3 * 4);
    sleeper.resume();
    ends_undisturbed(&rig, trainer, &[&all_accepted()]);
    assert!(rig.status()["run"]["stale"].as_u64().unwrap() > 0, "{}", rig.status());
}

#[test]
fn a_worker_that_is_asked_to_leave_finishes_its_groups_first() {
    let rig = Rig::new(&[]);
    let trainer = rig.start(&format!("{TRAINING} --claim-after 3600 --out run"));
    let first = rig.held_worker(Breakpoint::Download { after: UNTIL_SECOND_ITERATION });
    assert!(first.program.signal("TERM"));
    first.program.wait_for("Leaving");
    first.resume();
    first.program.finish().expect(0, &["Leaving"]);
    assert_eq!(rig.status()["workers"], serde_json::json!([]));
    let _second = rig.start("worker");
    ends_undisturbed(&rig, trainer, &[&all_accepted(), "0 handed out again"]);
}

#[test]
fn a_run_outlasts_a_restart_of_the_server_with_its_data_or_without() {
    let folder = tempfile::tempdir().unwrap();
    for flags in [&[][..], &["--appendonly", "yes", "--dir", folder.path().to_str().unwrap()]] {
        let mut rig = Rig::new(flags);
        let (trainer, worker) = (trainer(&rig), rig.frozen_worker(UNTIL_SECOND_ITERATION));
        rig.server = None;
        trainer.wait_for("trying again");
        rig.server = Some(LocalRedis::start(rig.port, flags).unwrap());
        trainer.wait_for(if flags.is_empty() { "the server has lost" } else { "is back" });
        worker.resume();
        ends_undisturbed(&rig, trainer, &[&all_accepted()]);
    }
}

#[test]
fn a_killed_trainer_resumes_with_the_same_workers() {
    let rig = Rig::new(&[]);
    let (killed, worker) = (trainer(&rig), rig.frozen_worker(UNTIL_SECOND_ITERATION));
    drop(killed);
    let resumed = trainer(&rig);
    resumed.wait_for("waiting for a worker");
    // It sends results for the jobs of the first trainer, whose numbers the second uses again.
    worker.resume();
    ends_undisturbed(&rig, resumed, &[]);
    assert!(rig.status()["run"]["stale"].as_u64().unwrap() > 0, "{}", rig.status());
}

#[test]
fn malformed_messages_are_set_aside_once() {
    let rig = Rig::new(&[]);
    let (trainer, worker) = (trainer(&rig), rig.held_worker(Breakpoint::Result { after: UNTIL_SECOND_ITERATION }));
    let mut server = rig.redis();
    let jobs: StreamRangeReply = server.xrange_all("tapwright:orders").unwrap();
    let head: String = jobs.ids[0].get("head").unwrap();
    let mut result: serde_json::Value = serde_json::from_str(&head).unwrap();
    (result["outcome"], result["worker"]) = (serde_json::json!({"played": result["weights"]}), "liar\u{1b}[2J".into());
    for (stream, head, body) in [
        ("orders", "\u{0}nonsense", ""),
        ("orders", r#"{"version":99}"#, ""),
        ("answers", "[]", ""),
        ("answers", &result.to_string(), "not a group"),
    ] {
        let id: String = server.xadd(format!("tapwright:{stream}"), "*", &[("head", head), ("body", body)]).unwrap();
        // The worker must take it before the iteration can end, which clears the stream.
        if stream == "orders" {
            wait_until(|| {
                let taken: StreamPendingCountReply =
                    server.xpending_count("tapwright:orders", "workers", &id, &id, 1).unwrap();
                !taken.ids.is_empty()
            });
        }
    }
    trainer.wait_for("handed out again");
    worker.resume();
    let run = ends_undisturbed(&rig, trainer, &[&all_accepted(), "2 malformed"]);
    assert!(!run.stderr.contains('\u{1b}'));
    let status = rig.start("status").finish().stdout;
    assert_eq!(status.matches("Dead letter from tapwright:").count(), 4, "{status}");
    assert!(status.contains("message version 99") && status.contains("body is damaged"), "{status}");
}

#[test]
fn a_full_server_is_reported_once_and_waited_out() {
    let rig = Rig::new(&[]);
    let (trainer, worker) = (trainer(&rig), rig.frozen_worker(UNTIL_SECOND_ITERATION));
    let limit = |bytes: usize| redis::cmd("CONFIG").arg(("SET", "maxmemory", bytes)).exec(&mut rig.redis()).unwrap();
    limit(1);
    worker.resume();
    [&trainer, &worker.program].iter().for_each(|program| program.wait_for("raise its maxmemory"));
    limit(0);
    assert_eq!(ends_undisturbed(&rig, trainer, &[&all_accepted()]).stderr.matches("trying again").count(), 1);
}

#[test]
fn a_trainer_whose_server_is_gone_stops_when_asked() {
    let mut rig = Rig::new(&[]);
    let (trainer, _worker) = (trainer(&rig), rig.frozen_worker(UNTIL_SECOND_ITERATION));
    rig.server = None;
    trainer.signal("INT");
    trainer.finish().expect(1, &["--resume"]);
}

#[test]
fn a_trainer_without_workers_says_so_and_stops_when_asked() {
    let rig = Rig::new(&[]);
    let trainer = trainer(&rig);
    trainer.wait_for(&format!("tapwright worker --queue redis://127.0.0.1:{}", rig.port));
    trainer.signal("INT");
    trainer.finish().expect(1, &["--resume"]);
    assert_eq!(rig.redis().exists("tapwright:orders"), Ok(false));
}
